"""A read-only admin whose lists stay quick on a table of any size."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Model, Q, QuerySet
from django.db.models.functions import Left
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from hcom_cli.shared.text.terminal import safe_line
from messaging.lib.admin.actions import ACTIONS, MOST_TARGETS
from messaging.lib.errors import Refused
from messaging.lib.search_index import Index, matching_keys, words_of
from messaging.limits import LARGEST_ID

_ROWS_REACHED = 1000
_TOO_LARGE_FOR_AN_ID = re.compile(r"[-+]?[\d_]{19,}")


class _NewestRows(Paginator[Any]):
    """Counts no further than the rows that its pages reach."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return len(rows.values_list("pk")[:_ROWS_REACHED])

    @property
    def is_cut(self) -> bool:
        return self.count == _ROWS_REACHED


class BoundedIds(admin.ModelAdmin[Any]):
    """Turns away an id that no row can have, before it overflows the database's integers."""

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if _TOO_LARGE_FOR_AN_ID.fullmatch(object_id.strip()):
            raise Http404
        return super().get_object(request, object_id, from_field)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        filters = (value for name, values in request.GET.lists() if name != "q" for value in values)
        typed = chain(request.POST.getlist("_selected_action"), *(value.split(",") for value in filters))
        if any(_TOO_LARGE_FOR_AN_ID.fullmatch(one.strip()) for one in typed):
            raise Http404
        return super().changelist_view(request, extra_context)


class RecordAdmin(BoundedIds):
    """Open to all staff. `search_fields` are matched whole, so that an index can find them."""

    change_form_template = "admin/record.html"
    paginator = _NewestRows
    list_per_page = 25
    list_max_show_all = 0
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    ordering = ("-pk",)
    sortable_by = ()
    # A full-text index that the list's search box also uses.
    text_index: Index | None = None
    # Long texts, which a list leaves in the database. The start of the first is the column `beginning`.
    texts: tuple[str, ...] = ()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return request.user.is_active and request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        return rows.defer(*self.texts).annotate(start_of_text=Left(self.texts[0], 400)) if self.texts else rows

    @admin.display(description="text")
    def beginning(self, row: Any) -> str:
        return safe_line(row.start_of_text, 90)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip().removeprefix("#")):
            return queryset, False
        if _TOO_LARGE_FOR_AN_ID.fullmatch(term):
            return queryset.filter(self._holding_words(request, term)), False
        wanted = self._holding_words(request, term)
        for field in self.search_fields:
            # A word is no value for a column of numbers.
            with suppress(ValueError):
                queryset.filter(**{field: term})
                wanted |= Q(**{field: term})
        return queryset.filter(wanted), False

    def _holding_words(self, request: HttpRequest, term: str) -> Q:
        try:
            if self.text_index and (words := words_of(term)):
                keys = matching_keys(self.text_index, words, below=LARGEST_ID, limit=_ROWS_REACHED)
                return Q(**{f"{self.text_index.key}__in": keys})
        except Refused as refusal:
            messages.error(request, refusal.detail)
        return Q(pk__in=[])

    def _moderation_actions(self) -> dict[str, str]:
        return {name: action.label for name, action in ACTIONS.items() if action.model is self.model}

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {name: (_ask_why(name), name, f"{label}…") for name, label in self._moderation_actions().items()}

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        return super().change_view(request, object_id, form_url, {"moderation_actions": self._moderation_actions()})


def _ask_why(name: str) -> Callable[[Any, HttpRequest, QuerySet[Any]], HttpResponse | None]:
    def ask(model_admin: Any, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
        keys = list(chosen.values_list("pk", flat=True)[: MOST_TARGETS + 1])
        if len(keys) > MOST_TARGETS:
            messages.error(request, f"Choose at most {MOST_TARGETS} at a time.")
            return None
        query = urlencode({"id": keys, "next": request.get_full_path()}, doseq=True)
        return redirect(f"{reverse('moderate', args=[name])}?{query}")

    return ask
