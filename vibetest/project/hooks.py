"""Reading the settings' hooks. A scenario may choose neither a hook's program nor its host."""

import re
from collections.abc import Collection

from yaml import Node, SequenceNode

from vibetest.model.placeholders import names_in
from vibetest.model.settings import Hook
from vibetest.project.yaml_file import YamlFile

_METHODS = ("get", "post", "put", "patch", "delete")


def read_hook(file: YamlFile, node: Node, declared: Collection[str]) -> Hook:
    """`declared` are the settings' own variables, environment names and secrets."""
    given = file.mapping(node, Hook.__struct_fields__)
    if ("command" in given) == ("url" in given):
        file.refuse(node, "a hook needs either `command` or `url`")
    return Hook(
        command=_command(file, given.get("command")),
        url=_url(file, given.get("url"), declared),
        method=file.choice(
            given.get("method"), _METHODS, "post" if "body" in given else "get"
        ).upper(),
        headers={name: file.text(value) for name, _, value in file.entries(given.get("headers"))},
        body=file.text(given.get("body"), lines=True),
        field=file.text(given.get("field")),
        secret=file.flag(given.get("secret")),
        timeout=file.seconds(given.get("timeout"), Hook().timeout),
    )


def _url(file: YamlFile, node: Node | None, declared: Collection[str]) -> str:
    url = file.text(node)
    if loose := host_names(url) - set(declared):
        advice = "A scenario may not choose the host. Use a variable from this file."
        file.refuse(node, f"<{min(loose)}> is not a variable", advice)
    return url if url.startswith("<") else file.url(node)


def _command(file: YamlFile, node: Node | None) -> tuple[str, ...]:
    if node is None:
        return ()
    items = node.value if isinstance(node, SequenceNode) else ()
    words = tuple(file.text(item, lines=True) for item in items)
    if not words or not words[0]:
        advice = "Write `command: [python, seed.py, <user>]`. No shell is used."
        file.refuse(node, "a command is a list: the program, then its arguments", advice)
    elif names_in(words[0]):
        file.refuse(node, "the program can't be a placeholder", "Name it here.")
    return words


def host_names(url: str) -> set[str]:
    """The placeholders that decide where a hook's request goes: all before its path."""
    return set(names_in(re.split(r"(?<!/)/(?!/)", url)[0]))
