from django.db import models
from django.db.models import Q

from messaging.models.agents import Agent
from messaging.models.events import Event


class Intent(models.TextChoices):
    REQUEST = "request"
    INFORM = "inform"
    ACK = "ack"


class Message(models.Model):
    """A message's sender, time and thread are on its event."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="message")
    intent = models.CharField(max_length=8, choices=Intent, default=Intent.INFORM)
    # No constraint, so that a reply outlives a parent that has been pruned.
    reply_to = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, blank=True, db_index=False, db_constraint=False, related_name="replies"
    )
    heir = models.ForeignKey(
        Agent,
        models.PROTECT,
        null=True,
        blank=True,
        db_index=False,
        related_name="+",
        help_text="Who has taken over from the sender of a request, and gets its answers.",
    )
    is_broadcast = models.BooleanField(default=False)
    bundle_id = models.CharField(max_length=15, blank=True)
    retracted = models.BooleanField(default=False)
    redacted = models.BooleanField(default=False)
    size = models.PositiveIntegerField(default=0, help_text="Bytes of text and summary.")
    bundle_summary = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        indexes = [
            models.Index(name="messages_by_intent", fields=["intent", "event"]),
            models.Index(name="replies", fields=["reply_to", "event"], condition=Q(reply_to__isnull=False)),
            models.Index(name="messages_by_bundle", fields=["bundle_id"]),
        ]
        constraints = [
            models.CheckConstraint(name="ack_has_parent", condition=~Q(intent="ack") | Q(reply_to__isnull=False))
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Delivery(models.Model):
    """One recipient's copy of a message. With no agent, the recipient is the people (@bigboss)."""

    message = models.ForeignKey(Message, models.CASCADE, db_index=False, related_name="deliveries")
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, db_index=False, related_name="deliveries")
    queued = models.BooleanField(default=True)
    delivered_at = models.DateTimeField(null=True, blank=True)
    awaits_answer = models.BooleanField(default=False)
    answer_id = models.BigIntegerField(null=True, blank=True)
    idle_notice_sent = models.BooleanField(default=False)
    stop_notice_sent = models.BooleanField(default=False)
    failure_notice_sent = models.BooleanField(default=False)
    hops = models.PositiveIntegerField(default=0, db_default=0, help_text="How far along its chain it is.")
    chain = models.BigIntegerField(null=True, blank=True, help_text="The first message of a run of agents' mail.")
    paused = models.BooleanField(default=False, db_default=False, help_text="Whether the brake has stopped it.")

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(name="deliveries_by_agent", fields=["agent", "message"]),
            models.Index(name="unread_mail", fields=["agent", "message", "queued"], condition=Q(queued=True)),
            models.Index(name="deliveries_by_chain", fields=["chain"], condition=Q(chain__isnull=False)),
            models.Index(name="paused_mail", fields=["agent", "chain"], condition=Q(paused=True, queued=True)),
            models.Index(
                name="open_requests", fields=["agent", "message", "awaits_answer"], condition=Q(awaits_answer=True)
            ),
        ]
        constraints = [models.UniqueConstraint(name="one_copy_each", fields=["message", "agent"])]

    def __str__(self) -> str:
        return f"copy of #{self.message_id}"

    @property
    def state(self) -> str:
        return delivery_state(
            queued=self.queued, delivered=bool(self.delivered_at), answered=bool(self.answer_id), paused=self.paused
        )


def delivery_state(*, queued: bool, delivered: bool, answered: bool, paused: bool) -> str:
    if answered:
        return "answered"
    if queued:
        return "paused" if paused else "queued"
    return "delivered" if delivered else "withdrawn"
