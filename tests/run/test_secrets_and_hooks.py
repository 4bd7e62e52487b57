"""Values from outside a scenario: variables, secrets, hooks and people."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from msgspec.structs import replace

from tests.run.fakes import App
from tests.trees import button, field, row, text
from vibetest.evidence import Store
from vibetest.model.events import StepEnded
from vibetest.model.faults import InvalidInput
from vibetest.run.secrets import Secrets

SEEN = '\nI should see "Log in"'


class Login(App):
    """It shows and logs whatever is typed, as a careless app would."""

    def __init__(self, change=lambda text: text):
        super().__init__(field(hint="Code", id="code"), button("Log in"))
        self.change = change

    def entered(self, name, typed):
        self.typed[name] = self.change(typed)
        self.phone.say(f"sending {json.dumps(self.typed[name])}")


def everything(bench):
    """All that was emitted or stored, trees included however they are packed."""
    store = Store(bench.project.state)
    trees = b"".join(
        store.blobs.find(ref) for ended in bench.each(StepEnded) for ref in ended.trees
    )
    return (
        repr(bench.events).encode() + bench.stored() + trees + repr(bench.batch.as_json()).encode()
    )


@pytest.mark.parametrize("change", [str, str.upper, lambda text: f"{text[:4]} {text[4:]}"])
def test_a_secret_is_typed_but_never_shown_or_stored(bench, monkeypatch, change):
    monkeypatch.setenv("PASS", "swordfish")
    bench.configure("secrets: {password: PASS}\nvideo: true\nscreenshots: always")
    app = Login(change)
    assert bench.play(app, "Type <password> into Code\nTap Log in" + SEEN) == []
    assert app.typed == {"code": change("swordfish")}
    assert b"fish" not in everything(bench).lower()
    assert not any(ended.screenshot for ended in bench.each(StepEnded)[1:])
    assert "video" not in app.phone.done


def test_a_plain_variable_is_shown_and_filmed(bench):
    bench.configure("variables: {password: swordfish}\nvideo: true\nscreenshots: always")
    app = Login()
    assert bench.play(app, "Type <password> into Code\nTap Log in" + SEEN) == []
    assert b"swordfish" in everything(bench)
    assert all(ended.screenshot for ended in bench.each(StepEnded))
    assert "video" in app.phone.done


def test_a_secret_that_lost_a_character_is_not_given_away(bench, monkeypatch):
    monkeypatch.setenv("PASS", "swordfish")
    bench.configure("secrets: {password: PASS}")
    failures = bench.play(Login(lambda text: text[1:]), "Type <password> into Code" + SEEN)
    assert failures == ["INPUT_NOT_ACCEPTED"]
    assert b"wordfish" not in repr(bench.events).encode().replace(b'sending "wordfish', b"")
    tree = Store(bench.project.state).blobs.find(bench.each(StepEnded)[-1].trees[-1])
    assert b"wordfish" not in tree


def test_a_secret_split_over_boxes_is_typed_and_hidden(bench, monkeypatch):
    monkeypatch.setenv("PASS", "QXZJ")
    bench.configure("secrets: {otp: PASS}")
    boxes = [field(id=f"b{n}", box=(n * 60, 50, n * 60 + 50, 100)) for n in range(4)]
    app = App(text("Code"), row(*boxes), button("Log in", box=(0, 200, 400, 250)))
    assert bench.play(app, "Type <otp> into Code\nTap Log in" + SEEN) == []
    assert app.typed == {"b0": "Q", "b1": "X", "b2": "Z", "b3": "J"}
    assert b'"Q"' not in everything(bench)


def test_masking_covers_escaped_forms_and_spares_references():
    secrets = Secrets()
    secrets.add('a&b "c"')
    secrets.add("1234")
    assert secrets.mask('x=a%26b%20%22c%22 y=a%26b+%22c%22 z=a&b \\"c\\"') == "x=••• y=••• z=•••"
    ended = secrets.mask(StepEnded(0, "Type 1234", "passed", trees=("ab1234.xml",)))
    assert (ended.text, ended.trees) == ("Type •••", ("ab1234.xml",))


def test_an_unset_variable_is_refused_before_the_device_is_touched(bench, monkeypatch):
    monkeypatch.delenv("PASS", raising=False)
    bench.configure("secrets: {password: PASS}")
    assert bench.play(Login(), "Tap Log in" + SEEN) == []
    app = Login()
    with pytest.raises(InvalidInput, match="Set PASS"):
        bench.play(app, "Type <password> into Code" + SEEN)
    assert not app.phone.requests


def test_a_devices_variable_beats_the_projects(bench):
    bench.configure(
        "variables: {user: al}\ndevices:\n  phone: {platform: android, variables: {user: bo}}"
    )
    app = Login()
    bench.play(app, "Type <user> into Code" + SEEN)
    assert app.typed == {"code": "bo"}


def command_hook(code, more=""):
    command = json.dumps([sys.executable, "-c", code, "<user>"])
    return f"variables: {{user: 'a; b'}}\nhooks:\n  otp:\n    command: {command}\n{more}"


CALL = 'Call the "otp" hook and remember it as <code>\nType <code> into Code' + SEEN


def test_a_command_gets_its_arguments_as_text_and_gives_its_output(bench):
    bench.configure(command_hook("import sys; print(sys.argv[1] + '!')"))
    app = Login()
    assert bench.play(app, CALL) == []
    assert app.typed == {"code": "a; b!"}


@pytest.mark.parametrize(
    ("program", "user", "failures"),
    [
        ("bin/otp.sh", "a&b", []),
        ("bin/otp.cmd", "al", []),
        ("bin/otp.cmd", "a&b", ["HOOK_FAILED"]),
        ("bin/missing", "al", ["HOOK_FAILED"]),
    ],
)
def test_a_program_is_found_from_the_root_and_a_batch_file_gets_no_shell_words(
    bench, program, user, failures
):
    (bench.folder / "bin").mkdir()
    for name in ("otp.sh", "otp.cmd"):
        (bench.folder / "bin" / name).write_text('#!/bin/sh\necho "$1"\n')
        (bench.folder / "bin" / name).chmod(0o755)
    hook = f"hooks:\n  otp:\n    command: [{program}, <user>]"
    bench.configure(f"variables: {{user: '{user}'}}\n{hook}")
    app = Login()
    assert bench.play(app, CALL) == failures
    assert app.typed == ({} if failures else {"code": user})


def test_a_secret_hooks_output_is_hidden(bench):
    bench.configure(command_hook("print('sword' + 'fish')", "    secret: true"))
    assert bench.play(Login(), CALL) == []
    assert b"swordfish" not in everything(bench)


@pytest.mark.parametrize("code", ["raise SystemExit(3)", "pass"])
def test_a_hook_that_fails_or_gives_nothing_is_the_labs_fault(bench, code):
    bench.configure(command_hook(code))
    assert bench.play(Login(), CALL) == ["HOOK_FAILED"]
    assert bench.batch.outcome == "lab"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.server.seen.append((self.path, json.loads(body)))
            self.send_response(self.server.status)
            self.end_headers()
            self.wfile.write(b'{"data": [{"code": "007"}]}')

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        http.seen = []
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()


@pytest.mark.parametrize(("status", "failures"), [(200, []), (500, ["HOOK_FAILED"])])
def test_an_http_hook_escapes_its_values_and_is_called_once(bench, server, status, failures):
    server.status = status
    bench.configure(f"""variables: {{user: 'a&b"c', api: "http://127.0.0.1:{server.server_port}"}}
hooks:
  otp:
    url: <api>/otp?for=<user>
    method: POST
    body: '{{"user": "<user>"}}'
    field: data.0.code""")
    app = Login()
    assert bench.play(app, CALL) == failures
    assert server.seen == [("/otp?for=a%26b%22c", {"user": 'a&b"c'})]
    assert app.typed == ({} if failures else {"code": "007"})


ASK = 'Ask a person to "Read the text message" and take the answer as <otp>\nType <otp> into Code'


def test_a_person_can_give_a_secret(bench):
    asked = []
    bench.controls = replace(bench.controls, ask=lambda step: asked.append(step) or "swordfish")
    app = Login()
    assert bench.play(app, ASK + SEEN) == []
    assert [step.instructions for step in asked] == [("Read the text message",)]
    assert app.typed == {"code": "swordfish"}
    assert b"swordfish" not in everything(bench)


@pytest.mark.parametrize("ask", [None, lambda step: None])
def test_with_nobody_to_ask_the_run_ends_as_lab(bench, ask):
    bench.controls = replace(bench.controls, ask=ask)
    assert bench.play(Login(), ASK + SEEN) == ["NEEDS_PERSON"]
    assert bench.batch.outcome == "lab"


def test_the_session_is_kept_alive_while_a_person_works(bench):
    app, pinged = Login(), threading.Event()
    phone = bench.phone(app)

    def slow_person(step):
        source = phone.source
        phone.source = lambda: (pinged.set(), source())[1]
        for _ in range(600):
            bench.clock.time += 30
            if pinged.wait(0.1):
                return "done"
        return None

    bench.controls = replace(bench.controls, ask=slow_person)
    assert bench.play(app, 'Ask a person to "Scan the card"' + SEEN) == []


def test_a_hook_can_use_the_rows_cells(bench):
    command = json.dumps([sys.executable, "-c", "import sys; print(sys.argv[1])", "<account>"])
    bench.configure(f"hooks:\n  otp:\n    command: {command}")
    app = Login()
    assert bench.play(app, CALL, more="examples: |\n  | account |\n  | acme |\n") == []
    assert app.typed == {"code": "acme"}


@pytest.mark.parametrize(
    ("written", "masked"),
    [
        ("tide&amp;&quot;é/pool", "•••"),
        ("tide&%22%C3%A9/pool", "•••"),
        (r"tide&\"é\/pool", "•••"),
        (r"tide&\\\"\\u00e9/pool", "•••"),
        ('Token tide&"é/p…', "Token •••…"),
        ("High tide at the pool…", "High tide at the pool…"),
    ],
)
def test_a_secret_is_masked_however_it_is_escaped_or_cut_short(written, masked):
    secrets = Secrets()
    secrets.add('tide&"é/pool')
    assert secrets.mask(written) == masked


@pytest.mark.parametrize(
    ("groups", "hidden"), [("Card QXZJ,WVKY", True), ("Card QXZJ,ABCD", False)]
)
def test_a_secret_drawn_in_groups_is_hidden(bench, monkeypatch, groups, hidden):
    monkeypatch.setenv("PASS", "QXZJWVKY")
    bench.configure("secrets: {card: PASS}")
    app = App(field(hint="Code", id="code", masked=True), row(*map(text, groups.split(","))))
    assert bench.play(app, 'Type <card> into Code\nI should see "Log in"') != []
    assert (b"QXZJ" not in everything(bench)) == hidden
