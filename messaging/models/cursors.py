from django.db import models


class Cursor(models.Model):
    """How far one reader of the log has come."""

    reader = models.CharField(primary_key=True, max_length=32)
    position = models.BigIntegerField(default=0, help_text="It has dealt with every event up to this id.")

    def __str__(self) -> str:
        return self.reader
