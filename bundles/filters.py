import django_filters as filters
from django.db.models import Q

from bundles.selectors.bundles import find_bundle
from bundles.selectors.by_file import holding_file
from messaging.filters import AnyOf, IdFilter
from messaging.lib.id_filters import IdColumn, few_ids
from messaging.models import Event, EventType
from messaging.selectors.agents import written_by
from messaging.selectors.projects import in_project, project_called


def _of_project(typed: str) -> Q:
    """A few are fetched by their ids. Of many, a walk of the list soon finds a page."""
    ids = few_ids(IdColumn(Event.objects.filter(in_project(typed), type=EventType.BUNDLE)))
    return Q(event__project=project_called(typed), event__type=EventType.BUNDLE) if ids is None else Q(event__in=ids)


class BundleFilter(filters.FilterSet):  # type: ignore[misc]
    agent = AnyOf(
        lambda typed: written_by(typed, "created_by", "agent__device"), help_text="The author: a name, or name:DEVICE."
    )
    file = AnyOf(holding_file, help_text="Bundles that hold or change this file: its path, or the end of that.")
    project = AnyOf(_of_project)
    extends = AnyOf(lambda typed: Q(parent=find_bundle(typed)), help_text="Bundles that extend this one.")
    after = IdFilter(field_name="event", lookup_expr="gt", help_text="Bundles with a higher event id.")
    before = IdFilter(field_name="event", lookup_expr="lt", help_text="Bundles with a lower event id.")
