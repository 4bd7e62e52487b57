"""Taking secrets out of a page source, leaving one that still reads."""

import html
import re
from collections.abc import Callable, Sequence

import msgspec
from msgspec import structs

from vibetest.model.text import MASK
from vibetest.screen.read_web import read_page

_TAG = re.compile(r"""<[^\s<>!?/][^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*>""")
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in '&<>"\n\r\t'}
_ATTRIBUTE = re.compile(r"""(\s[\w:.-]+)=("[^"]*"|'[^']*')""")
_STRUCTURE = re.compile(
    r"(?:class|type|package|bundleId|traits|bounds)=.*"
    r"|(?:x|y|width|height|index|rotation|drawing-order|window-id)=-?[\d.]+"
    r"|(?!(?:text|content-desc|hint|name|label|value)=)[^=]+=(?:true|false)"
)
"""The attributes that a tree can't be read without. Any other may hold the app's data."""
_MASKED = re.compile(r"""\spassword=["']true""")


def redact(source: str, secrets: Sequence[str]) -> str:
    """Mask the secrets, in any letter case, and whatever an Android password field gives away."""
    wanted = sorted({secret for secret in secrets if secret.strip()}, key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, wanted)) or "(?!)", re.IGNORECASE)

    def mask(text: str) -> str:
        return pattern.sub(MASK, text)

    if source.lstrip("\ufeff \t\r\n").startswith("{"):
        return _redact_page(source, mask) if wanted else source
    if not wanted and not _MASKED.search(source):
        return source
    return _TAG.sub(lambda tag: _redact_tag(tag[0], mask, bool(wanted)), source)


def _redact_tag(tag: str, mask: Callable[[str], str], has_secrets: bool) -> str:
    is_masked = _MASKED.search(tag)
    if not (is_masked or has_secrets):
        return tag
    hint = next((value[1:-1] for name, value in _ATTRIBUTE.findall(tag) if name[1:] == "hint"), "")

    def replace(attribute: re.Match[str]) -> str:
        name, written = attribute[1].strip(), attribute[2][1:-1]
        if _STRUCTURE.fullmatch(f"{name}={written}"):
            return attribute[0]
        text = html.unescape(written)
        is_password = is_masked and name == "text" and written != hint
        clean = "•" * len(text) if is_password else mask(text)
        return attribute[0] if clean == text else f'{attribute[1]}="{clean.translate(_ESCAPES)}"'

    return _ATTRIBUTE.sub(replace, tag)


def _redact_page(source: str, mask: Callable[[str], str]) -> str:
    page = read_page(source)
    nodes = tuple(
        structs.replace(
            node,
            text=mask(node.text),
            label=mask(node.label),
            hint=mask(node.hint),
            id=mask(node.id),
            app=mask(node.app),
            options=tuple(map(mask, node.options)),
        )
        for node in page.nodes
    )
    # A secret in an address is percent-encoded, so no pattern is sure to find it there.
    url = mask(re.split("[?#]", page.url)[0])
    clean = structs.replace(page, nodes=nodes, url=url, dialog=page.dialog and mask(page.dialog))
    return source if clean == page else msgspec.json.encode(clean).decode()
