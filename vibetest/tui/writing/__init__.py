"""The Scenarios view: writing, answering and sealing."""
