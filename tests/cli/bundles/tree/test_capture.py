import os
import time

import pytest

from hcom_cli.errors import CliError
from tests.bundles.making import GITHUB_TOKEN
from tests.cli.bundles.project import AUTH, Project, line_of
from tests.cli.bundles.tree.pair import head, read, working_tree

PNG = b"\x89PNG\r\n\x1a\n\0\0\0"


def test_old_untracked_files_are_named_and_left_out_unless_asked_for(pair):
    pair.author, pair.reader = pair.origin.clone("author"), pair.origin.clone("reader")
    pair.author.write({"diary.txt": "private", "later/app.py": "not the one that moved"})
    time.sleep(0.02)
    pair.start_luna()
    pair.author.write({"new.py": "new\n", "debug.log": "ignored"})
    (pair.author.root / "src").rename(pair.author.root / "lib")
    pair.hand_off()
    assert "without diary.txt: untracked, and older" in pair.warnings
    assert "Working tree: incomplete, 2 files left out" in pair.cat()
    assert pair.apply().files == ["lib/app.py", "new.py", "src/app.py"]
    pair.hand_off(changed=True)
    assert (
        f"Working tree: complete (0 commits, 5 uncommitted changes). To get it: hcom bundle apply {pair.id}"
        in pair.cat()
    )
    pair.client.stop("luna")
    pair.start_luna()
    pair.hand_off()
    pair.apply()
    assert working_tree(pair.reader) == working_tree(pair.author)


def test_with_no_remote_the_agents_commits_go_and_since_chooses(pair):
    pair.author, pair.reader = pair.origin, pair.origin.clone("reader")
    pair.author.commit("Earlier", {"a": "a"})
    time.sleep(0.02)
    pair.start_luna()
    pair.author.commit("Hers", {"b": "b"})
    pair.hand_off()
    with pytest.raises(CliError, match=r"lacks commit .* fetch from .* `--since`"):
        pair.apply()
    pair.hand_off(since="HEAD~2")
    assert [commit[8:] for commit in pair.apply().commits] == ["Earlier", "Hers"]
    with pytest.raises(CliError, match="none named 'nope'"):
        pair.hand_off(since="nope")


def test_binary_files_go_if_tracked_or_images_and_a_moved_one_of_any_size(pair):
    author, reader = pair.start({"data.bin": b"\0old", "huge.bin": b"\0" * 3_000_000})
    author.git("mv", "huge.bin", "moved.bin")
    author.write({"data.bin": b"\0new\xff", "logo.png": PNG, "a.out": b"\x7fELF\0", "big.txt": "x" * 2_200_000})
    author.write({"shot.png": PNG + f" {GITHUB_TOKEN} ".encode()})
    pair.hand_off()
    reasons = {"a.out": "not text", "big.txt": "larger than 2 MiB", "shot.png": "a binary file that holds a credential"}
    assert pair.apply().left_out == reasons
    for path in reasons:
        assert f"without {path}" in pair.warnings
        (author.root / path).unlink()
    assert working_tree(reader) == working_tree(author)


def test_secret_ignored_and_encrypted_files_stay_out_of_commits_too(pair):
    author, reader = pair.start()
    author.shell("git-crypt init")
    author.commit("One", {".gitattributes": "vault.yml filter=git-crypt diff=git-crypt\n", "local.ini": "plain-one"})
    author.git("rm", "--cached", "local.ini")
    author.commit("Two", {".env": "plain-two", "vault.yml": "plain-three", ".gitignore": "local.ini\n"})
    author.write({"vault.yml": "plain-four"})
    pair.hand_off(changed=True)
    assert line_of(pair.cat(), "vault.yml").endswith("[not saved: git encrypts it]")
    assert pair.apply().left_out == {
        "local.ini": "git ignores it",
        ".env": "a key or .env file",
        "vault.yml": "git encrypts it",
    }
    assert reader.git("log", "-2", "--format=%s %an") == "Two Tester\nOne Tester\n"
    assert (
        "vault.yml goes in as metadata only: git encrypts it"
        in author.hcom("bundle", "create", "T", "--description", "D", "--changed").stderr
    )
    assert b"plain-" not in pair.server.stored_bytes()


def test_merges_empty_commits_other_encodings_and_a_detached_head_travel(pair):
    author, reader = pair.start()
    pair.origin.commit("Upstream", {"up.txt": "up\n", "auth.py": AUTH + "up\n"})
    author.git("checkout", "--detach")
    author.commit("Empty", {})
    author.commit("Mine", {"auth.py": "mine\n" + AUTH})
    author.git("pull", "--no-rebase", "--no-edit", "origin", "main")
    pair.hand_off()
    with pytest.raises(CliError, match="git fetch --all"):
        pair.apply()
    reader.git("fetch")
    pair.apply()
    assert head(reader) == head(author)
    author.git("-c", "i18n.commitEncoding=koi8-r", "commit", "--allow-empty", "-qF-", input="Привет".encode("koi8-r"))
    pair.hand_off()
    pair.apply()
    assert reader.git("log", "-1", "--format=%s%n%P") == f"Привет\n{author.git('rev-parse', 'HEAD~')}"


@pytest.mark.parametrize("commits", [0, 2])
def test_a_repository_that_the_agent_began_arrives_in_an_empty_one(pair, tmp_path, commits):
    pair.author, pair.reader = (Project(pair.server, tmp_path / name) for name in ("author", "reader"))
    for project in (pair.author, pair.reader):
        project.root.mkdir()
        project.git("init")
    pair.start_luna()
    for number in range(commits):
        pair.author.commit(f"Step {number}", {"a.py": f"{number}\n"})
    pair.author.write({"src/b.py": "b\n"})
    pair.hand_off()
    pair.apply(worktree=tmp_path / "apart")
    pair.apply()
    for project in (pair.reader, Project(pair.server, tmp_path / "apart")):
        assert working_tree(project) == working_tree(pair.author)
    assert pair.reader.git("log", "--all", "--format=%H") == pair.author.git("log", "--all", "--format=%H")


def test_each_side_keeps_its_own_line_endings_under_autocrlf(pair):
    author, reader = pair.start()
    author.git("config", "core.autocrlf", "true")
    author.write({"NOTES.md": "notes\r\nmore\r\n"})
    pair.hand_off()
    pair.apply()
    assert read(reader, "NOTES.md") == "notes\nmore\n"
    pair.reader = pair.origin.clone("windows", "-c", "core.autocrlf=true")
    pair.apply()
    assert read(pair.reader, "NOTES.md") == "notes\r\nmore\r\n"
    assert not pair.apply().changed


def test_what_cannot_travel_is_named(pair):
    author, reader = pair.start({".gitattributes": "*.psd filter=lfs\n"})
    library = Project.new(pair.server, author.root.parent / "library", {"lib.py": "lib\n"})
    author.git("-c", "protocol.file.allow=always", "submodule", "add", library.root.as_uri(), "vendor")
    author.commit("Add a submodule", {"art.psd": "pointer"})
    author.write({"vendor/lib.py": "edited\n", os.fsdecode(b"caf\xe9"): "x"})
    pair.hand_off()
    applied = pair.apply()
    assert applied.left_out == {
        "art.psd": "Git LFS stores it",
        "vendor": "a submodule, or another repository",
        "caf\\xe9": "its name is too long, or not UTF-8",
    }
    assert applied.notes == ["Run `git submodule update --init` for vendor."]
    assert reader.git("rev-parse", "HEAD:vendor").strip() == head(library)


def test_a_merge_conflict_is_marked_and_its_file_goes_as_it_stands(pair):
    author, reader = pair.start()
    pair.origin.commit("Theirs", {"NOTES.md": "theirs\n"})
    author.commit("Ours", {"NOTES.md": "ours\n"})
    author.git("pull", "--no-rebase", status=1)
    pair.hand_off(changed=True)
    assert "A merge is in progress" in pair.warnings
    assert "unresolved merge conflict" in line_of(pair.cat(), "NOTES.md")
    pair.apply()
    assert read(reader, "NOTES.md") == read(author, "NOTES.md")
