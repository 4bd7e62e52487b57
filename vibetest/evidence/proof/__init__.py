"""Proof that each check can fail: defects planted in stored screens, with no device."""

from vibetest.evidence.proof.proving import prove
from vibetest.evidence.proof.results import BadBuild, Catch, Defect, Proof, Remark, Survivor

__all__ = ["BadBuild", "Catch", "Defect", "Proof", "Remark", "Survivor", "prove"]
