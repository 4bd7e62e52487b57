"""The values that a run supplies late: variables, the environment and secrets."""

import os
from collections.abc import Iterable, Iterator

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.placeholders import name_key, names_in
from vibetest.model.plan import PlannedStep
from vibetest.model.settings import DeviceSettings, Settings
from vibetest.model.steps import CallHook, IfAppears
from vibetest.run.secrets import Secrets


def values_for(settings: Settings, device: DeviceSettings) -> dict[str, str]:
    names = settings.environment | settings.secrets
    found = {name: os.environ[key] for name, key in names.items() if os.environ.get(key)}
    return settings.variables | device.variables | found


def secrets_of(settings: Settings) -> Secrets:
    secrets = Secrets()
    for key in settings.secrets.values():
        secrets.add(os.environ.get(key, ""))
    return secrets


def require_environment(settings: Settings, planned: Iterable[PlannedStep]) -> None:
    """Refuse before any device is touched, if a step needs a variable that is not set."""
    unset = {
        name: key
        for name, key in (settings.environment | settings.secrets).items()
        if not os.environ.get(key)
    }
    faults = {
        name: Fault(f"<{name}> has no value", step.place, f"Set {unset[name]} in the environment.")
        for outer in (planned if unset else ())
        for step in (outer, *outer.then)
        for name in names_needed(settings, step)
        if name in unset
    }
    if faults:
        raise InvalidInput(*faults.values())


def names_needed(settings: Settings, planned: PlannedStep) -> Iterator[str]:
    """The placeholders that the plan has left for the run to fill."""
    own = planned.step.target if isinstance(planned.step, IfAppears) else planned.step
    step = planned.bound()
    hook = settings.hooks.get(name_key(step.hook)) if isinstance(step, CallHook) else None
    texts = (hook.command, hook.url, hook.body, *hook.headers.values()) if hook else ()
    for name in names_in((own, texts)):
        if name not in planned.values:
            yield from names_in(planned.aliases[name]) if name in planned.aliases else [name]
