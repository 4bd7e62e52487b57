"""Writing a batch as it goes."""

import threading

from vibetest.evidence.blobs import Blobs
from vibetest.evidence.folder import Folder
from vibetest.model.events import Event


class Recorder:
    """Safe to share between threads. A full disk raises nothing: it sets `error`.

    From then on nothing is written, so no run that lost evidence has an end, and none passes.
    """

    def __init__(self, folder: Folder, blobs: Blobs) -> None:
        self.id = folder.id
        self.error: OSError | None = None
        self._folder = folder
        self._blobs = blobs
        self._writing = threading.Lock()

    def emit(self, event: Event) -> None:
        with self._writing:
            if self.error is None:
                try:
                    self._folder.append(event)
                except OSError as error:
                    self.error = error

    def keep(self, data: bytes, suffix: str) -> str:
        """Store a tree, a screenshot or a video. Returns its reference, or "" on a full disk."""
        try:
            return self._blobs.keep(data, suffix)
        except OSError as error:
            self.error = error
            return ""
