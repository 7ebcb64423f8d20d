"""A stay is an agent's time on the bus, from a start to the next stop. Only what a session does in one is uploaded."""

from django.db import models

from messaging.models.agents import Agent


class ServerIdentity(models.Model):
    """One row, by which clients tell this server from others, whatever its address and their tokens."""

    id = models.CharField(primary_key=True, max_length=16)
    restored_at = models.DateTimeField(null=True, blank=True, help_text="When a backup was last loaded.")


class Share(models.Model):
    """The bytes of a session's file that were written during one stay. Pruning leaves it, so none comes back."""

    key = models.CharField(max_length=32, help_text="Made up by the client.")
    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False, related_name="shares")
    session = models.CharField(max_length=64, db_index=True, help_text="A digest that stands for the file.")
    start = models.PositiveBigIntegerField()
    end = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(name="share_key_per_agent", fields=["agent", "key"])]
