import os

import pytest

from hcom_cli.shared.atomic import atomic_write


def test_the_old_content_stays_until_the_block_ends(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    with atomic_write(path, sync_folder=True) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_kept_mode_is_that_of_the_old_file_if_there_is_one(tmp_path):
    (old := tmp_path / "old").touch()
    old.chmod(0o666)
    for path, mode in ((old, 0o666), (tmp_path / "new", 0o600)):
        with atomic_write(path, keep_mode=True):
            pass
        assert path.stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_nothing_is_written_through_a_link(tmp_path, link):
    (elsewhere := tmp_path / "elsewhere").write_bytes(b"old")
    link(elsewhere, path := tmp_path / "link")
    with atomic_write(path) as file:
        file.write(b"new")
    assert (elsewhere.read_bytes(), path.read_bytes()) == (b"old", b"new")


@pytest.mark.parametrize("name", ["absent/file", "folder"])
def test_an_error_names_the_file_and_not_its_draft(tmp_path, name):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError, match=name) as raised, atomic_write(tmp_path / name):
        pass
    assert ".hcom-" not in str(raised.value)
    assert list(tmp_path.iterdir()) == [tmp_path / "folder"]
