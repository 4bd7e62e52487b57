"""`python -m vibetest`."""

from vibetest.cli import main

main()
