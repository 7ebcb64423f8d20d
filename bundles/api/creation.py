from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from bundles import limits
from bundles.api.bodies import BundleBody, ContentsBody, Count, HandoffBody, HashesBody
from bundles.filters import BundleFilter
from bundles.selectors.bundles import bundles_to_present, present_bundle
from bundles.selectors.drafts import prepare
from bundles.selectors.handoff_drafts import draft_handoff
from bundles.selectors.trees import started_at
from bundles.services.contents import missing_contents, upload
from bundles.services.creation import create_bundle, plan_bundle
from bundles.services.handoffs import send_handoff
from bundles.services.snapshots import judge_manifest
from bundles.services.trees import judge_tree
from hcom_cli.shared.wire.bundles import BundleJSON, CreatedJSON, HandoffJSON, HashesJSON, TimedDraftJSON
from hcom_cli.shared.wire.drafts import PreparedJSON
from hcom_cli.shared.wire.files import ManifestJSON
from messaging.filters import apply_filters
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, Text
from messaging.lib.api.paging import PAGING_PARAMETERS, PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.selectors.agents import find_agent
from messaging.selectors.transcripts import DETAIL_LEVELS


class Bundles(Endpoint):
    body_limit = limits.REQUEST_BYTES

    @documented("create_bundle", body=BundleBody, answer=CreatedJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Make a bundle. Its events, exchanges and snapshots are frozen now, with credentials masked."""
        plan = plan_bundle(self.caller, **self.body(BundleBody))
        return self.created(lambda: create_bundle(self.caller, plan))

    @documented("list_bundles", page_of=BundleJSON, query=PageQuery, filters=BundleFilter)
    def get(self, request: Request) -> Response:
        """Bundles, newest first."""
        bundles = apply_filters(BundleFilter, request.query_params, bundles_to_present(), ignore=PAGING_PARAMETERS)
        query = self.query(PageQuery, only=False)
        page = paginate(request, bundles, query, key="event_id", order="desc", size_of=lambda one: len(one.description))
        return Response(page.showing([present_bundle(bundle, self.caller.device_id) for bundle in page.rows]))


class Handoffs(Endpoint):
    body_limit = limits.REQUEST_BYTES

    @documented("send_handoff", body=HandoffBody, answer=HandoffJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Send a message with a bundle. Both are stored, or neither."""
        fields = self.body(HandoffBody)
        if isinstance(fields["bundle"], dict):
            fields["bundle"]["keep_secrets"] |= fields["keep_secrets"]
            fields["bundle"] = plan_bundle(self.caller, **fields["bundle"])
        return self.created(lambda: send_handoff(self.caller, **fields))


class Manifest(Endpoint):
    body_limit = limits.REQUEST_BYTES

    @documented("check_manifest", body=BundleBody, answer=ManifestJSON)
    def post(self, request: Request) -> Response:
        """Check a bundle whose snapshots have no text yet, and say which texts are wanted. Stores nothing."""
        plan = plan_bundle(self.caller, **self.body(BundleBody))
        return Response({**judge_manifest(plan.snapshots), **({"tree": judge_tree(plan.tree)} if plan.tree else {})})


class MissingContents(Endpoint):
    @documented("find_missing_contents", body=HashesBody, answer=HashesJSON)
    def post(self, request: Request) -> Response:
        """Which of these SHA-256 hashes you have to upload before a snapshot can name them."""
        return Response({"hashes": missing_contents(self.caller, **self.body(HashesBody))})


class Contents(Endpoint):
    body_limit = 16 * limits.MIB

    @documented("upload_contents", body=ContentsBody, answer=HashesJSON)
    def post(self, request: Request) -> Response:
        """Upload files and diffs for a bundle to come. Safe to repeat. Any that no bundle takes are dropped."""
        return Response({"hashes": upload(self.caller, **self.body(ContentsBody))})


class _DirectoryQuery(Body):
    directory = Text(required=False, help_text="Paths under this folder are written relative to it.")


class _PrepareQuery(_DirectoryQuery):
    agent = Text(source="agent_name", required=False, help_text="The acting agent if none.")
    last_transcript = Count(limits.EXCHANGES, default=40)
    last_events = Count(1000, default=10, help_text="Of each category.")


class Prepare(Endpoint):
    @documented("prepare_bundle", answer=PreparedJSON, query=_PrepareQuery)
    def get(self, request: Request) -> Response:
        """An agent's recent exchanges, events and edited files, as a draft that `POST bundles/` takes."""
        return Response(prepare(self.caller, **self.query(_PrepareQuery)))


class _DraftQuery(_DirectoryQuery):
    detail = serializers.ChoiceField(DETAIL_LEVELS, default="full")
    agent = Text(required=False, help_text="The acting agent if none.")
    extends = Text(required=False, help_text="The bundle to extend, if not the one that the server would choose.")


class HandoffDraft(Endpoint):
    @documented("draft_handoff", answer=TimedDraftJSON, query=_DraftQuery)
    def get(self, request: Request) -> Response:
        """The bundle that an agent's handoff would extend, and the refs of all its work that this chain lacks."""
        query = self.query(_DraftQuery)
        agent = find_agent(self.caller, name) if (name := query.pop("agent", "")) else self.caller.acting_agent()
        return Response({**draft_handoff(self.caller, agent, **query), "started_at": started_at(agent)})
