from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from messaging import limits


class Device(models.Model):
    """A machine that runs agents."""

    id = models.CharField(primary_key=True, max_length=4)
    name = models.CharField(max_length=100, blank=True)
    is_owner = models.BooleanField(default=False)
    # Empty for the owner's device, which belongs to whoever is the owner.
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_owner_device", fields=["is_owner"], condition=Q(is_owner=True))
        ]

    def __str__(self) -> str:
        return self.id


class Token(models.Model):
    """A credential for a whole device or, narrowed, for one of its agents or for a bot."""

    device = models.ForeignKey(Device, models.PROTECT, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    label = models.CharField(max_length=100, blank=True)
    agent = models.ForeignKey("messaging.Agent", models.PROTECT, null=True, blank=True, related_name="tokens")
    bot_name = models.CharField(max_length=limits.SENDER_NAME_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(name="token_has_one_scope", condition=Q(agent=None) | Q(bot_name=""))]

    def __str__(self) -> str:
        return f"token {self.pk} of {self.device_id}"


class OneTimeCode(models.Model):
    class Purpose(models.TextChoices):
        LOGIN = "login"
        INVITE = "invite"

    digest = models.CharField(primary_key=True, max_length=64)
    purpose = models.CharField(max_length=8, choices=Purpose)
    # Whose the device will be that an invitation enrols.
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    expires_at = models.DateTimeField()


class IdempotencyRecord(models.Model):
    """The answer that a create gave, kept so that a retry gets it again."""

    key = models.CharField(primary_key=True, max_length=64)
    fingerprint = models.CharField(max_length=64)
    answer = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
