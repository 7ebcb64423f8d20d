from django.db import models

from messaging import limits


class Project(models.Model):
    """A label for agents that work on one thing, and for what they do."""

    name = models.CharField(max_length=limits.PROJECT_NAME_LENGTH, unique=True)

    def __str__(self) -> str:
        return self.name


class ProjectKey(models.Model):
    """What a project's repository is known by: `origin:` and the hash of an address, or `root:` and a first commit."""

    key = models.CharField(primary_key=True, max_length=71)
    project = models.ForeignKey(Project, models.CASCADE, related_name="keys")

    def __str__(self) -> str:
        return self.key
