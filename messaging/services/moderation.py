"""What staff can do to agents, threads, messages and exchanges. The admin asks for the reason and keeps the log."""

from messaging.lib.transactions import writing
from messaging.lib.wakeups import DELIVERIES, wake_on_commit
from messaging.models import Agent, Exchange, Message, Thread
from messaging.selectors.messages import REDACTION_MARK


def set_muted(agent: Agent, muted: bool) -> None:
    with writing():
        Agent.objects.filter(pk=agent.pk).update(muted=muted)


def set_locked(thread: Thread, locked: bool) -> None:
    with writing():
        Thread.objects.filter(pk=thread.pk).update(locked=locked)
        wake_on_commit([DELIVERIES])


def redact_message(message: Message) -> None:
    with writing():
        Message.objects.filter(pk=message.pk).update(
            text=REDACTION_MARK, bundle_summary="", size=len(REDACTION_MARK), redacted=True
        )
        wake_on_commit([DELIVERIES])


def redact_exchange(exchange: Exchange) -> None:
    """Bundles hold their own copies of an exchange; the bundles app redacts those."""
    with writing():
        Exchange.objects.filter(pk=exchange.pk).update(prompt="", redacted=True)
        exchange.steps.all().delete()
        exchange.events.update(detail=REDACTION_MARK, is_edit=False, file_name="")
