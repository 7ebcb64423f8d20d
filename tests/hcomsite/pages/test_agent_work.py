import re

from messaging.models import Agent
from tests.support.pages import html_of, logged_in


def test_the_page_has_the_plan_todos_and_failures_for_those_who_may_read_the_transcript(luna, nova):
    luna.upload(
        {"exchange": "1", "key": "a", "kind": "plan", "text": "Herd the walruses", "status": "approved"},
        {"exchange": "1", "key": "b", "kind": "todos", "text": "[completed] Find boots\n[pending] Count tusks"},
        {
            "exchange": "1",
            "key": "c",
            "kind": "tool",
            "tool": "Bash",
            "command": "x",
            "output": "Ice",
            "is_error": True,
        },
        {"exchange": "2", "key": "d", "kind": "text", "text": "Thinking it over"},
    )
    luna.send("@nova", "Halfway there")
    staffs, members = (html_of(logged_in(name, is_staff=name == "a"), "/agents/luna/") for name in "ab")
    for private in ("Herd the walruses", "Count tusks", "Ice", "Thinking it over"):
        assert private in staffs and private not in members
    assert "Find boots" not in staffs
    assert "Halfway there" in staffs and "Halfway there" in members


def test_a_step_keeps_its_id_as_more_arrive_so_that_its_fold_stays_open(luna):
    staff, ids = logged_in("staff", is_staff=True), []
    for count in (45, 47):
        luna.upload(*({"exchange": "1", "key": str(n), "kind": "tool", "command": f"run-{n}"} for n in range(count)))
        ids.append(re.findall(r'id="(x1-[^"]+)"', html_of(staff, "/agents/luna/").partition("run-40")[0])[-1])
    assert ids[0] == ids[1]


def test_subagents_and_workers_are_listed_and_link_back(luna, nova):
    member, parent = logged_in("member"), Agent.objects.get(name="luna")
    Agent.objects.create(name="luna-scout", device=parent.device, parent=parent)
    Agent.objects.filter(name="nova").update(spawned_by=parent, is_worker=True)
    subagents, workers = html_of(member, "/agents/luna/").partition("Subagents")[2].split("Workers")
    assert "luna-scout" in subagents and "/agents/nova/" in workers
    assert "Worker of" in html_of(member, "/agents/nova/")
