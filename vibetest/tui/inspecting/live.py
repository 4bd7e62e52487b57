"""An open session, worked from the interface without ever blocking it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from typing import TypeVar

from vibetest.model.events import StepEnded
from vibetest.model.plan import PlannedStep
from vibetest.model.screen import Screen
from vibetest.project import Project
from vibetest.run import Session, open_session
from vibetest.screen import Entry, outline
from vibetest.tui.runs.link import Link

T = TypeVar("T")


class LiveSession:
    """Calls take their turns on one thread. The first connects and passes preflight."""

    def __init__(self, project: Project, device: str, link: Link) -> None:
        self.device, self.link = device, link
        self.used = False
        """Whether a step has been performed since the app was launched."""
        self._project = project
        self._thread = ThreadPoolExecutor(1, "session")
        self._open = ExitStack()
        self._closing: Future[None] | None = None

    async def connect(self) -> None:
        await self._call(lambda _: None)

    async def perform(self, planned: Sequence[PlannedStep]) -> list[StepEnded]:
        self.used |= bool(planned)
        return await self._call(lambda session: list(session.perform(planned)))

    async def relaunch(self) -> None:
        if self.used:
            await self._call(Session.preflight)
            self.used = False

    async def look(self) -> tuple[Screen, list[Entry]]:
        def read(session: Session) -> tuple[Screen, list[Entry]]:
            session.log()
            screen = session.look()
            return screen, outline(screen)

        return await self._call(read)

    async def screenshot(self) -> bytes:
        return await self._call(Session.screenshot)

    def close(self) -> Future[None]:
        """The session ends whether or not this is waited for."""
        if self._closing is None:
            self.link.close()
            self._closing = self._thread.submit(self._open.close)
            self._thread.shutdown(wait=False)
        return self._closing

    @cached_property
    def _session(self) -> Session:
        opening = open_session(self._project, self.device, self.link.controls, self.link.listen)
        session = self._open.enter_context(opening)
        session.preflight()
        return session

    async def _call(self, work: Callable[[Session], T]) -> T:
        def call() -> T:
            self.link.controls.stop_if_cancelled()
            return work(self._session)

        self.link.controls.stop_if_cancelled()
        try:
            return await asyncio.wrap_future(self._thread.submit(call))
        finally:
            self.link.flush()
