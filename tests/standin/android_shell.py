"""The shell of a stand-in Android phone: what Appium and vibetest ask of it."""

import hashlib
import re
import shlex
import time
from datetime import UTC, datetime

from tests.standin.android_tree import front_package
from tests.standin.builds import Build

SERVER = "io.appium.uiautomator2.server"
_HELPERS = ("io.appium.settings", SERVER, f"{SERVER}.test")
_PERMISSIONS = {"android.permission.CAMERA": "camera"}


class Exit(Exception):
    """A command failed, with this on its standard error."""


def run(phone, line: str) -> tuple[str, str, int]:
    """Standard output, standard error and the status. It knows `;`, `&&`, `&` and `| grep`."""
    line = line.replace(" 2>&1", "").replace("\\$", "$")
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|")
    lexer.whitespace_split, lexer.commenters = True, ""
    outputs, errors, status, joint, words = [], "", 0, ";", []
    for word in [*lexer, ";"]:
        if word not in (";", "&&", "&", "|"):
            words.append(word)
            continue
        if joint == "|":
            pattern = re.escape(words[-1]) if "-F" in words else words[-1]
            outputs[-1] = "".join(
                one for one in outputs[-1].splitlines(True) if re.search(pattern, one)
            )
        elif words and not (joint == "&&" and status):
            try:
                outputs.append(_command(phone, words))
                status = 0
            except Exit as error:
                outputs.append("")
                errors, status = errors + f"{error}\n", 1
        joint, words = word, []
    return "".join(outputs), errors, status


def _command(phone, words):
    if words[:2] == ["sh", "-c"]:
        given = dict(enumerate(words[3:]))
        script = re.sub(r'"\$(\d)"', lambda it: shlex.quote(given[int(it[1])]), words[2])
        output, errors, status = run(phone, script)
        if status:
            raise Exit(errors)
        return output
    phone.commands.append(words)
    starting = 0
    with phone.lock:
        if words[:2] in (["am", "start"], ["am", "start-activity"]):
            starting, output = _start(phone, words[2:]), "Status: ok"
        elif words[0] == "dumpsys":
            output = _dumpsys(phone, words[1:])
        elif words[0] == "pm" or words[:2] == ["cmd", "package"]:
            output = package_manager(phone, words[1 if words[0] == "pm" else 2 :])
        else:
            output = _files(phone, words) or _processes(phone, words) or _settings(phone, words)
    time.sleep(starting if "-W" in words else 0)
    return f"{output}\n" if output else ""


def _files(phone, words):
    match words:
        case ["[", "-e", path, "]"] if path not in phone.files:
            raise Exit("")
        case ["echo", *rest]:
            return " ".join(rest)
        case ["cat", path]:
            return phone.files.get(path, b"").decode()
        case ["rm", *_, path]:
            phone.files.pop(path, None)
        case ["sha256sum", path]:
            return f"{phone.apps[path.split('/')[3]].digest}  {path}"
        case ["getprop", name]:
            return phone.properties.get(name, "")
        case ["date", form]:
            now = datetime.fromtimestamp(phone.now(), UTC)
            return str(int(now.timestamp())) if form == "+%s" else now.strftime(form[1:])
    return ""


def _processes(phone, words):
    every = phone.processes | {app.id: app.pid for app in phone.running.values()}
    match words:
        case ["ps", "--help"]:
            return "usage: ps [-Aade]\n-A  All"
        case ["ps", "-A", "-o", "%CPU,RSS,NAME"]:
            return "\n".join(["%CPU    RSS NAME", *(f" 3.5 131072 {name}" for name in every)])
        case ["ps", *_]:
            rows = (f"u0_a1 {pid} 1 100 100 0 0 S {name}" for name, pid in every.items())
            return "\n".join(["USER PID PPID VSZ RSS WCHAN ADDR S NAME", *rows])
        case ["kill", _, *pids]:
            phone.processes = {k: v for k, v in phone.processes.items() if str(v) not in pids}
        case ["am", "force-stop", package]:
            phone.stop(package)
        case ["am", "kill", package] if front_package(phone) != package and package in every:
            phone.stop(package, keep_state=True)
        case ["input", "keyevent", code]:
            phone.key_event(int(code))
    return ""


def _settings(phone, words):
    settings = phone.settings
    match words:
        case ["cmd", "uimode", "night", *value]:
            settings["dark"] = value == ["yes"] if value else settings["dark"]
            return f"Night mode: {'yes' if settings['dark'] else 'no'}"
        case ["cmd", "uimode", other]:
            raise Exit(f"Unknown command: {other}")
        case ["settings", "get", "global", "wifi_on" | "mobile_data" as name]:
            return str(int(settings["wifi" if name == "wifi_on" else "data"]))
        case (
            ["svc", radio, state] | ["cmd", "phone", radio, state] | ["cmd", "-w", radio, _, state]
        ):
            settings[radio] = state.startswith("enable")
        case [
            "am",
            "start-foreground-service",
            "-e",
            "longitude",
            east,
            "-e",
            "latitude",
            north,
            *_,
        ]:
            settings["location"] = (float(north), float(east))
        case ["am", "stop-service" | "stopservice", *_, "io.appium.settings/.LocationService"]:
            settings["location"] = None
    return ""


def _start(phone, words):
    def option(flag):
        return words[words.index(flag) + 1] if flag in words else ""

    package, _, activity = (option("-n") or option("-p")).partition("/")
    if package in _HELPERS:
        return 0
    if activity and (package not in phone.apps or activity != ".Main"):
        raise Exit(f"Error type 3\nError: Activity class {{{option('-n')}}} does not exist.")
    scheme = package in phone.apps and phone.apps[package].build.app.scheme
    if not activity and not (scheme and option("-d").startswith(f"{scheme}:")):
        raise Exit("Error: Activity not started, unable to resolve Intent { }")
    if "-S" in words:
        phone.stop(package)
    extras = {words[n + 1]: words[n + 2] for n, word in enumerate(words) if word == "--es"}
    starting = phone.launch(package, extras)
    if option("-d"):
        phone.front.open_link(option("-d"))
    return starting


def package_manager(phone, words, apk=b""):
    match words:
        case ["list", "packages", *flags]:
            codes = {name: one.build.number for name, one in phone.apps.items()}
            codes |= dict.fromkeys(_HELPERS, 9999)
            form = "package:{} versionCode:{}" if "--show-versioncode" in flags else "package:{}"
            return "\n".join(form.format(*pair) for pair in codes.items())
        case ["list", "instrumentation"]:
            return f"instrumentation:{SERVER}.test/androidx.test.runner.AndroidJUnitRunner"
        case ["resolve-activity", *_, package]:
            return f"priority=0\n{package}/.Main" if package in phone.apps else "No activity found"
        case ["path", package] if package in phone.apps:
            return f"package:/data/app/{package}/base.apk"
        case ["clear" | "uninstall" as verb, *_, package]:
            phone.wipe(package, uninstall=verb == "uninstall")
            return "Success"
        case ["install", *_, path]:
            return _install(phone, apk or phone.files[path])
        case ["grant", package, name] if package in phone.apps:
            phone.apps[package].granted.add(_PERMISSIONS[name])
        case ["revoke", package, name]:
            phone.apps[package].granted.discard(_PERMISSIONS[name])
            phone.stop(package)
    return ""


def _install(phone, apk):
    try:
        build = Build.read(apk)
    except ValueError:
        return "Success"  # One of Appium's own.
    if build.app.id in phone.apps and build.number < phone.apps[build.app.id].build.number:
        return "Failure [INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected]"
    phone.install(build, hashlib.sha256(apk).hexdigest())
    return "Success"


def _dumpsys(phone, words):
    match words:
        case ["package", package]:
            return _package(phone, package)
        case ["activity", "services", "io.appium.settings"]:
            return "isForeground=true"
        case ["activity", "processes"]:
            apps = phone.running.values()
            return "\n".join(f"*APP* ProcessRecord{{a1 {app.pid}:{app.id}/u0a210}}" for app in apps)
        case ["window", *_]:
            locked, front = str(phone.faults.locked).lower(), front_package(phone)
            record = f"ActivityRecord{{a1 u0 {front}/.Main t1}}"
            return f"mDreamingLockscreen={locked}\n  mFocusedApp={record}"
        case ["input_method"]:
            return "mInputShown={0} mIsInputViewShown={0}".format(str(phone.keyboard).lower())
        case ["battery"]:
            tenths = 462 if phone.faults.hot else 305
            return f"Current Battery Service state:\n  level: 81\n  temperature: {tenths}"
        case ["thermalservice"]:
            return f"IsStatusOverride: false\nThermal Status: {3 if phone.faults.hot else 0}"
        case ["meminfo", package] if package in phone.running:
            return "TOTAL 131072 90000 9000 100 150000 70000 50000 20000"
        case ["cpuinfo"]:
            apps = phone.running.values()
            return "\n".join(f"  3.5% {app.pid}/{app.id}: 2.5% user + 1% kernel" for app in apps)
    return ""


def _package(phone, package):
    heading = f"Packages:\n  Package [{package}] (a1b2c3):"
    if package in _HELPERS:
        return f"{heading}\n    versionCode=9999\n    versionName=99.0.0"
    if not (install := phone.apps.get(package)):
        return f"Unable to find package: {package}"
    build = install.build
    lines = [
        f"versionCode={build.number} minSdk=26 targetSdk=34",
        f"versionName=1.{build.number}",
        f"flags=[ {'DEBUGGABLE ' * build.debuggable}HAS_CODE ALLOW_CLEAR_USER_DATA ]",
        "User 0: ceDataInode=1 installed=true hidden=false",
        "  runtime permissions:",
        *(f"    {k}: granted={str(v in install.granted).lower()}" for k, v in _PERMISSIONS.items()),
    ]
    return "\n    ".join([heading, *lines])
