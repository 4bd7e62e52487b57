"""SSH signatures, made and verified by `ssh-keygen -Y` as git does."""

import os
import subprocess
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from vibetest.model.faults import Fault, InvalidInput

SIGNERS_FILE = "allowed_signers"
SIGNERS_VARIABLE = "VIBETEST_SIGNERS"
KEY_VARIABLE = "VIBETEST_SIGNING_KEY"
_NAME_KEY = f"Name your private key with --key or {KEY_VARIABLE}."
_NAMESPACE = ("-n", "vibetest")
_ARMOUR = "-----BEGIN SSH SIGNATURE-----\n{}\n-----END SSH SIGNATURE-----\n"


class Signers(Struct, frozen=True):
    """Who may seal, in OpenSSH's allowed-signers format."""

    allowed: bytes
    trusted: bool
    """False for the work tree's own list, which whoever edits a scenario can edit too."""

    def verifies(self, message: bytes, signer: str, signature: str) -> bool:
        return bool(signer and signature) and _verified(self.allowed, message, signer, signature)

    def require(self, key: str) -> None:
        if not key:
            raise InvalidInput(Fault("this project's seals need a signature", advice=_NAME_KEY))

    def sign(self, message: bytes, key: str) -> tuple[str, str]:
        """The signer's name and the signature. A passphrase is asked for on the terminal."""
        self.require(key)
        signed = _keygen(["sign", *_NAMESPACE, "-f", os.path.expanduser(key)], message)  # noqa: PTH111
        if signed.returncode:
            problem = signed.stderr.decode(errors="replace").strip()
            raise InvalidInput(Fault(f"signing failed: {problem}", advice=_NAME_KEY))
        signature = "".join(signed.stdout.decode().splitlines()[1:-1])
        found = _against(self.allowed, signature, ["find-principals"])
        for signer in found.stdout.decode().split():
            if self.verifies(message, signer, signature):
                return signer, signature
        raise InvalidInput(Fault(f"{key} is not the key of an allowed signer", advice=_NAME_KEY))


@lru_cache(maxsize=16_384)
def _verified(allowed: bytes, message: bytes, signer: str, signature: str) -> bool:
    if "\0" in signer:
        return False
    return not _against(
        allowed, signature, ["verify", *_NAMESPACE, "-I", signer], message
    ).returncode


def _against(
    allowed: bytes, signature: str, arguments: list[str], message: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        signers, armoured = Path(scratch, "signers"), Path(scratch, "signature")
        signers.write_bytes(allowed)
        armoured.write_bytes(_ARMOUR.format(signature).encode())
        return _keygen([*arguments, "-f", str(signers), "-s", str(armoured)], message)


def _keygen(arguments: list[str], message: bytes) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["ssh-keygen", "-Y", *arguments], input=message, capture_output=True)
    except FileNotFoundError:
        fault = Fault("signed seals need ssh-keygen", advice="Install OpenSSH 8.2 or later.")
        raise InvalidInput(fault) from None
