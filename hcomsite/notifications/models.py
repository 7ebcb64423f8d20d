from django.db import models
from django.utils import timezone

from messaging.models import Event


class Kind(models.TextChoices):
    MAIL = "mail", "Mail for @bigboss"
    BLOCKED = "blocked", "A blocked agent"
    FAILED = "failed", "A failed turn"
    PAUSED = "paused", "A paused loop"


class Destination(models.Model):
    """A service that people are notified through."""

    sealed_url = models.TextField(help_text="Its Apprise URL, encrypted.")
    label = models.CharField(max_length=60, help_text="As much of the URL as may be shown.")
    kinds = models.CharField(max_length=100, help_text="With commas between.")
    heard_until = models.BigIntegerField(help_text="It hears only of events with a higher id.")
    created_at = models.DateTimeField(default=timezone.now)
    last_sent_at = models.DateTimeField(null=True, blank=True)
    next_attempt_at = models.DateTimeField(default=timezone.now, help_text="Nothing is sent to it before this.")
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    last_error = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name = "notification destination"

    def __str__(self) -> str:
        return self.label


class PendingNotification(models.Model):
    """An event that a destination is yet to hear of. Its text is read when it is sent, so a redaction reaches it."""

    destination = models.ForeignKey(Destination, models.CASCADE, related_name="pending")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    ready_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.kind} #{self.event_id}"
