import pytest

from hcom_cli.shared.text.mail import BODY_MARGIN
from messaging.models import Event, Fingerprint, Step
from messaging.selectors.messages import REDACTION_MARK as MARK
from tests.bundles.making import create, is_stored_anywhere
from tests.hcomsite.moderation.test_actions import moderate
from tests.support.pages import logged_in


@pytest.fixture
def staff(device):
    return logged_in("staff", is_staff=True)


def run(agent, exchange, command, output=""):
    agent.upload(
        {"exchange": exchange, "key": "c", "kind": "tool", "tool": "Bash", "command": command, "output": output}
    )


def show(agent, exchange, message, text):
    mail = f"\n{BODY_MARGIN}".join([f"[inform #{message}] luna (agent):", *text.splitlines()])
    agent.upload({"exchange": exchange, "key": "m", "kind": "context", "text": mail})


def test_an_ordinary_message_leaves_only_the_exchanges_that_sent_or_read_it(staff, luna, nova):
    message = luna.send("@nova", "make test")["event_id"]
    nova.read()
    run(luna, "1", "make test")
    run(luna, "2", "hcom send @nova -- make test", f"Event: #{message}")
    run(luna, "3", "hcom send @nova -- do make test again", f"Event: #{message}0")
    show(nova, "1", message, "make test")
    moderate(staff, "redact-message", message)
    run(luna, "4", "make test")

    commands = ["make test", f"hcom send @nova -- {MARK}", "hcom send @nova -- do make test again", "make test"]
    assert [step.command for step in Step.objects.filter(kind="tool").order_by("id")] == commands
    assert [event.detail for event in Event.objects.filter(context="tool:Bash").order_by("id")] == commands
    assert Step.objects.get(kind="context").text.endswith(MARK) and not Fingerprint.objects.exists()


def test_a_short_secret_leaves_a_send_that_printed_nothing_and_its_bundles(staff, luna, nova):
    run(luna, "1", "hcom send @nova -- 'it is walrus7' >/dev/null")
    create(luna, events=["1-999999"], transcript=["1:detailed"])
    moderate(staff, "redact-message", luna.send("@nova", "it is walrus7")["event_id"])
    assert not is_stored_anywhere("walrus")


def test_a_message_of_several_lines_is_found_behind_the_margin_of_delivered_mail(staff, luna, nova):
    text = "The staging login:\nwalrus\nRotate it after the release, and tell nobody outside the team."
    message = luna.send("@nova", text)["event_id"]
    nova.read()
    show(nova, "1", message, text)
    moderate(staff, "redact-message", message)
    show(nova, "2", message, text)
    assert not is_stored_anywhere("walrus")
