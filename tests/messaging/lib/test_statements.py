import importlib
import pkgutil
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import transaction
from django.db.models import QuerySet

from messaging.lib.statements import Prepared, insert, update
from messaging.models import Agent, Fingerprint, IdempotencyRecord, Thread, Token
from messaging.services.credentials import digest_of

THEN = datetime(2020, 1, 2, 3, 4, 5, 6, UTC)

# For each prepared statement, arguments with which it finds or changes a row of `store`, then any others.
CASES = {
    "_addressees": lambda s: [(0, s.reply), (s.reply, s.reply)],
    "_agent_named": lambda s: [(s.device, "luna"), (s.device, "nobody")],
    "_count_in_thread": lambda s: [(s.thread, s.request, THEN), (0, s.request, THEN)],
    "_counting": lambda s: [([s.luna, s.nova, 0],), ([],)],
    "_counts": lambda s: [(s.nova,), (s.luna,), (0,)],
    "_deliveries_of": lambda s: [([s.request, s.reply, 0],), ([],)],
    "_events": lambda s: [([s.request, s.reply, 0],), ([s.reply],), ([],)],
    "_furthest_unread": lambda s: [(s.nova, [s.request, s.reply]), (s.nova, [])],
    "_last_event": lambda s: [()],
    "_live_agent": lambda s: [(s.luna,), (None,)],
    "_live_agents_named": lambda s: [("luna",), ("kira",)],
    "_live_members": lambda s: [(s.thread,), (0,)],
    "_live_with_name_part": lambda s: [("un",), ("",), ("%",)],
    "_existing_members": lambda s: [(s.thread, [s.luna, s.nova, 0]), (s.thread, [])],
    "_oldest_allowed_send": lambda s: [("luna", s.device), ("luna", None)],
    "_parent": lambda s: [(s.request,), (0,)],
    "_record": lambda s: [("key",), ("other",)],
    "_set_count": lambda s: [(s.nova, 3, s.request), (0, 3, s.request)],
    "_subscriptions_stamp": lambda s: [()],
    "_text_fingerprints": lambda s: [(s.luna,), (0,)],
    "_thread": lambda s: [("review",), ("other",)],
    "_traits": lambda s: [(0, s.reply), (s.reply, s.reply)],
    "_unread_by_many": lambda s: [([s.luna, s.nova, 0], 0, [False]), ([s.luna, s.nova], s.request, [False, True])],
    "_unread_by_one": lambda s: [(s.nova, 0, [False]), (s.nova, s.request, [False, True])],
    "valid_token": lambda s: [(s.digest,), ("wrong",)],
}


def every_statement():
    found = {}
    for app in ("messaging", "bundles", "hcomsite"):
        for module in pkgutil.walk_packages(importlib.import_module(app).__path__, f"{app}."):
            if module.name != "hcomsite.asgi":
                values = vars(importlib.import_module(module.name)).values()
                found |= {value: value.build.__name__ for value in values if isinstance(value, Prepared)}
    return found


@pytest.fixture
def store(luna, nova, kira):
    kira.stop()
    nova.post("subscriptions/", {"filters": {"type": ["life"]}})
    request = luna.send("@nova @bigboss", intent="request", thread="review")["event_id"]
    reply = nova.send("@luna", reply_to=request)["event_id"]
    Agent.objects.filter(name="luna").update(hops=2, chain=request)
    IdempotencyRecord.objects.create(key="key", fingerprint="print", answer={"é": [1, None]})
    Fingerprint.objects.create(form=Fingerprint.Form.EXACT, digest="digest", length=9)
    return SimpleNamespace(
        **dict(Agent.objects.values_list("name", "id")),
        device=luna.device_id,
        digest=digest_of(luna.token),
        thread=Thread.objects.get().pk,
        request=request,
        reply=reply,
    )


def outcome(write):
    """How many rows it changes, and the store after it. The change is undone."""
    with transaction.atomic():
        result = write(), [list(model._base_manager.order_by("pk").values()) for model in apps.get_models()]
        transaction.set_rollback(True)
    return result


def same_as_the_orm(statement, *arguments):
    """Returns the rows, or how many were changed."""
    plain = statement.build(*arguments)
    if isinstance(plain, QuerySet):
        rows = [tuple(row) for row in statement.rows(*arguments)]
        assert rows == list(plain) if plain.ordered else sorted(rows, key=repr) == sorted(plain, key=repr), arguments
        return rows
    changed, after = outcome(lambda: statement.run(*arguments))
    assert (changed, after) == outcome(lambda: plain.get_compiler("default").execute_sql("row count")), arguments
    return changed


def test_every_statement_has_a_case():
    assert sorted(every_statement().values()) == sorted(CASES)


@pytest.mark.parametrize("name", CASES)
def test_a_statement_gives_what_the_plain_orm_gives(store, settings, name):
    settings.HCOM_RATE_LIMIT = 1
    [statement] = [statement for statement, its_name in every_statement().items() if its_name == name]
    # A new one, since the SQL that the server's has kept holds the usual rate limit.
    results = [same_as_the_orm(Prepared(statement.build), *arguments) for arguments in CASES[name](store)]
    assert results[0]


def test_none_means_is_null_before_and_after_a_value(store):
    tokens_of = Prepared(lambda agent: Token.objects.filter(agent=agent).values_list("id"))
    assert [len(same_as_the_orm(tokens_of, agent)) for agent in (store.luna, None, store.luna)] == [0, 1, 0]


def test_a_list_of_any_length_can_be_excluded(store):
    others = Prepared(lambda names: Agent.objects.exclude(name__in=names).values_list("name"))
    lists = ([], [None], ["luna"], ["luna", None], ["luna", "nova", "nobody"])
    assert [len(same_as_the_orm(others, names)) for names in lists] == [3, 3, 2, 2, 1]


def test_an_update_takes_none_and_lists_of_times(store):
    Token.objects.update(revoked_at=THEN)
    reinstate = Prepared(lambda times, to: update(Token.objects.filter(revoked_at__in=times), revoked_at=to))
    assert [same_as_the_orm(reinstate, times, None) for times in ([THEN], [])] == [1, 0]


def test_an_insert_lets_each_field_prepare_its_value(db, monkeypatch):
    monkeypatch.setattr(IdempotencyRecord._meta.get_field("created_at"), "auto_now_add", True)
    record = IdempotencyRecord(key="key", fingerprint="print", answer={}, created_at=THEN)
    insert([record])
    assert THEN < record.created_at == IdempotencyRecord.objects.get().created_at
