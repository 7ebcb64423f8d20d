from django.conf import settings
from django.db import models
from django.utils import timezone

from hcomsite.notifications.models import Destination, PendingNotification

__all__ = ["Destination", "LoginAttempt", "ModerationEntry", "PendingNotification"]


class LoginAttempt(models.Model):
    """A password that was tried and not accepted. Kept in the store, so that every server process counts it."""

    account = models.CharField(max_length=64, help_text="A hash of the name typed, which may be a misplaced password.")
    address = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now, db_index=True)


class ModerationEntry(models.Model):
    """One thing that a moderator did."""

    at = models.DateTimeField(default=timezone.now)
    moderator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    action = models.CharField(max_length=40, db_index=True)
    target = models.CharField(max_length=200, db_index=True)
    reason = models.TextField()

    class Meta:
        verbose_name_plural = "moderation log"

    def __str__(self) -> str:
        return f"{self.action} {self.target}"
