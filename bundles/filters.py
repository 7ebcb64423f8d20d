import django_filters as filters
from django.db.models import Q

from bundles.selectors.bundles import find_bundle
from messaging.filters import AnyOf, IdFilter
from messaging.selectors.agents import written_by


class BundleFilter(filters.FilterSet):  # type: ignore[misc]
    agent = AnyOf(
        lambda typed: written_by(typed, "created_by", "agent__device"), help_text="The author: a name, or name:DEVICE."
    )
    extends = AnyOf(lambda typed: Q(parent=find_bundle(typed)), help_text="Bundles that extend this one.")
    after = IdFilter(field_name="event", lookup_expr="gt", help_text="Bundles with a higher event id.")
    before = IdFilter(field_name="event", lookup_expr="lt", help_text="Bundles with a lower event id.")
