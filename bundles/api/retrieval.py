import base64
import io
from typing import Any

from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from bundles import limits
from bundles.api.bodies import HashesBody, Path, PathsBody, ReadingBody, ReadingQuery
from bundles.selectors.bundles import chain_of, find_bundle, present_bundle, whole_lineage
from bundles.selectors.expansion import expand, expand_lineage
from bundles.selectors.files import compare_files, files_of, saved_copies
from bundles.selectors.trees import tree_contents, tree_of
from bundles.text.cat import read_bundle, token_counts
from hcom_cli.shared.wire.bundles import BundleJSON, CopiesJSON, ExpansionJSON, FilesJSON, SizedBundleJSON
from hcom_cli.shared.wire.files import ChangeJSON
from hcom_cli.shared.wire.trees import TreeJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, Text
from messaging.lib.api.schema import documented


def _whole_list(results: Any) -> Response:
    return Response({"results": results, "next": None})


def _in_base64(contents: list[bytes]) -> Response:
    return Response({"contents": [base64.b64encode(data).decode() for data in contents]})


class BundleDetail(Endpoint):
    @documented("get_bundle", answer=SizedBundleJSON)
    def get(self, request: Request, id: str) -> Response:
        """A bundle and the size of its text. `id` is its id, a prefix of that, or its event's id."""
        bundle, seen_from = find_bundle(id), self.caller.device_id
        tokens, with_contents = token_counts(bundle, seen_from)
        return Response({**present_bundle(bundle, seen_from), "tokens": tokens, "tokens_with_contents": with_contents})


class Chain(Endpoint):
    @documented("get_chain", page_of=BundleJSON)
    def get(self, request: Request, id: str) -> Response:
        """The bundle, and then its ancestors."""
        return _whole_list([present_bundle(bundle, self.caller.device_id) for bundle in chain_of(find_bundle(id))])


class _ExpandQuery(Body):
    contents = serializers.BooleanField(default=False, help_text="Include each saved file's text.")


class Expansion(Endpoint):
    @documented("expand_bundle", answer=ExpansionJSON, query=_ExpandQuery)
    def get(self, request: Request, id: str) -> Response:
        """All that a bundle holds."""
        return Response(expand(find_bundle(id), self.caller.device_id, **self.query(_ExpandQuery)))


class ChainExpansion(Endpoint):
    @documented("expand_chain", page_of=ExpansionJSON, query=_ExpandQuery)
    def get(self, request: Request, id: str) -> Response:
        """All that a bundle and its ancestors hold, oldest first, with nothing repeated."""
        return _whole_list(expand_lineage(find_bundle(id), self.caller.device_id, **self.query(_ExpandQuery)))


class Reading(Endpoint):
    body_limit = 32 * limits.MIB

    @documented("read_bundle", answer=str, query=ReadingQuery, media_type="text/plain")
    def get(self, request: Request, id: str) -> HttpResponse:
        """The text that `hcom bundle cat` prints, within a budget if you give one."""
        return self._text(id, self.query(ReadingQuery))

    @documented("read_bundle_with_drift", body=ReadingBody, answer=str, media_type="text/plain")
    def post(self, request: Request, id: str) -> HttpResponse:
        """The same, telling how your checkout differs. Stores nothing."""
        return self._text(id, self.body(ReadingBody))

    def _text(self, id: str, options: dict[str, Any]) -> HttpResponse:
        text = io.BytesIO()
        text.writelines(map(str.encode, read_bundle(find_bundle(id), self.caller.device_id, **options)))
        return HttpResponse(text.getvalue(), content_type="text/plain; charset=utf-8")


class _FilesQuery(Body):
    chain = serializers.BooleanField(default=False, help_text="Its ancestors' too, oldest first.")


class Files(Endpoint):
    @documented("list_bundle_files", page_of=FilesJSON, query=_FilesQuery)
    def get(self, request: Request, id: str) -> Response:
        """What a client needs to compare a bundle with a checkout: its commit, and each file's hashes."""
        bundle = find_bundle(id)
        bundles = whole_lineage(bundle) if self.query(_FilesQuery)["chain"] else [bundle]
        files = files_of(bundles)
        return _whole_list([{"bundle_id": one.pk, "checkout": one.checkout, "files": files[one.pk]} for one in bundles])


class _FileQuery(Body):
    path = Path()
    diff = serializers.BooleanField(default=False, help_text="Its uncommitted diff instead.")


class File(Endpoint):
    @documented("get_saved_file", answer=bytes, query=_FileQuery, media_type="application/octet-stream")
    def get(self, request: Request, id: str) -> HttpResponse:
        """One saved copy, byte for byte."""
        query = self.query(_FileQuery)
        (data,) = saved_copies(find_bundle(id), [query["path"]], diff=query["diff"])
        return HttpResponse(data, content_type="application/octet-stream")


class Copies(Endpoint):
    @documented("get_saved_files", body=PathsBody, answer=CopiesJSON)
    def post(self, request: Request, id: str) -> Response:
        """Several saved copies in base64, in the order asked for. Stores nothing."""
        paths = list(dict.fromkeys(self.body(PathsBody)["paths"]))
        return _in_base64(saved_copies(find_bundle(id), paths))


class WorkingTree(Endpoint):
    @documented("get_tree", answer=TreeJSON)
    def get(self, request: Request, id: str) -> Response:
        """The commits and uncommitted changes that a handoff carries, with their contents by hash."""
        return Response(tree_of(find_bundle(id)))


class TreeContents(Endpoint):
    @documented("get_tree_contents", body=HashesBody, answer=CopiesJSON)
    def post(self, request: Request, id: str) -> Response:
        """Contents of its working tree in base64, in the order asked for. Stores nothing."""
        return _in_base64(tree_contents(find_bundle(id), list(dict.fromkeys(self.body(HashesBody)["hashes"]))))


class _CompareQuery(Body):
    to = Text(help_text="The newer bundle.")


class Comparison(Endpoint):
    @documented("compare_bundles", page_of=ChangeJSON, query=_CompareQuery)
    def get(self, request: Request, id: str) -> Response:
        """Which files another bundle has added, removed, changed or left unchanged."""
        return _whole_list(compare_files(find_bundle(id), find_bundle(self.query(_CompareQuery)["to"])))
