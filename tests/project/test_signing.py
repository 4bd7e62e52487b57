"""Seals signed with real SSH keys."""

import pytest

from tests.project.support import ADA, FILE, commit, edit, found, make, new_key, put, review, seal
from vibetest.model.faults import InvalidInput, Severity
from vibetest.project import Project, Sealer, person

NAME_KEY = "\n  Name your private key with --key or VIBETEST_SIGNING_KEY."


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return {name: new_key(folder, name) for name in ("ada", "eve")}


@pytest.fixture
def root(tmp_path, keys):
    root = tmp_path / "project"
    seal(make(root, files={"allowed_signers": keys["ada"][1]}), sealer=keys["ada"][0])
    commit(root)
    return root


def facts(root, base=None):
    return review(Project.open(root, base=base)).facts


def test_a_signer_is_vouched_for_only_by_a_list_out_of_reach(root, keys, monkeypatch):
    assert facts(root).signer == ""
    assert facts(root, "HEAD").signer == "ada@example.com"
    put(root.parent, {"signers": keys["ada"][1], "others": keys["eve"][1]})
    monkeypatch.setenv("VIBETEST_SIGNERS", str(root.parent / "signers"))
    assert facts(root).signer == "ada@example.com"
    monkeypatch.setenv("VIBETEST_SIGNERS", str(root.parent / "others"))
    assert facts(root, "HEAD") is None
    monkeypatch.setenv("VIBETEST_SIGNERS", str(root / "allowed_signers"))
    with pytest.raises(InvalidInput, match="in the repository"):
        facts(root)


def test_adding_oneself_to_the_list_does_not_pass_the_base(root, keys):
    put(root, {"allowed_signers": keys["ada"][1] + keys["eve"][1]})
    seal(edit(root, "388", "389"), sealer=keys["eve"][0])
    assert facts(root).by == "eve"
    assert facts(root, "HEAD") is None


def test_a_recomputed_digest_is_not_a_signature(root):
    signature = (root / FILE).read_text().partition("  signer:")[2]
    (root / "allowed_signers").unlink()
    forged = seal(edit(root, "388", "389"), sealer=ADA).original.decode()
    for text in (
        forged,
        f"{forged}  signer:{signature}",
        f'{forged}  signer: "a\\0"\n  signature: b\n',
    ):
        put(root, {FILE: text})
        project = Project.open(root, base="HEAD")
        assert found(project, Severity.NOTE) == [
            f"{FILE} unsealed: no allowed signer has signed it"
        ]
        assert [answer.text for answer in review(project).hidden] == ["$45,389"]


def test_a_signed_seal_still_vouches_for_unchanged_values(root):
    assert review(edit(root, "Tap Analyze", "Tap Go")).hidden == ()


def test_only_an_allowed_key_seals(root, keys):
    project = edit(root, "388", "389")

    def refusal(sealer):
        with pytest.raises(InvalidInput) as refused:
            seal(project, sealer=sealer)
        return str(refused.value)

    assert refusal(ADA) == f"error: this project's seals need a signature{NAME_KEY}"
    assert (
        refusal(eve := keys["eve"][0])
        == f"error: {eve.key} is not the key of an allowed signer{NAME_KEY}"
    )
    missing = refusal(Sealer("Ada", str(root / "no-key")))
    assert missing.startswith("error: signing failed: ")
    assert "no-key" in missing
    assert missing.endswith(NAME_KEY)


def test_a_missing_ssh_keygen_is_said(root, keys, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InvalidInput) as refused:
        seal(edit(root, "388", "389"), sealer=keys["ada"][0])
    assert (
        str(refused.value) == "error: signed seals need ssh-keygen\n  Install OpenSSH 8.2 or later."
    )


def test_git_s_name_and_signing_key_are_used(root, monkeypatch):
    with (root / ".git/config").open("a") as config:
        config.write("[user]\nname = Ada L\nsigningkey = ~/key\n[gpg]\nformat = ssh\n")
    assert person(root) == Sealer("Ada L", "~/key")
    monkeypatch.setenv("VIBETEST_SIGNING_KEY", "other")
    assert (person(root).key, person(root, "given").key) == ("other", "given")
