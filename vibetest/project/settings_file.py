"""Reading `vibetest.yaml`."""

import re

from msgspec import Struct
from yaml import Node

from vibetest.model.faults import Fault, InvalidInput, in_order
from vibetest.model.folder import SETTINGS, Folder
from vibetest.model.placeholders import name_key, names_in
from vibetest.model.platforms import Platform
from vibetest.model.settings import (
    AppSettings,
    BuildSettings,
    DeviceSettings,
    FreshStart,
    GateSettings,
    Settings,
)
from vibetest.project import limits
from vibetest.project.hooks import read_hook
from vibetest.project.yaml_file import Text, YamlFile, did_you_mean

KEYS = (
    "app",
    "build",
    "never",
    "devices",
    "locale",
    "timeout",
    "quiet",
    "screenshots",
    "video",
    "requirements",
    "variables",
    "environment",
    "secrets",
    "hooks",
    "setup",
    "cleanup",
    "gate",
)
PROVIDERS = ("browserstack", "kobiton", "lambdatest", "saucelabs")
APP_IDS = {Platform.ANDROID: "package", Platform.IOS: "bundle", Platform.WEB: "url"}


class SettingsFile(Struct, frozen=True):
    """The settings, and what only planning needs of the file."""

    settings: Settings = Settings()
    setup: tuple[Text, ...] = ()
    cleanup: tuple[Text, ...] = ()
    requirements: tuple[Text, ...] = ()
    variables: dict[str, dict[str, Text]] = {}
    """Each variable's values by device; the project's own is under the empty name."""
    faults: tuple[Fault, ...] = ()


def load_settings(folder: Folder) -> SettingsFile:
    """As much as can be read, with every fault."""
    try:
        if folder.exists(SETTINGS):
            return read_settings(folder.read(SETTINGS, limits.YAML_BYTES))
    except InvalidInput as error:
        return SettingsFile(faults=error.faults)
    if folder.exists("vibetest.yml"):
        fault = Fault("vibetest.yml is not read", advice=f"Rename it to {SETTINGS}.")
        return SettingsFile(faults=(fault,))
    return SettingsFile()


def read_settings(data: bytes) -> SettingsFile:
    return _Reader(SETTINGS, data).read()


class _Reader(YamlFile):
    def read(self) -> SettingsFile:
        top = self.mapping(self.root, KEYS)
        self.variables: dict[str, dict[str, Text]] = {}
        self.sections: dict[str, str] = {}
        default = Settings()
        apps = {
            Platform(name): self.app(Platform(name), node)
            for name, node in self.mapping(top.get("app"), list(Platform)).items()
        }
        devices = self.devices(top.get("devices"), apps)
        settings = Settings(
            apps=apps,
            build=self.build(top.get("build")),
            devices=devices,
            locale=self.locale(top.get("locale")) or default.locale,
            timeout=self.seconds(top.get("timeout"), default.timeout),
            quiet=self.seconds(top.get("quiet"), default.quiet),
            screenshots=self.choice(
                top.get("screenshots"), ("screens", "always", "failures"), "screens"
            ),
            video=self.flag(top.get("video")),
            variables=self.named(top.get("variables"), "variables"),
            environment=self.named(top.get("environment"), "environment"),
            secrets=self.named(top.get("secrets"), "secrets"),
            # The hooks and `never` are held against the names read above.
            hooks={
                name_key(name): read_hook(self, node, self.sections)
                for name, _, node in self.entries(top.get("hooks"))
            },
            gate=self.gate(top.get("gate"), devices),
            never=self.never(top.get("never")),
        )
        setup, cleanup = self.block(top.get("setup")), self.block(top.get("cleanup"))
        requirements = tuple(self.texts(top.get("requirements")))
        faults = tuple(in_order(self.faults))
        return SettingsFile(settings, setup, cleanup, requirements, self.variables, faults)

    def app(self, platform: Platform, node: Node) -> AppSettings:
        key = APP_IDS[platform]
        extra = {Platform.ANDROID: ("activity", "file"), Platform.IOS: ("file",)}.get(platform, ())
        given = self.mapping(node, (key, *extra, "allow_reset", "fresh"))
        app = self.url(given.get(key)) if platform is Platform.WEB else self.text(given.get(key))
        if not app:
            self.refuse(node, f"the {platform} app needs its {key}", f"Add `{key}:`.")
        elif platform is not Platform.WEB and not re.fullmatch(r"\w[\w.-]*", app):
            self.refuse(given[key], f'"{app}" is not a {key}', "One looks like com.example.app.")
        fresh = FreshStart(self.choice(given.get("fresh"), list(FreshStart), "relaunch"))
        wipes, allowed = fresh is not FreshStart.RELAUNCH, self.flag(given.get("allow_reset"))
        if wipes and "allow_reset" in given and not allowed:
            message = f"`fresh: {fresh}` wipes the app's data, which `allow_reset` forbids"
            self.refuse(given["fresh"], message, "Remove one of them.")
        activity, file = self.text(given.get("activity")), self.text(given.get("file"))
        return AppSettings(app, activity, file, allowed or wipes, fresh)

    def build(self, node: Node | None) -> BuildSettings:
        given = self.mapping(node, BuildSettings.__struct_fields__)
        if not (marker := self.text(given.get("marker")).strip()) and "marker" in given:
            self.refuse(given["marker"], "the marker is empty", "Write it, or remove the key.")
        refresh = self.text(given.get("refresh"), lines=True).strip()
        return BuildSettings(marker, self.flag(given.get("debuggable")), refresh)

    def never(self, node: Node | None) -> tuple[str, ...]:
        texts = self.phrases(node)
        for one in texts:
            for name in self.sections.keys() & names_in(one.text):
                message = f"<{name}> is not filled in under never"
                self.faults.append(Fault(message, one.place, "Write the text itself."))
        return tuple(one.text for one in texts)

    def locale(self, node: Node | None) -> str:
        if not (name := self.text(node)):
            return ""
        from babel import Locale, UnknownLocaleError

        try:
            return str(Locale.parse(name.replace("-", "_")))
        except (ValueError, UnknownLocaleError):
            self.refuse(node, f'unknown locale "{name}"', "One looks like en_US or de_DE.")
            return ""

    def devices(
        self, node: Node | None, apps: dict[Platform, AppSettings]
    ) -> dict[str, DeviceSettings]:
        devices = {}
        for name, key, value in self.entries(node):
            if name:
                devices[name] = self.device(name, value, apps)
            else:  # Its variables would pass for the project's own, and so escape the seals.
                self.refuse(key, "a device needs a name", "Write one such as `pixel8:`.")
        return devices or {
            str(platform): DeviceSettings(str(platform), platform) for platform in apps
        }

    def device(self, name: str, node: Node, apps: dict[Platform, AppSettings]) -> DeviceSettings:
        given = self.mapping(node, DeviceSettings.__struct_fields__[1:])
        platform = self.choice(given.get("platform"), list(Platform))
        if "platform" not in given:
            self.refuse(node, f"{name} needs a platform", "Add `platform: android`, ios or web.")
        elif platform and platform not in apps:
            advice = f"Add `app: {{{platform}: {{{APP_IDS[Platform(platform)]}: …}}}}`."
            self.refuse(given["platform"], f"there is no {platform} app for {name}", advice)
        capabilities = self.entries(given.get("capabilities"))
        return DeviceSettings(
            name,
            Platform(platform or next(iter(apps), Platform.WEB)),
            serial=self.text(given.get("serial")),
            server=self.url(given.get("server")),
            provider=self.provider(given.get("provider")),
            capabilities={key: self.typed(value) for key, _, value in capabilities},
            variables=self.named(given.get("variables"), "variables", name),
        )

    def provider(self, node: Node | None) -> str:
        name = re.sub(r"[ _-]", "", self.word(node))
        return name if name in PROVIDERS else self.choice(node, PROVIDERS)

    def named(self, node: Node | None, section: str, device: str = "") -> dict[str, str]:
        found = {}
        for name, key_node, value in self.entries(node):
            key, text = name_key(name), self.text(value, lines=True)
            if names_in(f"<{name}>") != [key]:
                self.refuse(
                    key_node, f'"{name}" can\'t be a name', "Use letters, digits and spaces."
                )
            elif (other := self.sections.setdefault(key, section)) != section:
                self.refuse(key_node, f'"{name}" is under {other} too', "Rename one of them.")
            elif section == "variables":
                self.variables.setdefault(key, {})[device] = Text(text, self.place(value))
            elif not re.fullmatch(r"[A-Za-z_]\w*", text := text.removeprefix("$").strip("{}")):
                advice = f"Write `{name}: SOME_NAME`, and set SOME_NAME in the environment."
                self.refuse(value, "this must be the name of an environment variable", advice)
            found[key] = text
        return found

    def gate(self, node: Node | None, devices: dict[str, DeviceSettings]) -> GateSettings:
        given = self.mapping(node, GateSettings.__struct_fields__)
        required, accepted = self.texts(given.get("devices")), self.texts(given.get("accept"))
        for one in required:
            if one.text not in devices:
                advice = f"{did_you_mean(one.text, devices)}List it under `devices:`."
                self.faults.append(Fault(f'unknown device "{one.text}"', one.place, advice))
        for one in accepted:
            if one.text.casefold() not in ("browser", "emulator"):
                advice = "Use browser or emulator."
                self.faults.append(Fault(f'the gate can\'t accept "{one.text}"', one.place, advice))
        budget = self.word(given.get("accessibility_budget"))
        if not (counted := re.fullmatch("[0-9]{1,9}", budget)) and "accessibility_budget" in given:
            self.refuse(given["accessibility_budget"], "this must be a whole number")
        return GateSettings(
            tuple(one.text for one in required),
            tuple(one.text.casefold() for one in accepted),
            int(budget) if counted else None,
        )
