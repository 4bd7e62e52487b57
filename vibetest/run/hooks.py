"""Calling the commands and HTTP endpoints that the settings declare. Only a run does this."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from vibetest.model import steps
from vibetest.model.failures import Failed, FailureType
from vibetest.model.placeholders import fill, name_key
from vibetest.model.settings import Hook
from vibetest.run.context import Context, Done, invalid

_SHOWN = 300
_BATCH_FILES = (".bat", ".cmd")
_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!()"\r\n]')


def call_hook(run: Context, step: steps.CallHook) -> Done:
    hook = run.settings.hooks.get(name_key(step.hook))
    if hook is None:
        raise invalid(f'There is no hook "{step.hook}". Declare it under hooks in vibetest.yaml.')
    before = run.watcher.latest or run.watcher.before
    run.has_acted = True
    try:
        output = _picked(_command(run, hook) if hook.command else _request(run, hook), hook.field)
        if step.name and not output:
            raise ValueError("it gave no output")
    except (OSError, ValueError) as error:
        message = f'The hook "{step.hook}" failed: {error}'
        raise Failed.of(FailureType.HOOK_FAILED, message) from None
    if hook.secret:
        run.reporter.secrets.add(output)
    if step.name:
        run.values[name_key(step.name)] = output
    run.acted(before, expects_effect=False)
    run.watcher.before_is_exact = False
    return Done()


def _values(run: Context) -> dict[str, str]:
    return run.step[1].known(run.values) if run.step else run.values


def _command(run: Context, hook: Hook) -> str:
    program = _program(run.root, hook.command[0])
    arguments = fill(hook.command[1:], _values(run))
    filled = set(arguments) - set(hook.command)
    if program.suffix.casefold() in _BATCH_FILES and any(map(_SPECIAL_TO_CMD.search, filled)):
        raise ValueError(
            f'Windows runs {program.name} in a shell, which would obey the & | < > ^ % ! ( ) " '
            "or line break in a value. Name the program that it starts instead."
        )
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=run.root,
            env={"PYTHONIOENCODING": "utf-8"} | os.environ,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=hook.timeout,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"it took over {hook.timeout:g} s") from None
    if done.returncode:
        raise ValueError(f"it exited with {done.returncode}. {_excerpt(run, hook, done.stderr)}")
    return done.stdout


def _program(root: Path, name: str) -> Path:
    """Windows itself would neither look in the project's root nor find `npm.cmd` for `npm`."""
    found = shutil.which(name if Path(name).name == name else root / name)
    if found is None:
        raise ValueError(f"there is no program {name} that can be run")
    return Path(found).absolute()


def _request(run: Context, hook: Hook) -> str:
    import urllib3

    def filled(text: str, escape: Callable[[str], str]) -> str:
        return fill(text, {name: escape(value) for name, value in _values(run).items()})

    is_json = hook.body.lstrip().startswith(("{", "["))
    body = filled(hook.body, (lambda value: json.dumps(value)[1:-1]) if is_json else _in_url)
    kind = "application/json" if is_json else "application/x-www-form-urlencoded"
    headers = urllib3.HTTPHeaderDict({"Content-Type": kind} if body else {})
    headers.update({name: fill(text, _values(run)) for name, text in hook.headers.items()})
    # A placeholder that opens the URL is its base, and the only one that may hold / or ?.
    base, closer, rest = hook.url.partition(">") if hook.url.startswith("<") else ("", "", hook.url)
    url = fill(base + closer, _values(run)) + filled(rest, _in_url)
    try:
        answer = urllib3.request(
            hook.method,
            url,
            body=body.encode(),
            headers=headers,
            timeout=hook.timeout,
            retries=False,
        )
    except urllib3.exceptions.HTTPError as error:
        raise ValueError(str(error)) from None
    text = answer.data.decode(errors="replace")
    if answer.status >= 300:
        raise ValueError(f"it answered HTTP {answer.status}. {_excerpt(run, hook, text)}")
    return text


def _picked(output: str, path: str) -> str:
    if not path:
        return output.strip()
    try:
        value = json.loads(output, parse_float=str, parse_int=str)
        for part in path.split("."):
            value = value[int(part) if isinstance(value, list) else part]
    except (ValueError, LookupError, TypeError):
        raise ValueError(f'its answer is not JSON with a field "{path}"') from None
    return value if isinstance(value, str) else json.dumps(value)


def _in_url(value: str) -> str:
    return quote(value, safe="")


def _excerpt(run: Context, hook: Hook, text: str) -> str:
    """Masked before it is cut, so that no half of a secret is left."""
    return "" if hook.secret else run.reporter.secrets.mask(text).strip()[-_SHOWN:]
