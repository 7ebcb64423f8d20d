from django.db.models import Q

from messaging.models import Project


def project_called(typed: str) -> Project | None:
    return Project.objects.filter(name=typed.strip().lower()).first()


def in_project(typed: str) -> Q:
    """For agents and events. The id is looked up first, so that the database starts from the project's index."""
    project = project_called(typed)
    return Q(project=project.pk) if project else Q(pk__in=[])
