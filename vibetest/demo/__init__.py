"""The Deal Analyzer, and a project that tests it."""

from vibetest.demo.builds import FAULTS
from vibetest.demo.project import make_project
from vibetest.demo.server import serve

__all__ = ["FAULTS", "make_project", "serve"]
