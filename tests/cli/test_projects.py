import json
import subprocess

import pytest

from hcom_cli.projects import project_fields


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def repository(folder, remote=None, commits=2):
    folder.mkdir(parents=True)
    git(folder, "init")
    for number in range(commits):
        git(folder, "commit", "--allow-empty", "-m", f"{folder} {number}")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def clone(source, folder, *options, remote=None):
    git(source, "clone", *options, f"file://{source}", folder)
    if remote:
        git(folder, "remote", "set-url", "origin", remote)
    return folder


@pytest.fixture
def project_of(device, monkeypatch):
    monkeypatch.delenv("HCOM_PROJECT", raising=False)
    return lambda folder, named=None: device.post("agents/", project_fields(folder, named))["project"]


@pytest.mark.parametrize("order", [1, -1])
def test_every_clone_fork_and_worktree_is_one_project(tmp_path, project_of, order):
    first = repository(tmp_path / "first", "git@example.com:acme/Shop.git")
    (first / "deep").mkdir()
    git(first, "worktree", "add", tmp_path / "worktree")
    folders = [
        first / "deep",
        tmp_path / "worktree",
        clone(first, tmp_path / "https", remote="https://example.com/acme/shop/"),
        clone(first, tmp_path / "shallow", "--depth=1", remote="ssh://git@example.com:2222/acme/shop.git"),
        clone(first, tmp_path / "shallow-fork", "--depth=1", remote="https://example.com/sam/shop"),
        repository(tmp_path / "empty", "https://example.com/acme/shop.git", commits=0),
    ]
    later = [clone(first, tmp_path / "renamed", remote="git@example.com:sam/my-shop"), clone(first, tmp_path / "local")]
    assert set(map(project_of, folders[::order] + later)) == {"shop"}


def test_with_no_remote_it_is_named_after_its_folder_from_before_its_first_commit(tmp_path, project_of):
    first = repository(tmp_path / "My Café", commits=0)
    assert project_of(first) == "my-café"
    for options in ([], ["--amend"]):
        git(first, "commit", "--allow-empty", "-m", f"First {options}", *options)
        assert project_of(first) == "my-café"
    git(first, "worktree", "add", tmp_path / "worktree")
    assert project_of(tmp_path / "worktree") == project_of(clone(first, tmp_path / "copy", "--depth=1")) == "my-café"


def test_unrelated_repositories_of_one_name_are_told_apart(tmp_path, project_of):
    one, other = (repository(tmp_path / owner, f"git@example.com:{owner}/api.git") for owner in ("acme", "other"))
    assert [project_of(folder) for folder in (one, other, one, other)] == ["api", "api-2", "api", "api-2"]


@pytest.mark.parametrize(
    "address",
    [
        "https://sam:{}@example.com/acme/shop.git",
        "https://sam:a/{}@example.com/acme/shop.git",
        "https://{}@example.com/acme/shop",
        "https://example.com/acme/shop.git?token={}",
        "https://sam:{}@example.com",
    ],
)
def test_no_credential_is_sent_even_as_part_of_a_hash(tmp_path, project_of, address):
    folder = repository(tmp_path / "shop", address.format("sesame"), commits=0)
    fields = project_fields(folder)
    git(folder, "remote", "set-url", "origin", address.format("other"))
    assert fields == project_fields(folder) and "sesame" not in json.dumps(fields)
    assert project_of(folder) == "shop"


def test_outside_git_there_is_none_unless_one_is_named(tmp_path, project_of, monkeypatch):
    assert project_of(tmp_path) is None
    monkeypatch.setenv("HCOM_PROJECT", "notes")
    assert (project_of(repository(tmp_path / "shop")), project_of(tmp_path, "other")) == ("notes", "other")
