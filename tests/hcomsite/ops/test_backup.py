import gzip
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.support.history import check_round_trip, contents, fill
from tests.support.live import Server


@pytest.fixture
def target(tmp_path):
    with Server(tmp_path / "target") as unused:
        yield unused


@pytest.fixture(scope="module")
def backup(tmp_path_factory, migrated):
    with Server(tmp_path_factory.mktemp("source"), template=migrated) as source:
        fill(source.start())
        source.manage("backup", "hcom.jsonl.gz")
    return source.cwd / "hcom.jsonl.gz"


def test_a_restored_store_has_every_row_and_goes_on_from_there(server, target):
    check_round_trip(server, target)


def test_a_backup_is_private_and_holds_no_credential(server):
    server.manage("backup", "hcom.jsonl.gz")
    [file] = server.cwd.iterdir()

    assert file.stat().st_mode & 0o777 == 0o600
    assert server.token.encode() not in gzip.decompress(file.read_bytes())
    assert b"django_session" not in gzip.decompress(file.read_bytes())


def test_a_backup_made_during_writes_is_of_one_moment(server, target):
    def write():
        while not ending.is_set():
            luna.send("Hello", ["@nova"], thread="busy")

    luna, _, ending = server.agent("luna"), server.agent("nova"), Event()
    luna.send("Hello", ["@nova"], thread="busy")
    with ThreadPoolExecutor() as threads:
        writing = threads.submit(write)
        try:
            server.manage("backup", target.cwd / "hcom.jsonl.gz")
        finally:
            ending.set()
        writing.result()
    target.manage("restore", "hcom.jsonl.gz")

    rows = contents(target)
    counts = {sum(model == f"messaging.{name}" for model, _ in rows) for name in ("message", "delivery")}
    assert counts == {rows["messaging.thread", 1]["message_count"]}


def edited(old, new):
    return lambda data: gzip.compress(gzip.decompress(data).replace(old, new))


DAMAGE = {
    "cut short": (lambda data: data[:-100], "damaged or incomplete"),
    "a flipped bit": (lambda data: data[:-6] + bytes([data[-6] ^ 1]) + data[-5:], "damaged or incomplete"),
    "an edited row": (edited(b"Yours", b"Mine"), "damaged or incomplete"),
    "a later format": (edited(b'"version":1', b'"version":2'), "newer release"),
    "unpacked": (gzip.decompress, "is not a backup"),
    "empty": (lambda data: b"", "is not a backup"),
}


def test_a_damaged_file_is_refused_and_the_store_stays_empty(backup, target):
    for name, (damage, cause) in DAMAGE.items():
        (target.cwd / "damaged").write_bytes(damage(backup.read_bytes()))
        assert cause in target.manage("restore", "damaged", status=1).stderr, name
    assert "2 bundles" in target.manage("restore", backup).stdout


def test_a_store_is_restored_into_only_while_it_is_idle_and_holds_nobodys_data(backup, server):
    assert "hcom-server stop" in server.manage("restore", backup, status=1).stderr
    server.stop()
    server.manage("restore", backup)
    assert "holds data" in server.manage("restore", backup, status=1).stderr


def test_an_older_releases_store_is_backed_up_and_brought_up_to_date(tmp_path, migrated, target):
    with Server(tmp_path / "old", template=migrated) as old:
        old.manage("migrate", "admin", "0001")
        old.manage("backup", target.cwd / "old.jsonl.gz")
    assert "no server id, so sessions that are running" in target.manage("restore", "old.jsonl.gz").stdout
    target.manage("migrate", "--check")


def test_a_backup_replaces_only_another_backup(server):
    (server.cwd / "notes.txt").write_text("Mine")

    assert "left alone" in server.manage("backup", "notes.txt", status=1).stderr
    assert (server.cwd / "notes.txt").read_text() == "Mine"
    for _ in range(2):
        server.manage("backup", "hcom.jsonl.gz")


def test_backing_up_a_store_that_no_server_has_used_is_refused(target):
    assert "No server has used" in target.manage("backup", "hcom.jsonl.gz", status=1).stderr
