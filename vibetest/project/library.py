"""What a project's scenarios share, read once for one piece of work."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.folder import Folder, is_flow
from vibetest.model.placeholders import PLACEHOLDER, name_key, names_in
from vibetest.model.platforms import Platform
from vibetest.project import limits
from vibetest.project.document import Written
from vibetest.project.requirements import Sources
from vibetest.project.settings_file import SettingsFile
from vibetest.project.signing import Signers

if TYPE_CHECKING:
    from vibetest.project.review import Review

# An editor asks for the flows on every keystroke.
_read_flow = lru_cache(maxsize=1024)(Written.read)


class Library:
    def __init__(self, folder: Folder, file: SettingsFile, signers: Signers | None = None) -> None:
        self.folder = folder
        self.file = file
        self.settings = file.settings
        self.signers = signers
        self.sources = Sources(folder)
        self.flow_reviews: dict[str, Review] = {}

    def read(self, name: str) -> Written:
        return Written.read(name, self.folder.read(name, limits.YAML_BYTES), is_flow(name))

    @cached_property
    def platforms(self) -> tuple[Platform, ...]:
        return tuple(dict.fromkeys(device.platform for device in self.settings.devices.values()))

    @cached_property
    def flows(self) -> dict[str, Written]:
        """By `flow_shape`."""
        return self._flows[0]

    @cached_property
    def flow_names(self) -> tuple[str, ...]:
        return tuple(flow.title.text for flow in self.flows.values())

    @property
    def faults(self) -> list[Fault]:
        """Those of the settings, and of flows that can't be called."""
        return [*self.file.faults, *self._flows[1]]

    @cached_property
    def _flows(self) -> tuple[dict[str, Written], list[Fault]]:
        flows: dict[str, Written] = {}
        faults: list[Fault] = []
        for name in self.folder.flows():
            try:
                flow = _read_flow(name, self.folder.read(name, limits.YAML_BYTES), True)
            except InvalidInput as error:
                faults += error.faults
                continue
            if fault := flow_name_fault(flow, flows):
                faults += [*flow.faults, fault]
            else:
                flows[flow_shape(flow.title.text)] = flow
        return flows, faults


def flow_name_fault(flow: Written, others: dict[str, Written]) -> Fault | None:
    title, place = flow.title.text, flow.title.place
    if not any(map(str.isalnum, PLACEHOLDER.sub("", title))):
        return Fault("the flow has no name", place, "Write one such as `flow: Log in as <user>`.")
    if len(names_in(title)) != len(list(filter(None, PLACEHOLDER.findall(title)))):
        return Fault("the flow's name has the same parameter twice", place, "Rename one.")
    if (other := others.get(flow_shape(title), flow).title.place.file) != place.file:
        return Fault(f"{other} has a flow of this name", place, "Rename one.")
    return None


@lru_cache(maxsize=4096)
def flow_shape(title: str) -> str:
    """What a line must read like to call it."""
    return name_key(PLACEHOLDER.sub("<>", title).replace('"', ""))
