from django.db import models
from django.utils import timezone

from messaging.models.agents import Agent


class Exchange(models.Model):
    """A prompt, and all that the agent did about it."""

    agent = models.ForeignKey(Agent, models.PROTECT, db_index=False, related_name="exchanges")
    position = models.PositiveIntegerField()
    key = models.CharField(max_length=128, help_text="What the coding tool calls it.")
    timestamp = models.DateTimeField(default=timezone.now, db_index=True)
    redacted = models.BooleanField(default=False)
    by_user = models.BooleanField(default=True, db_default=True, help_text="Whether its user typed the prompt.")
    undone = models.BooleanField(default=False, db_default=False, help_text="Whether the user rewound it.")
    prompt = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="exchange_position_per_agent", fields=["agent", "position"]),
            models.UniqueConstraint(name="exchange_key_per_agent", fields=["agent", "key"]),
        ]

    def __str__(self) -> str:
        return f"exchange {self.position}"


class StepKind(models.TextChoices):
    TEXT = "text"
    TOOL = "tool"
    CONTEXT = "context"
    ERROR = "error"
    # What the user typed, other than a prompt: `text`, with what it answers in `input`, or a `command` that they ran.
    WORDS = "words"
    PLAN = "plan"
    # The whole list, a line for each todo: [status] text
    TODOS = "todos"
    # One todo, new or changed, with its id in `input`.
    TASK = "task"
    SUMMARY = "summary"
    QUESTION = "question"
    ABORTED = "aborted"
    # Says what the reader could not read.
    UNREAD = "unread"


class StepStatus(models.TextChoices):
    """Of a task, a plan, a question, or a call that the user refused."""

    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    BLOCKED = "blocked"
    COMPLETED = "completed"
    CANCELLED = "cancelled"
    PROPOSED = "proposed"
    APPROVED = "approved"
    REJECTED = "rejected"
    ANSWERED = "answered"


class Step(models.Model):
    """A row for each part of an exchange, so that a long turn is uploaded and stored piece by piece."""

    exchange = models.ForeignKey(Exchange, models.CASCADE, db_index=False, related_name="steps")
    key = models.CharField(max_length=128)
    kind = models.CharField(max_length=8, choices=StepKind)
    status = models.CharField(max_length=11, choices=StepStatus, blank=True, default="", db_default="")
    tool = models.TextField(blank=True)
    is_error = models.BooleanField(default=False)
    exit_code = models.BigIntegerField(null=True, blank=True)
    file = models.TextField(blank=True)
    command = models.TextField(blank=True)
    text = models.TextField(blank=True)
    input = models.TextField(blank=True)
    output = models.TextField(blank=True)
    edits = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="step_key_per_exchange", fields=["exchange", "key"])]

    def __str__(self) -> str:
        return f"{self.kind} step"
