import json
import os
import pty
import termios

from tests.bundles.making import GITHUB_TOKEN, exchange
from tests.cli.bundles.project import AUTH, Project, line_of


def files_of(project, *flags, **options):
    bundle = project.create(*flags, **options)
    return {file["path"]: file for file in project.machine.client().get(f"bundles/{bundle}/expand/")["files"]}


def test_folders_and_globs_leave_out_ignored_files_and_links(server, project):
    project.write({"src/deep/b.py": "b", "src/debug.log": "x", "build/c.py": "c"})
    (server.home / "private.py").write_text("private")
    (project.root / "src" / "link.py").symlink_to(server.home / "private.py")
    assert list(files_of(project, "--files", "src")) == ["src/app.py", "src/deep/b.py"]
    assert list(files_of(project, "--files", "**/*.py")) == ["auth.py", "src/app.py", "src/deep/b.py"]
    assert list(files_of(project, "--files", "../*.md,.", folder="src/deep/..")) == [
        "NOTES.md",
        "src/app.py",
        "src/deep/b.py",
    ]
    assert list(files_of(project, "--changed")) == ["src/deep/b.py"]
    assert files_of(project, "--files", "build/")["build/c.py"]["omitted"] == "ignored"


def test_a_name_that_exists_is_taken_as_it_stands(project):
    names = ["app/[id]/page.tsx", "a,b.txt", "odd:12", ":(top)x", 'naïve "quoted" file', "-dash"]
    project.commit("Add odd names", dict.fromkeys(names, "old\n"))
    project.write(dict.fromkeys(names, "new\n"))
    files = files_of(project, *(word for name in names for word in ("--files", name)))
    assert list(files) == names
    assert all(file["diff"].endswith("-old\n+new\n") for file in files.values())


def test_lines_are_shown_and_a_backwards_range_is_refused(project):
    text = project.cat(project.create("--files", "auth.py:10-11,auth.py:50-60"))
    assert "--- auth.py:10-11 ---\n    line 10\n    line 11\n\n--- auth.py:50-50 ---\n    line 50\n" in text
    refused = project.hcom("bundle", "create", "T", "--description", "D", "--files", "auth.py:40-10", status=1)
    assert "auth.py:40-10" in refused.stderr


def test_changed_takes_staged_unstaged_new_and_deleted_files_whatever_git_is_set_to(project):
    for setting, value in (("diff.noprefix", "true"), ("color.ui", "always"), ("diff.external", "false")):
        project.git("config", setting, value)
    project.write({"auth.py": AUTH + "staged\n"})
    project.git("add", "auth.py")
    project.write({"auth.py": AUTH + "staged\nunstaged\n", "new.py": "new\n"})
    (project.root / "NOTES.md").unlink()
    files = files_of(project, "--changed", folder="src")
    assert {path: file["git_status"] for path, file in files.items()} == {
        "NOTES.md": "deleted",
        "auth.py": "modified",
        "new.py": "untracked",
    }
    assert files["auth.py"]["diff"].endswith("+staged\n+unstaged\n") and "-notes" in files["NOTES.md"]["diff"]


def test_changed_takes_the_work_inside_a_submodule_with_a_diff_that_applies(server, project):
    library = Project.new(server, project.root.parent / "library", {"naïve.py": "old\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor/library")
    project.commit("Add the library", {})
    project.write({"vendor/library/naïve.py": "new\n", "vendor/library/more.py": "more\n"})
    files = files_of(project, "--changed")
    assert list(files) == ["vendor/library/naïve.py", "vendor/library/more.py"]
    diff = files["vendor/library/naïve.py"]["diff"]
    assert "+++ b/vendor/library/naïve.py\n" in diff
    project.git("apply", "--reverse", input=diff)
    assert (project.root / "vendor/library/naïve.py").read_text() == "old\n"


def test_contents_has_the_whole_of_a_file_that_was_named_by_its_lines(project):
    bundle = project.create("--files", "auth.py:10-11")
    assert "line 50" not in project.cat(bundle)
    assert "line 50" in project.cat(bundle, "--contents")


def test_a_repository_with_no_commit_yet_works(server):
    fresh = Project(server, server.cwd)
    fresh.git("init")
    fresh.write({"a.py": "a\n"})
    fresh.git("add", "a.py")
    assert "Files: 1 unchanged." in fresh.cat(fresh.create("--changed"))


def test_neither_an_env_file_nor_a_key_in_a_transcript_is_stored_and_the_author_is_told(server, project):
    project.write({".env": "WORD=env-file-value\n", "debug.log": "ignored-file-value\n"})
    (project.root / "innocent.txt").symlink_to(".env")
    luna = server.agent("luna")
    luna.post("agents/luna/transcript/", {"entries": exchange(1, output=GITHUB_TOKEN)})
    flags = ["--files", "innocent.txt,debug.log", "--transcript", "1:detailed", "--name", "luna"]
    result = project.hcom("bundle", "create", "T", "--description", "D", *flags)
    assert result.stderr.splitlines() == [
        "Warning: .env goes in as metadata only: a key or .env file.",
        "Warning: debug.log goes in as metadata only: git ignores it.",
        "Warning: Credentials are masked in the transcript, in 1.",
    ]
    stored = project.cat(result.stdout.strip(), "--contents").encode()
    stored += b"".join(path.read_bytes() for path in server.state.rglob("*") if path.is_file())
    assert [text for text in ("env-file-value", "ignored-file-value", GITHUB_TOKEN) if text.encode() in stored] == []


def test_a_terminal_gets_a_progress_bar_unless_the_server_has_the_content(server, project):
    project.write({"big.txt": "some text\n" * 150_000})

    def terminal_output():
        screen, line = pty.openpty()
        termios.tcsetwinsize(line, (24, 80))
        with server.spawn("bundle", "create", "T", "--description", "D", "--changed", "--json", stderr=line) as process:
            assert json.load(process.stdout)["bundle_id"]
        os.write(line, b"end")
        shown = os.read(screen, 65536)
        os.close(screen), os.close(line)
        return shown

    assert b"Uploading" in terminal_output()
    assert terminal_output() == b"end"


def test_a_folder_is_taken_up_to_a_thousand_files(project):
    project.write({f"many/{number}": "x" for number in range(1000)})
    assert len(files_of(project, "--files", "many")) == 1000
    project.write({"many/more": "x"})
    for flags in (["--files", "many"], ["--files", "many/*"], ["--files", "many/*0,many/*[!0]"], ["--changed"]):
        assert "1,000 files" in project.hcom("bundle", "create", "T", "--description", "D", *flags, status=1).stderr


def test_a_range_is_kept_when_a_folder_holds_its_file_too(project):
    assert line_of(project.cat(project.create("--files", ".,auth.py:10-40")), "auth.py").startswith("auth.py:10-40 (")


def test_a_file_outside_a_sparse_checkout_is_not_called_missing(project):
    bundle = project.create("--files", "src/app.py")
    project.git("sparse-checkout", "set", "docs")
    assert line_of(project.cat(bundle), "src/app.py").endswith("not compared: outside your sparse checkout")
    assert "author's sparse checkout" in line_of(project.cat(project.create("--files", "src/app.py")), "src/app.py")


def test_a_tracked_folder_that_became_a_link_brings_nothing_from_elsewhere(project, tmp_path):
    (project.root / "src").rename(tmp_path / "elsewhere")
    (project.root / "src").symlink_to(tmp_path / "elsewhere")
    assert "app.py" not in project.cat(project.create("--files", "."))
