"""One WebDriver session over HTTP, for phones and browsers alike.

No request is ever sent twice, since an action may have landed before its answer was lost.
"""

import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
import urllib3
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.client_config import AppiumClientConfig

from vibetest.device.addresses import is_loopback
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.text import MASK

ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf"
SECONDS = 60.0
_CONNECT_SECONDS = 10.0
_CONNECTIONS = 2
"""One for a tree, and one for what is read beside it."""
_LONGEST_DETAIL = 400
_CREDENTIAL = re.compile(r"key$|token|passw|secret", re.IGNORECASE)
_PREAMBLE = re.compile(r"An unknown server-side error occurred [^.]*\. Original error: ")


class Refused(Failed):
    """The server answered with an error. `code` is its W3C name, such as `no such element`."""

    def __init__(self, failure: Failure, code: str, detail: str) -> None:
        super().__init__(failure)
        self.code = code
        self.detail = detail


class _Connection(AppiumConnection):
    """The client's pool, proxy and certificates, with a deadline and headers for each request.

    Its own `execute` keeps headers on the class, where parallel sessions would share them.
    """

    def send(
        self, method: str, url: str, body: bytes | None, headers: dict[str, str], seconds: float
    ) -> urllib3.BaseHTTPResponse:
        pool: urllib3.PoolManager = self._conn
        return pool.request(
            method,
            url,
            body=body,
            headers={
                "Accept": "application/json",
                "Content-Type": "application/json;charset=UTF-8",
                "User-Agent": self.user_agent,
                # Keeps bodies out of Appium's log. Links, arguments and answers hold secrets too.
                "X-Appium-Is-Sensitive": "true",
                **(self.client_config.get_auth_header() or {}),
                **headers,
            },
            timeout=urllib3.Timeout(connect=min(seconds, _CONNECT_SECONDS), total=seconds),
            retries=False,
        )


class Wire:
    """Paths are under the session, and every call returns the answer's `value` or raises `Failed`.

    `advice` is the way out that ends each message.
    """

    def __init__(
        self, url: str, *, auth: tuple[str, str] | None = None, provider: str = "", advice: str = ""
    ) -> None:
        parts = urlsplit(url)
        if parts.username and not auth:
            auth = (unquote(parts.username), unquote(parts.password or ""))
        self.url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        self.session = ""
        self.advice = advice
        self._provider = provider
        self._hidden = {auth[1]} if auth else set()
        user, password = auth or (None, None)
        pool = {"init_args_for_pool_manager": {"maxsize": _CONNECTIONS}}
        config = AppiumClientConfig(
            self.url, username=user, password=password, init_args_for_pool_manager=pool
        )
        self._connection = _Connection(
            client_config=config, ignore_proxy=is_loopback(parts.hostname or "")
        )

    def status(self) -> str:
        """The server's address, if it answers."""
        self._send("GET", "/status", None, 5.0)
        return self.url

    def start(self, capabilities: Mapping[str, Any], seconds: float = SECONDS) -> dict[str, Any]:
        """Open the session, and return the capabilities that it was given."""
        self._hidden.update(_credentials_in(capabilities))
        body = {"capabilities": {"alwaysMatch": capabilities, "firstMatch": [{}]}}
        once = {"X-Idempotency-Key": str(uuid.uuid4())}
        match self._send("POST", "/session", body, seconds, **once):
            case {"sessionId": str(session), "capabilities": dict(granted)}:
                self.session = session
                return granted
        raise self._failed("did not open a WebDriver session", "Check the server's address.")

    def get(self, path: str, *, seconds: float = SECONDS) -> Any:
        return self._send("GET", f"/session/{self.session}{path}", None, seconds)

    def post(
        self,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        seconds: float = SECONDS,
        secret: str = "",
    ) -> Any:
        """`secret` is text in the body that must reach no message."""
        if secret:
            self._hidden.add(secret)
        return self._send("POST", f"/session/{self.session}{path}", body or {}, seconds)

    def delete(self, path: str, *, seconds: float = SECONDS) -> Any:
        return self._send("DELETE", f"/session/{self.session}{path}", None, seconds)

    def script(self, script: str, *args: Any, seconds: float = SECONDS, secret: str = "") -> Any:
        body = {"script": script, "args": args}
        return self.post("/execute/sync", body, seconds=seconds, secret=secret)

    def end(self, seconds: float = 20.0) -> None:
        """End the session, if there is one. It never raises."""
        if self.session:
            with suppress(Failed):
                self.delete("", seconds=seconds)
        self.session = ""
        self._connection.close()  # type: ignore[no-untyped-call]

    def _send(self, method: str, path: str, body: object, seconds: float, **headers: str) -> Any:
        data = None if body is None else msgspec.json.encode(body)
        try:
            response = self._connection.send(method, self.url + path, data, headers, seconds)
        except urllib3.exceptions.ReadTimeoutError:
            raise self._failed(f"gave no answer in {seconds:g} s") from None
        except urllib3.exceptions.ProtocolError:
            raise self._failed("dropped the connection") from None
        except (urllib3.exceptions.HTTPError, OSError) as error:
            reason = str(error).rpartition(": ")[2]
            way_out = "Check that it is running and that its address is right."
            raise self._failed(f"can't be reached ({reason})", way_out) from None
        return self._value(response)

    def _value(self, response: urllib3.BaseHTTPResponse) -> Any:
        if response.status in (401, 403):
            raise self._failed("refused the credentials", "Check the user name and access key.")
        try:
            answer = msgspec.json.decode(response.data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            answer = None
        match answer:
            case {"value": {"error": str(code)} as error} if response.status >= 400:
                raise self._refused(code, str(error.get("message") or code))
            case {"status": int(status), "value": {"message": message}} if status:
                raise self._refused("unknown error", str(message))
            case {"value": value} if response.status < 300:
                return value
        text = response.data[: 4 * _LONGEST_DETAIL].decode(errors="replace")
        raise self._refused("", f"HTTP {response.status}, not a WebDriver answer: {text}")

    def _refused(self, code: str, message: str) -> Refused:
        detail = " ".join(_PREAMBLE.sub("", self._mask(message)).split())
        if len(detail) > _LONGEST_DETAIL:
            # Appium nests its errors, so the cause comes last.
            detail = f"{detail[: _LONGEST_DETAIL // 2]} … {detail[-_LONGEST_DETAIL // 2 :]}"
        wrong_path = not self.session and code in ("", "unknown command")
        way_out = "Check its address: some servers need /wd/hub at the end." if wrong_path else ""
        return Refused(self._failed(f"said: {detail.rstrip('.')}", way_out).failure, code, detail)

    def _failed(self, what: str, way_out: str = "") -> Failed:
        kind = FailureType.PROVIDER_ERROR if self._provider else FailureType.DEVICE_UNREACHABLE
        who = f"{self._provider or 'The server'} at {self.url}"
        return Failed.of(kind, self._mask(f"{who} {what}. {way_out or self.advice}".strip()))

    def _mask(self, text: str) -> str:
        for secret in sorted(filter(None, self._hidden), key=len, reverse=True):
            text = text.replace(secret, MASK)
        return text


def _credentials_in(capabilities: Mapping[str, Any]) -> Iterator[str]:
    for name, value in capabilities.items():
        if isinstance(value, Mapping):
            yield from _credentials_in(value)
        elif isinstance(value, str) and _CREDENTIAL.search(name):
            yield value
