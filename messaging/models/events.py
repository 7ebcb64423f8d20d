from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from messaging import limits
from messaging.models.access import Device
from messaging.models.agents import Agent
from messaging.models.projects import Project
from messaging.models.transcripts import Exchange


class EventType(models.TextChoices):
    MESSAGE = "message"
    BUNDLE = "bundle"
    STATUS = "status"
    LIFE = "life"


class ActorKind(models.TextChoices):
    AGENT = "agent"
    EXTERNAL = "external"
    HUMAN = "human"
    SYSTEM = "system"


class Thread(models.Model):
    name = models.CharField(max_length=limits.THREAD_NAME_LENGTH, unique=True)
    members = models.ManyToManyField(Agent, related_name="threads", blank=True)
    locked = models.BooleanField(default=False)
    message_count = models.PositiveIntegerField(default=0)
    last_event_id = models.BigIntegerField(default=0, db_index=True)
    last_message_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


def _sparse_index(field: str, present: Q) -> models.Index:
    """Leaves out the rows that lack the field, so that they cost nothing to write."""
    return models.Index(name=f"events_by_{field}", fields=[field, "id"], condition=present)


class Event(models.Model):
    """One entry of the append-only log."""

    type = models.CharField(max_length=8, choices=EventType)
    timestamp = models.DateTimeField(default=timezone.now, db_index=True)
    actor = models.CharField(max_length=150)
    actor_kind = models.CharField(max_length=8, choices=ActorKind)
    # The agent or person behind the actor, also when that is an external name.
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, db_index=False, related_name="events")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, db_index=False, related_name="+"
    )
    device = models.ForeignKey(Device, models.PROTECT, null=True, blank=True, db_index=False, related_name="+")
    thread = models.ForeignKey(Thread, models.PROTECT, null=True, blank=True, db_index=False, related_name="events")
    # The agent's project at the time. A message from no agent has its recipients', if they are all in one.
    project = models.ForeignKey(Project, models.PROTECT, null=True, blank=True, db_index=False, related_name="events")
    status = models.CharField(max_length=10, blank=True, help_text="The new status, or what happened in a life event.")
    context = models.CharField(max_length=100, blank=True)
    detail = models.TextField(blank=True)
    is_edit = models.BooleanField(default=False, help_text="If so, the detail is the path of the file.")
    file_name = models.CharField(max_length=255, blank=True)
    exchange = models.ForeignKey(
        Exchange, models.SET_NULL, null=True, blank=True, db_index=False, related_name="events"
    )
    data = models.JSONField(default=dict, blank=True)

    class Meta:
        indexes = [
            models.Index(name="events_by_type", fields=["type", "id"]),
            models.Index(name="events_by_actor", fields=["actor", "id"]),
            models.Index(name="events_by_actor_and_type", fields=["actor", "type", "id"]),
            models.Index(name="edits_by_agent", fields=["agent", "id"], condition=Q(is_edit=True)),
            _sparse_index("file_name", Q(is_edit=True)),
            _sparse_index("thread", Q(thread__isnull=False)),
            _sparse_index("project", Q(project__isnull=False)),
            models.Index(
                name="events_by_project_and_type", fields=["project", "type", "id"], condition=Q(project__isnull=False)
            ),
            _sparse_index("exchange", Q(exchange__isnull=False)),
            models.Index(name="events_by_status", fields=["status", "id"]),
            models.Index(name="events_by_context", fields=["context", "id"]),
        ]

    def __str__(self) -> str:
        return f"#{self.pk} {self.type}"
