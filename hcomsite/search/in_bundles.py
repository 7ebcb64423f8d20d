"""Searching what bundles hold: the names of their files, their saved text, their commits and their exchanges."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse

from bundles.models import BundleChange, BundleCommit, BundleExchange, BundleFile, ContentWords
from bundles.search_indexes import CHANGE_NAMES, CONTENTS, FILE_NAMES
from bundles.selectors.files import read_contents
from bundles.services.indexing import texts_of
from hcomsite.search.excerpts import best_line
from hcomsite.search.in_transcripts import holders_in
from hcomsite.search.query import Query
from hcomsite.search.source import Match, Place, Source, event_facts, matches_of, owned
from messaging.lib.pages.highlighting import diff_lines, lines_of
from messaging.models import Exchange

_FACTS = {**event_facts("bundle__event"), "bundle_id": "bundle", "title": "bundle__title"}
# What can hold a content: the rows, their column, and the facts that they add.
_HOLDERS: dict[str, tuple[QuerySet[Any], str, dict[str, str]]] = {
    "file": (BundleFile.objects.all(), "content", {"path": "path"}),
    "diff": (BundleFile.objects.all(), "diff", {"path": "path"}),
    "version": (BundleChange.objects.filter(is_base=False), "content", {"path": "path"}),
    "commit": (BundleCommit.objects.all(), "content", {"commit_id": "commit_id"}),
    "exchange": (BundleExchange.objects.all(), "content", {"position": "position", "exchange": "source"}),
}


class _InBundles(Source):
    type = "bundle"

    def span(self, query: Query, below: int) -> tuple[int, int]:
        return 0, 0 if query.thread else below


class FileNames(_InBundles):
    index, route = FILE_NAMES, "bundle-file"

    def rows(self) -> QuerySet[Any]:
        return BundleFile.objects.all()

    def candidates(self, query: Query, keys: list[int]) -> list[Match]:
        rows = owned(self.rows().filter(pk__in=keys), query.events, "bundle__event")
        return matches_of(rows, "pk", _FACTS | {"path": "path"})

    def texts(self, query: Query, matches: list[Match]) -> dict[int, list[str]]:
        return {match.key: [match.facts["path"]] for match in matches}

    def place(self, query: Query, match: Match, texts: list[str]) -> Place:
        return Place(reverse(self.route, args=[match.facts["bundle_id"], match.key]), {})


class ChangeNames(FileNames):
    index, route = CHANGE_NAMES, "bundle-version"

    def rows(self) -> QuerySet[Any]:
        return BundleChange.objects.filter(is_base=False)

    def confirmed(self, query: Query, candidates: list[Match]) -> list[Match]:
        """The last version of each path of a working tree, unless the bundle lists the file as well."""
        same = Q(bundle=OuterRef("bundle"), path=OuterRef("path"))
        rows = self.rows().filter(pk__in=[match.key for match in candidates])
        repeats = Exists(BundleFile.objects.filter(same)) | Exists(self.rows().filter(same, pk__gt=OuterRef("pk")))
        kept = set(rows.exclude(repeats).values_list("pk", flat=True))
        return [match for match in candidates if match.key in kept]


class Contents(_InBundles):
    """A text that many bundles hold is found once, in the first of them that passes the filters."""

    index = CONTENTS

    def candidates(self, query: Query, keys: list[int]) -> list[Match]:
        firsts = {}
        for kind, (rows, column, _) in _HOLDERS.items():
            holders = owned(rows.filter(**{column: OuterRef("content")}), query.events, "bundle__event")
            firsts[kind] = Subquery(holders.order_by("pk").values("pk")[:1])
        contents: list[Any] = list(ContentWords.objects.filter(pk__in=keys).values("pk", "content", **firsts))
        found: dict[int, Match] = {}
        for kind, (rows, _, facts) in _HOLDERS.items():
            held = {content[kind]: content for content in contents if content[kind]}
            for when, row, known in matches_of(rows.filter(pk__in=held), "pk", _FACTS | facts):
                key = held[row]["pk"]
                if key not in found or known["event_id"] < found[key].facts["event_id"]:
                    found[key] = Match(when, key, known | {"holder": kind, "row": row, "sha256": held[row]["content"]})
        return [found[key] for key in sorted(found, reverse=True)]

    def confirmed(self, query: Query, candidates: list[Match]) -> list[Match]:
        """Leaves out the copy of an exchange that this search finds in its transcript."""
        sources = Exchange.objects.filter(pk__in=[one for match in candidates if (one := match.facts.get("exchange"))])
        readable = list(owned(sources, query.exchanges, "pk").values_list("pk", flat=True))
        found = holders_in(query, readable)
        return [match for match in candidates if match.facts.get("exchange") not in found]

    def texts(self, query: Query, matches: list[Match]) -> dict[int, list[str]]:
        by_hash = {match.facts["sha256"]: match for match in matches}
        return {
            by_hash[sha256].key: texts_of(data, is_exchange=by_hash[sha256].facts["holder"] == "exchange")
            for sha256, data in read_contents(by_hash)
        }

    def place(self, query: Query, match: Match, texts: list[str]) -> Place:
        facts, text = match.facts, "".join(texts)
        kind, bundle_id = facts["holder"], facts["bundle_id"]
        if kind in ("exchange", "commit"):
            return Place(reverse(f"bundle-{kind}", args=[bundle_id, facts.get("commit_id") or facts["position"]]), {})
        path = reverse("bundle-version" if kind == "version" else "bundle-file", args=[bundle_id, facts["row"]])
        if kind == "diff":
            return Place(path, {"diff": "", "lines": best_line(diff_lines(text), query)}, "lines")
        line = best_line(lines_of(text), query)
        return Place(path, {"lines": line}, f"L{line}")
