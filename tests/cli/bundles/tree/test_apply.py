import json

import pytest

from hcom_cli.errors import CliError
from tests.cli.bundles.project import AUTH, Project
from tests.cli.bundles.tree.pair import everything, head, read, working_tree
from tests.support.live import Server


def half_done(pair):
    author, reader = pair.start()
    author.commit("Fix line 1", {"auth.py": AUTH.replace("line 1\n", "one\n")})
    author.write({"NOTES.md": "half done\n", "deep/new.py": "new\n", "forced.log": "log\n"})
    author.git("add", "--force", "forced.log")
    pair.hand_off()
    return author, reader


def crafted(pair, *changes):
    tree = {"head": head(pair.reader), "uncommitted": [{"mode": "100644", "text": "x", **one} for one in changes]}
    pair.id = pair.client.post("bundles/", {"title": "T", "description": "D", "tree": tree})["bundle_id"]


def test_the_command_rebuilds_the_tree_from_an_export_on_another_server(pair, tmp_path):
    author, reader = half_done(pair)
    author.write({"logo.png": b"\x89PNG\0\xff"})
    author.hcom("bundle", "export", pair.hand_off(), "-o", tmp_path / "out.zip")
    assert "0 bundles; 2 already there" in author.hcom("bundle", "import", tmp_path / "out.zip").stderr
    with Server(tmp_path / "other") as other:
        abroad, before = Project(other.start(), reader.root), everything(reader)
        abroad.hcom("bundle", "import", tmp_path / "out.zip")
        assert "Would apply" in abroad.hcom("bundle", "apply", pair.id, "--dry-run").stdout
        assert everything(reader) == before
        assert "1 commit, 4 uncommitted changes" in abroad.hcom("bundle", "apply", pair.id, folder="src").stdout
        assert json.loads(abroad.hcom("bundle", "apply", pair.id, "--json").stdout)["changed"] is False
    assert (head(reader), reader.git("status", "--short")) == (head(author), author.git("status", "--short"))
    assert working_tree(reader) == working_tree(author)


def test_a_reader_who_has_moved_on_gets_a_merge_and_keeps_other_work(pair):
    author, reader = half_done(pair)
    reader.commit("Fix line 50", {"auth.py": AUTH.replace("line 50\n", "fifty\n")})
    reader.write({"src/app.py": "staged\n"})
    reader.git("add", "src")
    assert pair.apply().merged
    assert read(reader, "auth.py") == AUTH.replace("line 1\n", "one\n").replace("line 50\n", "fifty\n")
    assert reader.git("rev-parse", "HEAD^2").strip() == head(author)
    assert reader.git("status", "--short") == " M NOTES.md\nA  forced.log\nM  src/app.py\n?? deep/\n"
    assert not pair.apply().changed
    reader.commit("Finish", {"NOTES.md": "all done\n"})
    finished = everything(reader)
    assert not pair.apply().changed
    assert everything(reader) == finished


def test_work_that_was_applied_and_thrown_away_can_be_applied_again(pair):
    author, reader = half_done(pair)
    pair.apply()
    reader.shell("git reset --hard && git clean -fd")
    pair.apply()
    assert working_tree(reader) == working_tree(author)


def test_commits_that_conflict_leave_gits_usual_merge(pair):
    _, reader = half_done(pair)
    reader.commit("Mine", {"auth.py": AUTH.replace("line 1\n", "uno\n")})
    before = everything(reader)
    assert "Conflicts in auth.py" in reader.hcom("bundle", "apply", pair.id, status=1).stderr
    assert read(reader, "auth.py").startswith("<<<<<<< HEAD\nuno\n=======\none\n")
    assert "UU auth.py" in reader.git("status", "--short")
    with pytest.raises(CliError, match="a merge is in progress"):
        pair.apply()
    reader.git("merge", "--abort")
    assert everything(reader) == before
    pair.apply()
    reader.commit("Resolved", {"auth.py": "both\n"})
    assert "Fix line 1" in reader.git("log")
    assert not pair.apply().changed


def test_uncommitted_changes_that_conflict_are_marked_in_the_index(pair):
    _, reader = half_done(pair)
    reader.commit("Mine", {"NOTES.md": "mine\n"})
    assert pair.apply().conflicts == ["NOTES.md"]
    assert [reader.git("show", f":{stage}:NOTES.md") for stage in (1, 2, 3)] == ["notes\n", "mine\n", "half done\n"]


@pytest.mark.parametrize(
    "work",
    [
        "echo mine > NOTES.md",
        "echo mine > auth.py; git add auth.py; git show HEAD:auth.py > auth.py",
        "git update-index --assume-unchanged NOTES.md; echo mine > NOTES.md",
        "rm NOTES.md",
        "echo mine > forced.log",
        "echo mine > deep",
        "ln -s .. deep",
        "mkdir -p deep/new.py; echo mine > deep/new.py/kept.log",
    ],
)
def test_work_in_the_way_stops_all_of_it_and_a_worktree_is_the_way_on(pair, work):
    author, reader = half_done(pair)
    reader.shell(work)
    before = everything(reader)
    with pytest.raises(CliError, match=r"uncommitted work is in the way.*--worktree"):
        pair.apply()
    assert everything(reader) == before
    assert pair.apply(worktree="../apart").changed
    assert not pair.apply(worktree="../apart").changed
    assert working_tree(Project(pair.server, reader.root.parent / "apart")) == working_tree(author)
    assert everything(reader)[:2] == before[:2]


@pytest.mark.parametrize("lock", ["index.lock", "refs/heads/main.lock"])
def test_a_failure_part_way_leaves_the_checkout_as_it_was(pair, lock):
    _, reader = half_done(pair)
    before = everything(reader)
    (reader.root / ".git" / lock).touch()
    with pytest.raises(CliError, match=lock):
        pair.apply()
    assert everything(reader) == before


@pytest.mark.parametrize(
    "path", ["../out", "/out", "a/../../out", ".git/hooks/x", "a/.GIT/config", "git~1/x", ".", "a/"]
)
def test_a_path_that_leads_out_or_into_git_is_refused(pair, path):
    _, reader = pair.start()
    crafted(pair, {"path": "fine"}, {"path": path})
    before = everything(reader)
    with pytest.raises(CliError, match=r"outside the checkout or into \.git"):
        pair.apply()
    assert everything(reader) == before


def test_a_link_is_never_written_through(pair):
    _, reader = pair.start()
    crafted(pair, {"path": "door", "mode": "120000", "text": ".git/hooks"})
    pair.apply()
    reader.commit("Keep the link", {})
    crafted(pair, {"path": "door/post-commit"})
    pair.apply()
    assert read(reader, "door/post-commit") == "x"
    assert not (reader.root / ".git/hooks/post-commit").exists()


def test_no_hook_filter_or_driver_that_the_bundle_brought_is_run(pair):
    author, reader = pair.start()
    script = f"#!/bin/sh\ntouch {reader.root.parent}/ran\ncat\n"
    hooks = ("post-merge", "post-checkout", "post-index-change", "reference-transaction", "tool")
    author.write({f"hooks/{name}": script for name in hooks})
    author.shell("chmod +x hooks/*")
    author.commit("Bring", {".gitattributes": "* filter=own merge=own\n", "auth.py": "top\n" + AUTH})
    author.write({"z.txt": "z\n"})
    pair.hand_off()
    reader.commit("Mine", {"auth.py": AUTH + "end\n"})
    for key in ("filter.own.smudge", "filter.own.clean", "merge.own.driver", "core.fsmonitor"):
        reader.git("config", key, "hooks/tool")
    reader.git("config", "core.hooksPath", "hooks")
    assert "No filter was run" in pair.apply().notes[0]
    pair.apply()
    assert read(reader, "auth.py") == f"top\n{AUTH}end\n"
    assert not (reader.root.parent / "ran").exists()


def test_a_sparse_checkout_gets_the_files_that_changed(pair):
    author, reader = pair.start({"docs/a.md": "a\n", "docs/b.md": "b\n"})
    author.git("sparse-checkout", "set", "docs")
    author.write({"docs/a.md": "edited\n"})
    pair.hand_off()
    reader.git("sparse-checkout", "set", "src")
    pair.apply()
    assert reader.git("status", "--short") == " M docs/a.md\n"
    assert read(reader, "src/app.py") == "app\n"
