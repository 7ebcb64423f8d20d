import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection

from bundles.models import BundleExchange, BundleFile
from hcomsite.models import ModerationEntry
from messaging.lib.admin.actions import ACTIONS
from messaging.models import Agent, Exchange, Thread, Token
from tests.support.pages import admin_lists, fill, html_of, logged_in, page_addresses

MARK = "redacted by a moderator"
OUR_MODELS = [model for model in apps.get_models() if model._meta.app_label in ("messaging", "bundles", "hcomsite")]


@pytest.fixture
def staff(device):
    return logged_in("staff", is_staff=True)


def address_of(action, *targets):
    return f"/admin/moderate/{action}/?{'&'.join(f'id={target}' for target in targets)}"


def moderate(staff, action, *targets):
    response = staff.post(address_of(action, *targets), {"reason": "It had to be"})
    assert response.status_code == 302, response.text


def test_every_model_can_be_listed_searched_and_filtered_but_not_changed(staff, luna, nova):
    fill(luna, nova)
    root = logged_in("root", is_staff=True)
    User.objects.filter(username="root").update(is_superuser=True)
    for model in OUR_MODELS:
        address = admin_lists()[model]
        for term in ("hello", "1", "9" * 30, '"('):
            html_of(staff, f"{address}?q={term}")
        assert root.post(f"{address}add/").status_code == 403
        assert "delete_selected" not in html_of(root, address)
        for row in model.objects.all()[:1]:
            assert {root.post(f"{address}{row.pk}/{how}/").status_code for how in ("change", "delete")} == {403}
        assert admin.site.get_model_admin(model).search_fields


def test_a_list_finds_a_message_by_its_words_or_its_id(staff, luna, nova):
    wanted, _ = (luna.send("@nova", text)["event_id"] for text in ("A heron", "A walrus"))
    for term in ("herons", f"%23{wanted}"):
        html = html_of(staff, f"/admin/messaging/message/?q={term}")
        assert "A heron" in html and "A walrus" not in html


def test_only_staff_moderate_and_only_the_owner_manages_accounts(staff, luna):
    member = logged_in("member")
    for action in ACTIONS:
        assert member.post(address_of(action, 1), {"reason": "x"}).url.startswith("/admin/login/")
    assert "Moderation is for staff" in member.get("/admin/", follow=True).text
    assert staff.get("/admin/auth/user/").status_code == 403


def test_an_action_on_a_list_asks_for_a_reason_and_is_logged_for_each_target(staff, luna, nova):
    ids = list(Agent.objects.values_list("pk", flat=True))
    form = staff.post("/admin/messaging/agent/", {"action": "mute-agent", "_selected_action": ids}).url
    assert "Mute 2 agents" in html_of(staff, form)
    assert "required" in staff.post(form, {"reason": " "}).text
    luna.send("@nova")
    assert staff.post(form, {"reason": "A loop"}).url == "/admin/messaging/agent/"
    assert luna.refused("messages/", {"text": "Hello"})["detail"] == "A moderator has muted luna."
    logged = ModerationEntry.objects.order_by("pk").values_list("moderator__username", "action", "target", "reason")
    assert list(logged) == [("staff", "mute-agent", f"agent {n}:{luna.device_id}", "A loop") for n in ("luna", "nova")]
    moderate(staff, "unmute-agent", *ids)
    luna.send("@nova")


def test_stopping_and_locking(staff, luna, nova, kira):
    luna.send("@nova", thread="work")
    moderate(staff, "stop-agent", Agent.objects.get(name="kira").pk)
    moderate(staff, "lock-thread", Thread.objects.get().pk)
    assert kira.refused("messages/", {"text": "Hello"})["code"] == "agent_stopped"
    assert luna.refused("messages/", {"text": "Hello", "thread": "work"})["code"] == "thread_locked"
    assert "has locked this thread" in html_of(staff, "/threads/work/")
    moderate(staff, "unlock-thread", Thread.objects.get().pk)
    luna.send("@nova", thread="work")


def test_revoking_is_all_or_nothing(staff, device, other_device):
    refused = staff.post(address_of("revoke-device", other_device.device_id, device.device_id), {"reason": "Lost"})
    assert "Nothing was changed" in refused.text
    assert other_device.get("status/") and not ModerationEntry.objects.exists()
    moderate(staff, "revoke-device", other_device.device_id)
    moderate(staff, "revoke-token", Token.objects.get(device=device.device_id).pk)
    assert {caller.refused("status/")["status"] for caller in (device, other_device)} == {401}


@pytest.mark.parametrize("query", ["", "id=x", "id=999999", f"id={10**30}", "id=%00"])
def test_a_target_that_does_not_exist_is_not_found(staff, query):
    assert staff.get(f"/admin/moderate/redact-message/?{query}").status_code == 404


def everything(staff, agent, made):
    """All that the pages, the admin, the API, search and the inbox show."""
    lists = [address for model, address in admin_lists().items() if model in OUR_MODELS]
    pages = [html_of(staff, address) for address in (*page_addresses(**made, word="hello"), *lists)]
    paths = ("messages/", "events/", "inbox/", "bundles/", f"bundles/{made['bundle']}/expand/", "transcripts/")
    return str([*pages, *map(agent.get, paths), agent.get("search/", q="walrus")["results"]])


def hide_in_a_message(luna, nova):
    return "redact-message", nova.send("@luna", "walrus", thread="work")["event_id"]


def hide_in_an_exchange(luna, nova):
    call = {"kind": "tool", "tool": "Bash", "command": "echo walrus", "output": "walrus"}
    luna.upload(
        {"exchange": "1", "key": "p", "kind": "prompt", "text": "walrus"}, {"exchange": "1", "key": "c", **call}
    )
    return "redact-exchange", Exchange.objects.get().pk


def hide_in_a_bundle(luna, nova):
    body = {"to": ["@luna"], "text": "See", "thread": "work", "bundle": {"title": "walrus", "description": "walrus"}}
    return "redact-bundle", nova.post("handoffs/", body)["bundle_id"]


@pytest.mark.parametrize("hide", [hide_in_a_message, hide_in_an_exchange, hide_in_a_bundle])
def test_redacted_text_is_gone_from_everywhere_and_leaves_a_mark(staff, luna, nova, hide):
    action, target = hide(luna, nova)
    made = fill(luna, nova)
    assert "walrus" in html_of(staff, f"/bundles/{made['bundle']}/")
    assert luna.get("search/", q="walrus")["results"]
    moderate(staff, action, target)
    assert "walrus" not in everything(staff, luna, made)
    assert MARK in html_of(staff, f"/bundles/{made['bundle']}/")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL frees old rows when it vacuums")
def test_redacted_words_leave_the_pages_of_the_index(staff, luna, nova):
    def is_in_the_index():
        with connection.cursor() as cursor:
            cursor.execute("SELECT block FROM search_messages_data")
            return any(b"walru" in block for (block,) in cursor.fetchall())

    action, target = hide_in_a_message(luna, nova)
    assert is_in_the_index()
    moderate(staff, action, target)
    assert not is_in_the_index()


def test_an_exchange_is_redacted_at_its_source_from_a_bundles_copy(staff, luna, nova):
    hide_in_an_exchange(luna, nova)
    made = fill(luna, nova)
    moderate(staff, "redact-bundled-exchange", BundleExchange.objects.get(position=1).pk)
    assert "walrus" not in everything(staff, luna, made)


def test_a_redacted_file_leaves_every_bundle_that_held_its_text(staff, luna, nova):
    made = fill(luna, nova)
    body = {"title": "T", "description": "D", "snapshots": [{"path": "a.py", "text": "walrus\n"}]}
    first, second = (luna.post("bundles/", {**body, "extends": made["bundle"]})["bundle_id"] for _ in range(2))
    assert "walrus" in html_of(staff, f"/bundles/{made['bundle']}/chain/")
    moderate(staff, "redact-file", BundleFile.objects.get(bundle=first).pk)
    assert "walrus" not in everything(staff, luna, made)
    assert MARK in html_of(staff, f"/bundles/{second}/")
