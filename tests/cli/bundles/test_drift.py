import shutil

from tests.cli.bundles.project import AUTH, Project, line_of


def test_a_feature_that_was_missing_and_has_since_been_committed(project):
    bundle = project.create("--files", "auth.py,NOTES.md,src/app.py,expiry.py")
    (project.root / "NOTES.md").unlink()
    project.commit("Add the expiry check", {"auth.py": AUTH.replace("line 7\n", "a\nb\n"), "expiry.py": "new\n"})
    text = project.cat(bundle)
    assert "Drift: you are 1 commit ahead. Files: 1 changed, 1 new, 1 not found, 1 unchanged." in text
    assert " Add the expiry check\n" in text
    assert line_of(text, "auth.py").endswith(") changed (+2 -1 lines)")
    assert line_of(text, "NOTES.md").endswith(") (not found)")
    assert line_of(text, "src/app.py").endswith(") unchanged")
    assert line_of(text, "expiry.py") == "expiry.py (not found) exists here now"
    assert ") changed (+2 -1 lines)" in project.cat(bundle, "--budget", 300)


def test_another_subfolder_worktree_or_clone_finds_the_same_files(project):
    old_clone = project.clone("old")
    project.commit("Second", {})
    bundle = project.create("--files", "app.py", folder="src")
    project.git("worktree", "add", "-b", "side", "../tree", "HEAD~1")
    tree = Project(project.machine, project.root.parent / "tree")
    tree.commit("Aside", {})
    assert "you are 1 commit ahead and 1 commit behind. Files: 1 unchanged." in tree.cat(bundle)
    assert "you are 1 commit behind; your clone lacks its commit. Files: 1 unchanged." in old_clone.cat(bundle)


def test_a_shallow_clone_is_known_by_its_remote(project):
    bundle = project.clone("author").create("--files", "auth.py")
    project.commit("Later", {})
    assert "Drift: your clone lacks its commit. Files: 1 unchanged." in project.clone("ci", "--depth=1").cat(bundle)


def test_line_endings_alone_are_no_change(project):
    project.write({"wide.txt": "a\nb\n".encode("utf-16")})
    bundle = project.create("--files", "auth.py,wide.txt")
    project.write({"auth.py": AUTH.replace("\n", "\r\n"), "wide.txt": "a\r\nb\r\n".encode("utf-16")})
    assert "Files: 2 unchanged." in project.cat(bundle)
    assert project.hcom("bundle", "diff", bundle).stdout == ""


def test_a_file_of_the_same_name_elsewhere_is_never_passed_off(server, project):
    bundle = project.create("--files", "auth.py")
    (server.home / "auth.py").write_text("other\n")
    stranger = Project.new(server, server.root / "stranger", {"auth.py": "other\n"})
    for place in (stranger, Project(server, server.home)):
        text = place.cat(bundle)
        assert "Drift: cannot compare" in text
        assert line_of(text, "auth.py").startswith("auth.py (50 lines, 391 B, ") and "changed" not in text
        assert "Cannot compare" in place.hcom("bundle", "diff", bundle, status=1).stderr


def test_without_git_a_bundle_is_compared_in_its_own_folder_only(server):
    folder = Project(server, server.cwd)
    (server.root / ".git").mkdir()  # Some sandboxes leave an empty one about.
    folder.write({"a.txt": "one\n", "below/a.txt": "one\n"})
    bundle = folder.create("--files", "a.txt")
    folder.write({"a.txt": "one\ntwo\n"})
    assert line_of(folder.cat(bundle), "a.txt").endswith("changed (+1 -0 lines)")
    assert "cannot compare" in folder.cat(bundle, folder="below")


def test_a_masked_line_is_no_change_and_diff_does_not_show_it(project):
    project.write({"settings.py": "PASSWORD = 'swordfish'\nDEBUG = 1\n"})
    bundle = project.create("--files", "settings.py")
    assert "Files: 1 unchanged." in project.cat(bundle)
    project.write({"settings.py": "PASSWORD = 'swordfish'\nDEBUG = 0\n"})
    assert "changed (+1 -1 lines)" in project.cat(bundle)
    assert project.hcom("bundle", "diff", bundle).stdout.endswith(" PASSWORD = '[masked]'\n-DEBUG = 1\n+DEBUG = 0\n")


def test_a_bundles_paths_never_lead_the_reader_outside_its_checkout(server, project):
    (server.home / "private.txt").write_text("private words\n")
    (project.root / "link").symlink_to(server.home)
    paths = ["../home/private.txt", str(server.home / "private.txt"), "link/private.txt", ".git/config"]
    body = {"title": "T", "description": "D", "snapshots": [{"path": path, "text": "x"} for path in paths]}
    bundle = server.client().post("bundles/", body | {"checkout": {"commit": project.git("rev-parse", "HEAD").strip()}})
    assert "Files: 4 not compared." in project.cat(bundle["bundle_id"])
    assert project.hcom("bundle", "diff", bundle["bundle_id"]).stdout.count("lies outside your checkout") == 4


def test_a_broken_checkout_does_not_hide_the_bundle(project):
    bundle = project.create("--files", "auth.py")
    shutil.rmtree(project.root / ".git" / "objects")
    result = project.hcom("bundle", "cat", bundle)
    assert "Title: Work" in result.stdout and "cannot compare" in result.stderr


def test_a_file_named_by_its_absolute_path_does_not_lead_the_reader_into_the_authors_checkout(project):
    bundle = project.create("--files", project.root / "auth.py")
    text = project.clone("reader").cat(bundle)
    assert line_of(text, "auth.py").endswith("unchanged")
    assert str(project.root) not in text


def test_cat_in_a_partial_clone_fetches_nothing(project, tmp_path):
    project.git("config", "uploadpack.allowFilter", "true")
    reader = project.clone("reader", "--filter=blob:none")
    project.commit("Later", {"auth.py": "later\n"})
    text = reader.cat(project.create("--files", "auth.py"), env={"GIT_TRACE": str(tmp_path / "trace")})
    assert "1 commit behind; your clone lacks its commit" in text
    assert " fetch " not in (tmp_path / "trace").read_text()


def test_the_users_log_encoding_and_order_file_change_nothing(project):
    project.git("config", "diff.orderFile", "missing")
    project.write({"NOTES.md": "more\n"})
    bundle = project.create("--changed")
    project.git("-c", "diff.orderFile=/dev/null", "commit", "--all", "-m", "Déjà vu")
    project.git("config", "i18n.logOutputEncoding", "latin1")
    text = project.cat(bundle)
    assert "Déjà vu" in text and "+more" in text
