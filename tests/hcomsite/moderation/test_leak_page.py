"""On a real server, whose files can be read."""

import gzip
import re
import sqlite3
from contextlib import closing

import pytest
import requests

from tests.support.live import POSTGRES_URL

LEAK = "walrustusk4471"
# The search index keeps a word without the beginning that it shares with the word before.
TRACE = b"rustusk"


@pytest.fixture
def moderator(server):
    with requests.Session() as session:
        session.trust_env = False
        session.get(server.client().post("login-links/")["url"])
        yield session


def remove(server, moderator):
    address = f"{server.url}/admin/leaks/"
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', moderator.get(address).text)[0]
    return moderator.post(address, {"csrfmiddlewaretoken": token, "text": LEAK, "reason": "It leaked"}).text


def files_with_the_leak(server):
    return [file.name for file in server.root.rglob("*") if file.is_file() and TRACE in file.read_bytes()]


def test_afterwards_no_file_of_the_server_and_no_new_backup_holds_the_text(server, moderator, tmp_path):
    luna = server.agent("luna")
    for number in range(40):
        luna.post("messages/", {"to": ["@bigboss"], "text": f"{'word ' * number * number}{LEAK}"})
    call = {"exchange": "1", "key": "c", "kind": "tool", "tool": "Bash", "command": f"echo {LEAK}", "output": LEAK}
    luna.post("agents/luna/transcript/", {"entries": [call, {**call, "key": "p", "kind": "prompt", "text": LEAK}]})
    snapshots = [{"path": "a.txt", "text": f"{'line ' * 9000}{LEAK}\n"}]
    refs = {"transcript": ["1:detailed"]}
    luna.post("bundles/", {"title": LEAK, "description": LEAK, "refs": refs, "snapshots": snapshots})
    assert POSTGRES_URL or files_with_the_leak(server)
    page = remove(server, moderator)
    assert "redacted 47 records" in page and "may still hold" not in page
    assert files_with_the_leak(server) == []
    server.manage("backup", tmp_path / "backup.gz")
    backup = gzip.decompress((tmp_path / "backup.gz").read_bytes())
    assert b"redacted by a moderator" in backup and TRACE not in backup
    assert not luna.get("search/", q=LEAK)["results"] and luna.get("search/", q="word")["results"]


@pytest.mark.skipif(bool(POSTGRES_URL), reason="Only SQLite's files are rewritten")
def test_the_moderator_is_told_when_a_reader_keeps_old_pages_alive_and_can_finish_later(server, moderator):
    server.agent("luna").post("messages/", {"to": ["@bigboss"], "text": LEAK})
    with closing(sqlite3.connect(server.state / "store.sqlite3")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM messaging_message").fetchone()
        assert "may still hold the text" in remove(server, moderator)
    assert files_with_the_leak(server)
    assert "may still hold" not in remove(server, moderator)
    assert files_with_the_leak(server) == []
