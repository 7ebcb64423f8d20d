from django.db import models
from django.db.models import Q
from django.utils import timezone

from messaging import limits
from messaging.models.access import Device
from messaging.models.projects import Project


class Status(models.TextChoices):
    ACTIVE = "active"
    LISTENING = "listening"
    BLOCKED = "blocked"
    FAILED = "failed"
    INACTIVE = "inactive"
    STOPPED = "stopped"


def failure_of(status: str, detail: str) -> str | None:
    return (detail or "no reason given") if status == Status.FAILED else None


class Agent(models.Model):
    device = models.ForeignKey(Device, models.PROTECT, related_name="agents")
    name = models.CharField(max_length=limits.AGENT_NAME_LENGTH)
    tag = models.CharField(max_length=limits.AGENT_NAME_LENGTH, blank=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="subagents")
    is_worker = models.BooleanField(default=False, help_text="Whether a runner drives it, in the background.")
    spawned_by = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="spawned")
    tool = models.CharField(max_length=32, blank=True)
    directory = models.TextField(blank=True)
    branch = models.CharField(max_length=limits.BRANCH_LENGTH, blank=True)
    project = models.ForeignKey(Project, models.PROTECT, null=True, blank=True, related_name="agents")
    session_id = models.CharField(max_length=128, blank=True)
    stay = models.CharField(max_length=33, blank=True, help_text="The id of its latest time on the bus.")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    status_context = models.CharField(max_length=100, blank=True)
    status_detail = models.TextField(blank=True)
    status_at = models.DateTimeField(default=timezone.now)
    status_expires_at = models.DateTimeField(null=True, blank=True, db_index=True)
    wakeable = models.BooleanField(default=True, help_text="Whether mail starts a turn while it is idle.")
    has_brake = models.BooleanField(default=False, help_text="Whether hooks or a runner show it its mail.")
    hops = models.PositiveIntegerField(default=0, help_text="Of the agents' mail that it was last shown.")
    chain = models.BigIntegerField(null=True, blank=True, db_index=True, help_text="Of that mail.")
    muted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    stopped_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(name="live_agents", fields=["name"], condition=Q(stopped_at=None))]
        constraints = [
            models.UniqueConstraint(name="agent_name_per_device", fields=["name", "device"]),
            models.CheckConstraint(
                name="stopped_agent_has_a_time",
                condition=Q(status="stopped", stopped_at__isnull=False) | (~Q(status="stopped") & Q(stopped_at=None)),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name}:{self.device_id}"

    @property
    def base_name(self) -> str:
        return self.name.removeprefix(f"{self.tag}-")

    @property
    def muted_through(self) -> "Agent | None":
        """The agent whose muting silences this one: itself, or one that it is a subagent of."""
        return self if self.muted else self.parent.muted_through if self.parent else None

    def was_spawned_by(self, other: "Agent") -> bool:
        """Directly, or by one of its workers."""
        # Names come back, so two agents can each have spawned the other.
        seen, spawner = {self.pk}, self.spawned_by
        while spawner and spawner.pk not in seen and spawner != other:
            seen.add(spawner.pk)
            spawner = spawner.spawned_by
        return spawner == other

    def is_in_stay(self, stay: str) -> bool:
        return self.stay == stay and self.stopped_at is None


class Subscription(models.Model):
    """An agent's standing wish to hear of the events that match some filters."""

    id = models.CharField(primary_key=True, max_length=12)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="subscriptions")
    query = models.TextField(help_text="Event filters, as a query string.")
    once = models.BooleanField(default=False)
    heard_until = models.BigIntegerField(default=0, help_text="It hears only of events with a higher id.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id
