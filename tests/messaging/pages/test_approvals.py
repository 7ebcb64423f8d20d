import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.messaging.test_approvals import QUESTIONS, ask
from tests.support.pages import html_of, logged_in


@pytest.fixture
def owner(db):
    client = Client()
    client.force_login(User.objects.create_superuser("owner"))
    return client


def needs(client):
    html = html_of(client, "/")
    kinds = re.findall(r'<article class="need (\w+)"', html)
    assert (f"<title>({len(kinds)}) Home" if kinds else "<title>Home") in html
    return kinds


def test_home_lists_what_waits_for_this_person_and_not_for_another(owner, other_device, luna, nova, kira):
    assert needs(owner) == []
    kira.report("failed", detail="rate limit")
    nova.send("@bigboss", "May I?", intent="request")
    ask(luna)
    ask(other_device.start("remote"))
    assert needs(owner) == ["approval", "request", "failed", "blocked"]
    assert needs(logged_in("staff", is_staff=True)) == ["request", "blocked"]


def test_a_command_is_shown_as_it_would_run(owner, luna):
    ask(luna, "rm **/*.py <b>\x1b[8m\u202e\nеcho")
    html = html_of(owner, "/")
    assert "<code>rm **/*.py &lt;b&gt;<mark>\\x1b</mark>[8m<mark>\\u202e</mark></code>" in html
    assert "<code><mark>е</mark>cho</code>" in html


def test_a_long_one_is_approved_only_where_all_of_it_is_shown(owner, luna):
    key = ask(luna, "ls" + "\n" * 200 + "reboot")
    assert 'value="approve"' not in html_of(owner, "/")
    page = html_of(owner, f"/approvals/{key}/")
    assert page.index("<code>reboot</code>") < page.index('value="approve"')
    assert logged_in("staff", is_staff=True).get(f"/approvals/{key}/").status_code == 403
    assert owner.post(f"/approvals/{key}/", {}).status_code == 400
    assert owner.post(f"/approvals/{key}/", {"decision": "approve"}).url == "/"
    assert "Approved</strong> by owner" in html_of(owner, f"/approvals/{key}/")


def test_a_form_answers_with_options_and_own_words(owner, luna):
    key = ask(luna, "", kind="question", questions=QUESTIONS)
    form = {"decision": "approve", "option0": "0", "words0": "with WAL", "option1": ["0", "1"], "words1": "Tests"}
    owner.post(f"/approvals/{key}/", form)
    assert luna.get(f"approvals/{key}/")["answers"] == [["SQLite (with WAL)"], ["Lint", "Types", "Tests"]]
