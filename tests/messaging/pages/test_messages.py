import pytest
from django.utils.html import strip_tags

from tests.support.pages import fill, html_of, link, logged_in, message_ids, page_addresses


def test_a_long_message_is_cut_in_lists_and_whole_on_its_own_page(member, luna, nova):
    sent = luna.send("@nova", "word " * 200_000 + "the end")["event_id"]
    listed = html_of(member, "/messages/")
    assert len(listed) < 20_000
    assert "Show the whole message" in listed
    assert "the end" in html_of(member, f"/messages/{sent}/")


def test_a_message_outside_any_thread_is_shown_in_its_reply_chain_and_under_its_agents(member, luna, nova, kira):
    first = luna.send("@nova")["event_id"]
    second = nova.send("", reply_to=first)["event_id"]
    aside = kira.send("@nova")["event_id"]
    third = luna.send("", reply_to=second)["event_id"]
    assert message_ids(html_of(member, f"/messages/{second}/")) == [first, second, third]
    assert message_ids(html_of(member, "/agents/luna/messages/")) == [third, second, first]
    assert message_ids(html_of(member, "/messages/?from=kira&mention=&intent=")) == [aside]


@pytest.mark.parametrize("address", ["/messages/", "/events/"])
def test_an_older_page_leads_back_to_the_newer(member, luna, nova, address):
    for _ in range(35):
        luna.send("@nova")
    first = html_of(member, address)
    newer = link(html_of(member, address + link(first, "Older")), "Newer")
    assert link(html_of(member, address + newer), "Older") == link(first, "Older")


def test_an_inform_shows_that_it_has_been_replied_to(member, luna, nova):
    sent = luna.send("@nova")["event_id"]
    nova.send("", reply_to=sent)
    assert link(html_of(member, "/messages/?from=luna"), "1 reply") == f"/messages/{sent}/#m{sent}"


def test_a_pasted_command_is_exact_in_messages_previews_prompts_and_descriptions(luna, nova):
    command, staff = r"rm -rf */*.o __a__ **b** C:\.c", logged_in("staff", is_staff=True)
    made = fill(luna, nova, command)
    for address in page_addresses(**made, word="rm"):
        # An event's JSON doubles each backslash.
        shown = strip_tags(html_of(staff, address)).replace("\\\\", "\\")
        assert shown.count("rm -rf") == shown.count(command), address
    assert command in html_of(staff, "/threads/")
