import shutil
import stat

import pytest

from hcomsite import environment
from tests.support.live import Server


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def unused(tmp_path):
    with Server(tmp_path, postgres=False) as server:
        yield server


def test_help_leaves_a_shared_folder_alone_and_serve_refuses_it(unused):
    unused.state.mkdir()
    unused.state.chmod(0o775)
    (unused.state / "notes.txt").touch()
    (unused.state / "notes.txt").chmod(0o664)

    assert "changepassword" in unused.manage("help").stdout
    assert "--port" in unused.manage("serve", "--help").stdout
    for command in (["serve", "--port", "0"], ["migrate"]):
        assert "is shared: it holds 'notes.txt'" in unused.manage(*command, status=1).stderr
    assert (mode_of(unused.state), [path.name for path in unused.state.iterdir()]) == (0o775, ["notes.txt"])


def test_help_makes_no_folder(unused):
    unused.manage("help", "backup")
    assert not unused.state.exists()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HCOM_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("mode", [0o700, 0o755, 0o775])
def test_a_fresh_folder_is_made_private_even_if_the_client_has_used_it(folder, mode):
    folder.chmod(mode)
    (folder / "locks").mkdir(mode=0o700)
    assert environment.secret_key() == environment.secret_key() == (folder / "secret-key").read_text()
    assert mode_of(folder) == 0o700


@pytest.mark.parametrize("mode", [0o777, 0o1777, 0o1770])
def test_an_empty_folder_that_is_for_everyone_is_refused(folder, mode):
    folder.chmod(mode)
    with pytest.raises(environment.ImproperlyConfigured, match="other users can write"):
        environment.prepare_state_dir()
    assert (mode_of(folder), list(folder.iterdir())) == (mode, [])


def test_another_users_open_folder_is_refused(folder, monkeypatch):
    folder.chmod(0o755)
    monkeypatch.setattr("os.geteuid", lambda: folder.stat().st_uid + 1)
    with pytest.raises(environment.ImproperlyConfigured, match="another user"):
        environment.prepare_state_dir()


def test_a_state_folder_that_was_copied_without_its_modes_keeps_its_key(folder, migrated):
    shutil.copytree(migrated.state, folder, dirs_exist_ok=True)
    for path in [folder, *folder.iterdir()]:
        path.chmod(0o755)
    assert environment.secret_key() == (migrated.state / "secret-key").read_text()
    assert mode_of(folder) == 0o700
