import re

import pytest

from tests.support.pages import html_of, logged_in


@pytest.fixture
def member(device):
    return logged_in("member")


def test_an_empty_store_says_how_to_connect_an_agent(member):
    assert "hcom claude" in html_of(member, "/")


def test_home_lists_unanswered_requests_oldest_first(member, luna, nova):
    first, _, _ = (luna.send("@nova", f"Task {number}", intent="request")["event_id"] for number in range(3))
    nova.send("", "Done", reply_to=first)
    assert re.findall(r"Task \d", html_of(member, "/").partition('id="waiting"')[2]) == ["Task 1", "Task 2"]
