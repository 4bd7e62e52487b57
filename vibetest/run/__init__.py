"""Running: the session and its one wait loop, preflight and the matrix."""

from vibetest.run.controls import Ask, Cancel, Clock, Controls
from vibetest.run.matrix import run_jobs, run_plans, shard
from vibetest.run.options import Job, Options, device_named, wanted_build
from vibetest.run.session import Session, open_session

__all__ = [
    "Ask",
    "Cancel",
    "Clock",
    "Controls",
    "Job",
    "Options",
    "Session",
    "device_named",
    "open_session",
    "run_jobs",
    "run_plans",
    "shard",
    "wanted_build",
]
