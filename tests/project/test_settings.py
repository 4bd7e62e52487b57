"""`vibetest.yaml`."""

import re
from pathlib import Path

import pytest

from tests.project.support import WEB, make
from vibetest.model.faults import InvalidInput
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings, GateSettings, Hook, Settings
from vibetest.project import Project
from vibetest.project.settings_file import read_settings

FULL = """\
app:
  android: {package: com.example.deals, activity: .Main, fresh: clear}
  web: {url: "http://localhost:8000"}
build:
  marker: BUILD_MARKER=48    # text that the right build logs at launch
never: [“Upgrade to Pro”, NO]
locale: de-de
timeout: 2.5
devices:
  pixel8:
    platform: Android
    serial: 007
    provider: Sauce Labs
    capabilities: {a: true, b: 12, c: 17.10, d: NO, e: [1.5, "2"], f: {g: null}}
    variables: {First  Name: Ann}
variables: {first name: 1.10}
secrets: {password: $DEALS_PASSWORD}
hooks:
  Seed: {command: [python, seed.py, <first name>]}
  flag: {url: "http://localhost:8000/flags", body: "on"}
gate: {devices: pixel8, accept: [browser], accessibility_budget: 0}
"""


def test_every_kind_of_value_is_read_as_meant(tmp_path):
    make(tmp_path, settings=FULL)
    settings = Project.open(tmp_path / "scenarios").settings
    assert settings.apps["android"] == AppSettings("com.example.deals", ".Main", "", True, "clear")
    assert not settings.apps["web"].allow_reset
    assert (settings.build.marker, settings.never) == ("BUILD_MARKER=48", ("Upgrade to Pro", "NO"))
    assert (settings.locale, settings.timeout, settings.quiet) == ("de_DE", 2.5, 1)
    capabilities = {"a": True, "b": 12, "c": "17.10", "d": "NO", "e": [1.5, "2"], "f": {"g": None}}
    pixel = DeviceSettings(
        "pixel8", "android", "007", "", "saucelabs", capabilities, {"first name": "Ann"}
    )
    assert settings.devices == {"pixel8": pixel}
    assert (settings.variables, settings.secrets) == (
        {"first name": "1.10"},
        {"password": "DEALS_PASSWORD"},
    )
    assert settings.hooks == {
        "seed": Hook(("python", "seed.py", "<first name>")),
        "flag": Hook(url="http://localhost:8000/flags", method="POST", body="on"),
    }
    assert settings.gate == GateSettings(("pixel8",), ("browser",), 0)


def test_each_app_implies_a_device(tmp_path):
    assert make(tmp_path).settings.devices == {"web": DeviceSettings("web", Platform.WEB)}


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("build:\n  marker: build #48", "4:11: error: YAML would drop"),
        ("build:\n  marker: #48", "YAML would drop"),
        ("never: [Pay $1,000 now]", "3:9: error: YAML would split"),
        ("never: [Error: try again]", "one value belongs here"),
        ("nevr: [A]", 'Did you mean "never"'),
        ("locale: xx_YY", "unknown locale"),
        ("timeout: soon", "number of seconds"),
        ("quiet: -1", "number of seconds"),
        ("build:\n  marker:\xa048", "no-break spaces"),
        ("video: maybe", "true or false"),
        ("devices: {'': {platform: web, variables: {cap: 99}}}", "a device needs a name"),
        ("devices: {a: {serial: x}}", "needs a platform"),
        ("devices: {a: {platform: ios}}", "no ios app"),
        ("devices: {a: {platform: web, server: localhost}}", "not a web address"),
        ("devices: {a: {platform: web, provider: acme}}", "not a choice"),
        ("  ios: {bundle: a.b, fresh: clear, allow_reset: false}", "forbids"),
        ("  android: {package: 'a; b'}", "not a package"),
        ("  android: {activity: .Main}", "needs its package"),
        ("secrets: {pin: 12 34!}", "name of an environment variable"),
        ("secrets: {pin: PIN}\nvariables: {Pin: 1}", "under variables too"),
        ("variables: {a>b: 1}", "can't be a name"),
        ("hooks: {a: {command: rm -r x}}", "a command is a list"),
        ("hooks: {a: {command: [<program>]}}", "can't be a placeholder"),
        ("hooks: {a: {url: 'http://<host>/x'}}", "may not choose the host"),
        ("variables: {s: http}\nhooks: {a: {url: '<s>://<host>/x'}}", "may not choose the host"),
        ("hooks: {a: {secret: true}}", "either `command` or `url`"),
        ("gate: {devices: [phone]}", "unknown device"),
        ("gate: {accept: [anything]}", "can't accept"),
        ("gate: {accessibility_budget: few}", "whole number"),
    ],
)
def test_a_bad_setting_is_refused(tmp_path, line, fault):
    make(tmp_path, settings=f"{WEB}{line}\n")
    with pytest.raises(InvalidInput) as refused:
        Project.open(tmp_path)
    assert fault in str(refused.value)


def test_new_settings_read_back_and_replace_none(tmp_path):
    device = DeviceSettings(
        "Ann's #1", Platform.ANDROID, "192.168.0.9:5555", capabilities={"a:b": "1", "c": 1}
    )
    settings = Settings(
        {Platform.ANDROID: AppSettings("com.a", ".Main")}, devices={device.name: device}
    )
    assert Project.create(tmp_path / "new", settings).settings == settings
    with pytest.raises(InvalidInput, match="exists already"):
        Project.create(tmp_path / "new", Settings())


def test_the_manual_s_examples_are_sound():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text("utf-8")
    examples = "".join(re.findall(r"```yaml\n(.*?)```", page, re.DOTALL))
    read = read_settings(examples.encode())
    assert (read.faults, list(read.settings.hooks)) == ((), ["seed", "code"])


@pytest.mark.parametrize(
    ("written", "texts"),
    [
        ("\n  Oops\n  Error", None),
        ("\n- Oops\n  - Error", None),
        (" Oops, Error", None),
        (" [<bad>]\nvariables: {bad: Oops}", None),
        (" |\n  Oops\n  Error", ("Oops", "Error")),
        (' "Oops, Error"', ("Oops, Error",)),
        ("\n- Oops, Error\n- <null>", ("Oops, Error", "<null>")),
    ],
)
def test_forbidden_texts_are_never_run_together(written, texts):
    read = read_settings(f"never:{written}\n".encode())
    assert (None if read.faults else read.settings.never) == texts


def test_a_scenario_may_fill_a_hook_s_path(tmp_path):
    hooks = "variables: {s: http}\nhooks: {a: {url: '<s>://localhost/<who>'}}"
    assert make(tmp_path, settings=WEB + hooks).library().faults == []
