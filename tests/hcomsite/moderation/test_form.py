import re

import pytest
from django.contrib.auth.models import User

from bundles.models import BundleExchange
from hcomsite.models import ModerationEntry
from messaging.models import Exchange
from tests.support.pages import admin_lists, fill, html_of, logged_in

HUGE = "9" * 23


@pytest.fixture
def staff(device):
    return logged_in("staff", is_staff=True)


def key_in(html):
    return re.search(r'name="key" value="(\w+)"', html)[1]


def test_the_form_and_the_log_name_an_exchange_as_its_page_does(staff, device, luna, nova):
    fill(luna, nova)
    cody = device.start("cody")
    bundle = [fill(cody, nova) for _ in range(2)][-1]["bundle"]
    for action, row, name in (
        ("redact-exchange", Exchange.objects.get(agent__name="cody", position=2), "exchange 2 of cody"),
        ("redact-bundled-exchange", BundleExchange.objects.get(bundle=bundle, position=1), f"exchange 1 of {bundle}"),
    ):
        address = f"/admin/moderate/{action}/?id={row.pk}"
        form = html_of(staff, address)
        assert f"Redact {name}" in form and "object (" not in form
        staff.post(address, {"reason": "Why not"})
        assert ModerationEntry.objects.latest("pk").target.startswith(name)


def test_a_form_that_is_sent_twice_is_logged_once_and_a_new_form_again(staff, luna):
    address = f"/admin/moderate/redact-message/?id={luna.send('@bigboss')['event_id']}"
    for logged in (1, 2):
        form = {"reason": "Noise", "key": key_in(html_of(staff, address))}
        assert [staff.post(address, form).status_code for _ in range(2)] == [302, 302]
        assert ModerationEntry.objects.count() == logged


def test_removing_a_leak_twice_from_one_form_is_logged_once(staff, luna):
    luna.send("@bigboss", "Use walrus-tusk")
    form = {"text": "walrus-tusk", "reason": "Leaked"}
    form["key"] = key_in(staff.post("/admin/leaks/", {"text": form["text"]}).text)
    for _ in range(2):
        staff.post("/admin/leaks/", form)
    assert ModerationEntry.objects.get().target == "a pasted text, in 1 record"


def test_an_id_that_no_row_can_have_is_not_found(staff):
    User.objects.update(is_superuser=True)
    for model, address in admin_lists().items():
        for rest in (f"{HUGE}/change/", f"{HUGE}/history/", f"?pk={HUGE}") if model.__name__ != "Group" else ():
            assert staff.get(address + rest).status_code == 404, address + rest
    assert staff.get(f"/admin/hcomsite/moderationentry/?moderator__id__exact={HUGE}").status_code == 404
