from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.messages import MailJSON, MessageJSON, ReceiptsJSON
from messaging import limits
from messaging.api.events import EventListing, WaitingPageQuery, wait_field
from messaging.callers import check_live
from messaging.filters import MessageFilter
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, ListOf
from messaging.lib.api.paging import next_url
from messaging.lib.api.schema import documented
from messaging.lib.api.wire import to_json
from messaging.selectors.inbox import Inbox, Reader, inboxes
from messaging.selectors.messages import messages_unread_by_people, present_messages
from messaging.services.brake import engage_brake
from messaging.services.deliveries import mark_delivered
from messaging.services.statuses import confirm_receipt


class _InboxQuery(serializers.Serializer[Any]):
    wait = wait_field()
    cursor = serializers.IntegerField(default=0, min_value=0, max_value=limits.LARGEST_ID, help_text="From `next`.")
    brake = serializers.BooleanField(
        default=False, help_text="For what shows mail to a model unasked: leave out a loop that has gone on too long."
    )


def _fetch_inboxes(readers: list[Reader], *, brake: bool = False) -> dict[Reader, bytes]:
    found = inboxes(readers, brake=brake).items()
    return {reader: to_json({"results": inbox.mail, "next": None}) for reader, inbox in found if not inbox.has_more}


def _fetch_braked_inboxes(readers: list[Reader]) -> dict[Reader, bytes]:
    return _fetch_inboxes(readers, brake=True)


class InboxView(Endpoint):
    @documented("read_inbox", page_of=MailJSON, query=_InboxQuery)
    def get(self, request: Request) -> Response:
        """The agent's undelivered mail, oldest first. It stays there until you post a receipt."""
        query, agent = self.query(_InboxQuery), self.caller.acting_agent()
        reader, brake = Reader(agent.pk, agent.device_id, agent.project_id), query["brake"] and engage_brake(agent)
        if query["wait"]:
            check_live(agent)
            wakeups.watch(request, wakeups.inbox_key(agent.pk))
        inbox = inboxes([reader], after=query["cursor"], brake=brake).get(reader, Inbox([], has_more=False))
        if query["wait"] and not inbox.mail:
            fetch = _fetch_braked_inboxes if brake else _fetch_inboxes
            wakeups.hold(request, wakeups.Hold(query["wait"], None if query["cursor"] else fetch, reader))
        more = next_url(request, inbox.mail[-1]["event_id"]) if inbox.has_more else None
        return Response({"results": inbox.mail, "next": more})


class ReceiptsBody(Body):
    event_ids = ListOf(
        child=serializers.IntegerField(min_value=1, max_value=limits.LARGEST_ID), max_length=limits.LARGEST_PAGE_ROWS
    )


class Receipts(Endpoint):
    @documented("confirm_receipt", body=ReceiptsBody, answer=ReceiptsJSON)
    def post(self, request: Request) -> Response:
        """Say that the agent was shown these messages. Safe to repeat."""
        return Response({"delivered": confirm_receipt(self.caller.acting_agent(), **self.body(ReceiptsBody))})


class PeoplesInbox(EventListing):
    @documented("read_peoples_inbox", page_of=MessageJSON, query=WaitingPageQuery, filters=MessageFilter)
    def get(self, request: Request) -> Response:
        """The mail for @bigboss that no person has read, oldest first."""
        return self.list_or_wait(messages_unread_by_people(), MessageFilter, present_messages, wakeups.EVENTS)


class PeoplesReceipts(Endpoint):
    @documented("confirm_peoples_receipt", body=ReceiptsBody, answer=ReceiptsJSON)
    def post(self, request: Request) -> Response:
        """Say that a person was shown these messages. For an account, or a device's own token as no agent."""
        self.caller.check_is_person("take the people's mail")
        return Response({"delivered": mark_delivered(None, **self.body(ReceiptsBody))})
