"""Small projects made to order."""

import subprocess
import textwrap

from vibetest.model.faults import Severity
from vibetest.project import Project, Sealer

FILE = "scenarios/deal.yaml"
ADA = Sealer("Ada")
REQUIREMENTS = "# Deals\n\n## R1 Profit\nA good deal makes $45,388.\n\n## R2 Names\nAnything.\n"
WEB = "app:\n  web: {url: 'http://localhost:8000'}\n"
PHONES = "app:\n  android: {package: com.example.deals}\n  ios: {bundle: com.example.deals}\n"
STEPS = "Tap Analyze\nProfit should be $45,388"


def block(key, text):
    return f"{key}: |\n{textwrap.indent(text, '  ')}\n" if text else ""


def scenario(steps=STEPS, examples="", *, name="A deal", source="requirements.md#R1", more=""):
    table = (
        f"examples: {examples}\n"
        if examples and "|" not in examples
        else block("examples", examples)
    )
    return f"scenario: {name}\nsource: {source}\n{block('steps', steps)}{table}{more}"


def flow(name, steps, more=""):
    return f"flow: {name}\n{block('steps', steps)}{more}"


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def make(root, text=None, settings=WEB, flows=(), files=None):
    put(
        root, {"requirements.md": REQUIREMENTS, "vibetest.yaml": settings, FILE: text or scenario()}
    )
    put(root, {f"flows/{number}.yaml": one for number, one in enumerate(flows)} | (files or {}))
    return Project.open(root, strict=False)


def edit(root, old, new, file=FILE):
    text = (root / file).read_bytes().decode()
    assert old in text
    put(root, {file: text.replace(old, new)})
    return Project.open(root)


def found(project, severity=Severity.ERROR, files=(FILE,)):
    faults = project.check(files)
    return [f"{fault.place} {fault.message}" for fault in faults if fault.severity is severity]


def review(project, file=FILE):
    return project.review(project.load(file))


def seal(project, file=FILE, sealer=ADA, **options):
    """As a person who types every value right."""
    reviewed = review(project, file)
    return project.save(reviewed, reviewed.hidden, sealer=sealer, **options)


def texts(plan, late=None):
    return [step.text(late) for step in plan.steps]


def commit(root):
    identity = [
        "-c",
        "user.name=Ada",
        "-c",
        "user.email=ada@example.com",
        "-c",
        "commit.gpgsign=no",
    ]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Change"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)


def new_key(folder, name):
    """A sealer with a fresh key, and its line for a list of signers."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    public = (folder / f"{name}.pub").read_text()
    return Sealer(name, str(folder / name)), f"{name}@example.com {public}"
