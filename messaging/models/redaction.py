from django.db import models

from messaging.models.agents import Agent


class Fingerprint(models.Model):
    """Enough to recognise a redacted text when it is sent again, without holding the text."""

    class Form(models.TextChoices):
        EXACT = "exact", "a text as it was pasted"
        BARE = "bare", "a text without its spacing, quotes and escapes"
        FILE = "file", "a whole saved file or diff"

    form = models.CharField(max_length=5, choices=Form)
    digest = models.CharField(max_length=64, db_index=True)
    salt = models.CharField(max_length=32, blank=True)
    length = models.PositiveIntegerField(default=0)
    outline = models.CharField(max_length=8, blank=True, help_text="Two bits of each of the text's middle bytes.")
    agent = models.ForeignKey(
        Agent, models.CASCADE, null=True, blank=True, related_name="+", help_text="If set, only in its transcript."
    )

    class Meta:
        indexes = [models.Index(name="fingerprints_by_form", fields=["form"])]

    def __str__(self) -> str:
        return f"fingerprint {self.pk}"
