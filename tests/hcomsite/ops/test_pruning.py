from datetime import timedelta

from django.utils import timezone

from hcomsite.ops.pruning import prune
from messaging.models import Exchange, Message
from messaging.services.moderation import redact_exchange
from tests.support.api import Api
from tests.support.cast import Cast
from tests.support.history import fill
from tests.support.routes import API, PAGES, Call


def texts():
    return list(Message.objects.order_by("pk").values_list("text", flat=True))


def prompts():
    return dict(Exchange.objects.values_list("position", "prompt"))


def work(agent, *numbers):
    for number in numbers:
        prompt = {"exchange": f"e{number}", "key": "p", "kind": "prompt", "text": f"Task {number}"}
        agent.upload(prompt, {"exchange": f"e{number}", "key": "s", "kind": "tool", "command": "make"})


def test_only_old_messages_that_nobody_waits_on_go(luna, nova, kira):
    luna.send("@nova", "Read", thread="work")
    luna.send("@nova @kira", "Unread by one", thread="work")
    luna.send("@bigboss", "Unread by the people")
    luna.send("@nova", "Open request", intent="request")
    answered = luna.send("@nova", "Answered request", intent="request")["event_id"]
    nova.send("@luna", "Unread answer", reply_to=answered)
    cutoff = timezone.now()
    luna.send("@nova", "Recent")
    nova.read()
    kira.stop()

    assert prune(cutoff, dry_run=True) == prune(cutoff) == (5, 0)

    assert texts() == ["Unread by one", "Unread by the people", "Open request", "Unread answer", "Recent"]
    assert luna.get("threads/work/")["message_count"] == 1
    assert luna.read() == ["Unread answer"]


def test_a_bundle_reads_the_same_afterwards(luna, nova):
    work(luna, 1, 2, 3)
    included = luna.send("@nova", "Included")["event_id"]
    luna.send("@nova", "Left out")
    bundle = {"title": "T", "description": "D", "refs": {"events": [included], "transcript": ["1:full"]}}
    bundle_id = luna.post("handoffs/", {"to": ["@nova"], "text": "Carrier", "bundle": bundle})["bundle_id"]
    nova.read()
    luna.report("listening")
    before = nova.get(f"bundles/{bundle_id}/expand/")

    prune(timezone.now())

    assert texts() == ["Included", "Carrier"]
    assert nova.get(f"bundles/{bundle_id}/expand/") == before
    assert prompts() == {1: "Task 1", 3: "Task 3"}


def test_an_exchanges_number_is_never_given_again_and_a_redacted_one_never_returns(luna):
    work(luna, 1, 2, 3)
    redact_exchange(Exchange.objects.get(position=1))
    luna.report("listening")

    assert prune(timezone.now(), dry_run=True) == prune(timezone.now()) == (4, 1)

    work(luna, 1, 4)
    assert prompts() == {1: "", 3: "Task 3", 4: "Task 4"}


def test_pages_and_lists_work_with_an_emptied_thread_and_a_reply_that_has_lost_its_parent(db):
    cast = Cast()
    luna, nova = (Api(cast.tokens["owner"], None, name) for name in ("luna", "nova"))
    luna.send("@nova", thread="emptied")
    parent = luna.send("@nova", thread="orphaned")["event_id"]
    nova.read()
    reply = nova.send("@luna @bigboss", reply_to=parent)["event_id"]

    prune(timezone.now())

    assert not Message.objects.filter(pk=parent).exists()
    pages = ["threads/emptied/", "threads/orphaned/", f"messages/{reply}/", f"admin/messaging/message/{reply}/change/"]
    for call in [*API, *PAGES, *(Call(f"GET /{page}", {"staff"}) for page in pages)]:
        if "staff" in call.allowed:
            assert cast.answer("staff", call).status_code < 400, call.target


def test_the_command_prunes_beside_a_server_or_alone_and_refuses_a_doubtful_date(server):
    fill(server)
    tomorrow = timezone.now() + timedelta(days=2)

    assert "in the future" in server.manage("prune", "--before", f"{tomorrow:%F}", status=1).stderr
    assert "is not a date" in server.manage("prune", "--before", "1/2/2026", status=2).stderr
    server.manage("prune", "--before", timezone.now().isoformat())
    assert list(server.client().events(type="life")) == []

    server.agent("kira").send("Last", ["@nova"])
    server.stop()
    assert "Deleted 0 " not in server.manage("prune", "--before", timezone.now().isoformat()).stdout
    assert "Yours" in server.start().hcom("listen", 0, "--name", "nova").stdout
