import os

from tests.cli.bundles.project import AUTH

ODD_FILES = {
    "crlf.txt": b"a\r\nb",
    "bom.txt": "é\n".encode("utf-8-sig"),
    "wide.txt": "héllo\r\n".encode("utf-16"),
    "deep/café 1.txt": "déjà vu, à côté\n".encode("cp1252"),
    "empty.txt": b"",
    "run.sh": b"echo \x1b[31m\n",
}


def test_restore_writes_each_as_it_was_and_names_the_rest(project, tmp_path):
    project.write(ODD_FILES | {"key.py": "password = 'swordfish'\n", "logo.png": b"\x89PNG\0\0"})
    (project.root / "run.sh").chmod(0o755)
    bundle = project.create("--changed")
    result = project.hcom("bundle", "restore", bundle, "--to", tmp_path / "out")
    assert {name: (tmp_path / "out" / name).read_bytes() for name in ODD_FILES} == ODD_FILES
    assert os.access(tmp_path / "out" / "run.sh", os.X_OK)
    assert "key.py has [masked]" in result.stderr and "logo.png was not saved: not text" in result.stderr
    assert "Restored 0 files" in project.hcom("bundle", "restore", bundle, "--to", tmp_path / "out").stdout
    project.machine.shell(f"hcom bundle file {bundle} wide.txt | cmp - wide.txt")
    assert "    déjà vu, à côté\n" in project.cat(bundle, "--contents")
    project.hcom("bundle", "restore", bundle, "--to", ".", "--force")
    assert "swordfish" in (project.root / "key.py").read_text()


def test_a_different_file_is_overwritten_only_with_force(project):
    bundle = project.create("--files", "NOTES.md,auth.py")
    (project.root / "NOTES.md").unlink()
    project.write({"auth.py": "mine"})
    assert "already at auth.py" in project.hcom("bundle", "restore", bundle, "--to", ".", status=1).stderr
    assert not (project.root / "NOTES.md").exists() and (project.root / "auth.py").read_text() == "mine"
    project.hcom("bundle", "restore", bundle, "--to", ".", "--force")
    assert (project.root / "auth.py").read_text() == AUTH


def test_nothing_is_written_outside_the_folder(server, tmp_path):
    target, outside = tmp_path / "target", tmp_path / "outside"
    target.mkdir()
    outside.mkdir()
    (outside / "kept").write_text("kept")
    (target / "folder-link").symlink_to(outside)
    (target / "file-link").symlink_to(outside / "kept")
    (target / "dangling").symlink_to(outside / "new")
    (target / "hard-link").hardlink_to(outside / "kept")
    escapes = [
        "../outside/a",
        str(outside / "b"),
        "folder-link/c",
        "file-link",
        "dangling",
        ".git/hooks/pre-commit",
        ".",
    ]
    snapshots = [{"path": path, "text": "x"} for path in [*escapes, "hard-link", "fine"]]
    bundle = server.client().post("bundles/", {"title": "T", "description": "D", "snapshots": snapshots})["bundle_id"]
    result = server.hcom("bundle", "restore", bundle, "--to", target, "--force", status=1)
    assert ", ".join(escapes) in result.stderr
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"kept": "kept"}
    assert (target / "fine").exists() and not (target / ".git").exists()


def test_diff_leads_from_the_saved_copy_to_the_working_tree_or_to_another_bundle(project):
    old = project.create("--files", "auth.py,NOTES.md,src/app.py")
    project.write({"auth.py": AUTH.replace("line 9\n", "nine\n"), "new.py": "new\n"})
    (project.root / "NOTES.md").unlink()
    new = project.create("--changed")
    between = project.hcom("bundle", "diff", old, new).stdout
    assert "--- /dev/null\n+++ b/new.py\n" in between and "# src/app.py is only in the first bundle\n" in between
    patch = project.hcom("bundle", "diff", old).stdout
    for text in (between, patch):
        assert "-line 9\n+nine\n" in text and "--- a/NOTES.md\n+++ /dev/null\n" in text
    project.git("apply", "--reverse", input=patch)
    assert project.git("diff") == ""


def test_restore_tells_a_deleted_file_from_one_that_was_never_there(server, project):
    (project.root / "NOTES.md").unlink()
    told = project.hcom("bundle", "restore", project.create("--changed", "--files", "typo.md"), "--to", "out").stderr
    assert "NOTES.md was not saved: its author deleted it." in told
    assert "typo.md was not saved: not found." in told


def test_a_file_that_the_first_bundle_left_out_is_not_passed_off_as_new(project):
    diff = project.hcom("bundle", "diff", project.create(), project.create("--files", "auth.py")).stdout
    assert diff.startswith("# auth.py is only in the second bundle\n--- /dev/null\n")


def test_force_never_puts_a_mask_over_a_real_password(project):
    project.write({"conf.py": "password = 'swordfish'\n\nport = 1\n"})
    bundle = project.create("--changed")
    project.write({"conf.py": "password = 'marlin77'\n\nport = 2\n"})
    told = project.hcom("bundle", "restore", bundle, "--to", ".", "--force").stderr
    assert (project.root / "conf.py").read_text() == "password = 'marlin77'\n\nport = 1\n"
    assert "conf.py:1 keeps your value" in told


def test_a_diff_with_a_masked_value_is_not_given_to_git_apply(project):
    project.write({"auth.py": AUTH + "password = 'swordfish'\n", "NOTES.md": "We write [masked] there.\n"})
    bundle = project.create("--changed")
    refused = project.hcom("bundle", "file", bundle, "auth.py", "--diff", status=1)
    assert refused.stdout == "" and "masked value, at auth.py:51" in refused.stderr
    assert "+We write [masked]" in project.hcom("bundle", "file", bundle, "NOTES.md", "--diff").stdout
