from django.db import models
from django.utils import timezone

from messaging.models.agents import Agent
from messaging.models.events import Event


class Approval(models.Model):
    """What an agent may not do, or cannot decide, without its person."""

    class Kind(models.TextChoices):
        COMMAND = "command"
        EDIT = "edit"
        PLAN = "plan"
        QUESTION = "question"
        OTHER = "other"

    class State(models.TextChoices):
        OPEN = "open"
        APPROVED = "approved"
        DENIED = "denied"
        WITHDRAWN = "withdrawn"

    # Random: a number could be mistyped for its neighbour, or be given out again after a restore.
    key = models.CharField(max_length=8, unique=True, help_text="The id that clients and people use.")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="approvals")
    kind = models.CharField(max_length=8, choices=Kind)
    summary = models.TextField(help_text="Fully masked, for the log and the agent's status.")
    content = models.JSONField(default=dict, blank=True, help_text="What its person reads. Erased when it closes.")
    asked_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    closed_by = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True)
    answers = models.JSONField(default=list, blank=True)
    # Pruning that event deletes the approval with it.
    closing_event = models.OneToOneField(Event, models.CASCADE, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.key
