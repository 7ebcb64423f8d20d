"""What the release stored: its database, its backup and its export."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from hcom_cli.client import Client
from tests.support.history import contents
from tests.support.live import ROOT, Machine, Server, eventually

PASSWORD = "-".join(["made", "up", "for", "tests"])
ADD_ACCOUNT = f"from django.contrib.auth.models import User; User.objects.create_user('ada', password={PASSWORD!r})"
LISTS = ("events/", "messages/", "inbox/", "requests/", "threads/", "subscriptions/", "agents/luna/transcript/")
# Where a bundle's author had got to. A handoff now finds that from the exchanges that its chain holds.
RETIRED_COLUMNS = ("/last_position", "/last_step_count")


def hits(client, word):
    """Each must lead to the same page. Its link may now also say what to mark there, or where to scroll to."""
    results = client.get("search/", q=word)["results"]
    return [hit | {"page": urlsplit(hit["page"]).path} for hit in results]


def answers(server, bundle_id):
    nova = server.client("nova")
    found = {path: nova.get(path)["results"] for path in (*LISTS, "bundles/")}
    found |= {word: hits(nova, word) for word in ("needle", "heron", "walrus")}
    assert [name for name, results in found.items() if not results] == []
    return found | {
        "chain": nova.get(f"bundles/{bundle_id}/chain/"),
        "expansion": nova.get(f"bundles/{bundle_id}/expand/"),
    }


def losses(old, new, path=""):
    """Where `new` lacks or changes what `old` has. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [loss for key in old for loss in losses(old[key], new.get(key, "(missing)"), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [loss for place, item in enumerate(old) for loss in losses(item, new[place], f"{path}/{place}")]
    return [] if old == new else [(path, old, new)]


def saved_file(server, bundle_id):
    return server.client().request("GET", f"bundles/{bundle_id}/file/", query={"path": "a.py"}).content


@pytest.fixture(scope="module")
def old(tmp_path_factory, released, old_server, postgres):
    """A stopped server of the release, and what it said of its store."""
    with old_server(tmp_path_factory.mktemp("old"), postgres=postgres) as server:
        server.start().manage("shell", "--command", ADD_ACCOUNT)
        script = [released / "bin/python", Path(__file__).with_name("fill_store.py"), server.url, server.login_link]
        made = json.loads(server.run(script).stdout)
        head = made["chain"][-1]
        server.hcom("bundle", "export", head, "-o", "export.zip")
        said = {"answers": answers(server, head), "file": saved_file(server, head)}
        server.stop()
        server.manage("backup", "backup.jsonl.gz")
        rows = contents(server)
        assert sum(model == "hcomsite.moderationentry" for model, _ in rows) == 2
        yield SimpleNamespace(server=server, head=head, rows=rows, **made, **said)


def check_whole(old, server):
    """`server` is today's, and running."""
    assert [loss for loss in losses(old.rows, contents(server)) if not loss[0].endswith(RETIRED_COLUMNS)] == []
    assert losses(old.answers, answers(server, old.head)) == []
    assert saved_file(server, old.head) == old.file
    assert "no issues" in server.manage("check", "--database", "default").stdout

    luna, nova = server.client("luna"), server.client("nova")
    nova.send("Closed by a penguin", reply_to=old.open_request)
    assert old.open_request not in [request["event_id"] for request in nova.get("requests/")["results"]]
    assert len(luna.get("search/", q="penguin")["results"]) == 1
    Client(server.url, old.bot_token).send("Built", ["@luna"])
    assert [mail["text"] for mail in luna.inbox()] == ["Yes", "Closed by a penguin", "Built"]
    server.agent("newcomer")
    eventually(lambda: "newcomer" in nova.inbox()[-1]["text"])
    assert "muted" in server.hcom("send", "@luna", "--name", "kira", "--", "Hi", status=1).stderr

    cookies = server.http("GET", "/login/").cookies
    form = {"username": "ada", "password": PASSWORD, "csrfmiddlewaretoken": cookies["hcom_csrf"]}
    cookies = server.http("POST", "/login/", data=form, cookies=cookies, allow_redirects=False).cookies
    assert "Second" in server.http("GET", f"/bundles/{old.head}/", cookies=cookies).text


def test_its_store_opens_whole(old, postgres, tmp_path):
    with Server(tmp_path, postgres=postgres, template=old.server) as server:
        check_whole(old, server.start())


def test_its_backup_is_restored_whole(old, postgres, tmp_path):
    with Server(tmp_path, postgres=postgres) as server:
        server.manage("restore", old.server.cwd / "backup.jsonl.gz")
        check_whole(old, server.start())


def test_its_export_is_imported_whole(old, postgres, tmp_path):
    with Server(tmp_path, postgres=postgres) as server:
        server.start().hcom("bundle", "import", old.server.cwd / "export.zip")
        assert saved_file(server, old.head) == old.file
        shown = server.hcom("bundle", "cat", old.head, "--chain").stdout
        for text in (*old.chain, "Start", "Ünïcode 🎉", "Fix the heron", "make walrus", "+é", "a.py"):
            assert text in shown


def test_its_migrations_are_unchanged(released):
    [packages] = released.glob("lib/*/site-packages")
    files = [path for app in ("hcomsite", "bundles", "messaging") for path in packages.glob(f"{app}/migrations/0*.py")]
    assert len(files) == 4
    assert [path for path in files if path.read_bytes() != (ROOT / path.relative_to(packages)).read_bytes()] == []


@pytest.mark.parametrize("vendor", ["sqlite", "postgresql"])
def test_its_search_migration_runs_the_same_sql(released, vendor, tmp_path):
    script = f"""
from hcomsite.search.index import *
print(list(creation_sql({vendor!r}, [MESSAGES, BUNDLES, PROMPTS, STEPS])))
"""
    then, now = (Machine(tmp_path).run([python, "-c", script]) for python in (released / "bin/python", sys.executable))
    assert then.stdout == now.stdout
