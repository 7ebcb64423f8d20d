from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.messages import MessageJSON, RetractedJSON, SentJSON, ThreadJSON
from messaging.api.events import EventListing, WaitingPageQuery, page_of_events
from messaging.filters import MessageFilter, ThreadFilter, apply_filters
from messaging.lib import wakeups
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, ListOf, Text
from messaging.lib.api.paging import PAGING_PARAMETERS, PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.models import Event
from messaging.selectors.events import event_rows
from messaging.selectors.inbox import present_to
from messaging.selectors.messages import find_message, messages_visible_to, open_requests
from messaging.selectors.threads import find_thread, present_thread, threads_to_present
from messaging.services.deliveries import retract_message
from messaging.services.sending import screen_message, send_message


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class _ReplyTo(serializers.CharField):
    pass


class MessageBody(Body):
    """Parses to the keyword arguments of `send_message`."""

    to = ListOf(child=Text(), required=False, help_text='Targets, such as "@luna".')
    text = Text()
    intent = Text(required=False, allow_null=True, help_text="inform (the default), request or ack.")
    reply_to = _ReplyTo(required=False, allow_null=True, help_text='123 or "123:BOXE".')
    thread = Text(required=False, allow_null=True)
    keep_secrets = serializers.BooleanField(default=False, help_text="Do not mask tokens and private keys in the text.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # An Idempotency-Key takes the write lock before the service runs, and a scan must not hold that lock.
        return {**attrs, "text": screen_message(attrs["text"], attrs.get("thread"), attrs["keep_secrets"])}

    def get_fields(self) -> dict[str, Any]:
        sender = Text(source="alias", required=False, allow_null=True, help_text="An external name to send as.")
        return {**super().get_fields(), "from": sender}


class Messages(EventListing):
    open_to_bots = True

    @documented(
        "send_message",
        body=MessageBody,
        example={"to": ["@bigboss"], "text": "Hello from the API", "intent": "inform"},
        answer=SentJSON,
        status=201,
        idempotent=True,
    )
    def post(self, request: Request) -> Response:
        """Send a message. When this answers, it is on disk."""
        fields = self.body(MessageBody)
        return self.created(lambda: send_message(self.caller, **fields))

    @documented("list_messages", page_of=MessageJSON, query=WaitingPageQuery, filters=MessageFilter)
    def get(self, request: Request) -> Response:
        """Messages, oldest first. With `reply_to` and `wait`, this waits for an answer."""
        parent = request.query_params.get("reply_to", "")
        key = wakeups.replies_key(int(parent)) if parent.isdecimal() and len(parent) < 20 else wakeups.EVENTS
        messages = messages_visible_to(self.caller)
        return self.list_or_wait(messages, MessageFilter, lambda rows, _: present_to(self.caller, rows), key)


class MessageDetail(Endpoint):
    open_to_bots = True

    @documented("get_message", answer=MessageJSON)
    def get(self, request: Request, id: int) -> Response:
        """A message, and each recipient's state."""
        event = find_message(self.caller, id)
        return Response(present_to(self.caller, event_rows(Event.objects.filter(pk=event.pk)))[0])


class Retraction(Endpoint):
    open_to_bots = True

    @documented("retract_message", answer=RetractedJSON)
    def post(self, request: Request, id: int) -> Response:
        """Withdraw your message from those who have not seen it, and tell those who have."""
        return Response(retract_message(self.caller, id))


class _RequestsQuery(PageQuery):
    side = serializers.ChoiceField(["owed", "awaited"], default="owed", help_text="Requests to you, or from you.")


class Requests(Endpoint):
    @documented("list_open_requests", page_of=MessageJSON, query=_RequestsQuery)
    def get(self, request: Request) -> Response:
        """Requests that still lack an answer, oldest first. With no agent, those owed are the ones to @bigboss."""
        query = self.query(_RequestsQuery)
        page = page_of_events(request, open_requests(self.caller, owed=query["side"] == "owed"), query)
        return Response(page.showing(present_to(self.caller, page.rows)))


class Threads(Endpoint):
    @documented("list_threads", page_of=ThreadJSON, query=PageQuery, filters=ThreadFilter)
    def get(self, request: Request) -> Response:
        """Threads, the most recently active first."""
        threads = apply_filters(ThreadFilter, request.query_params, threads_to_present(), ignore=PAGING_PARAMETERS)
        page = paginate(request, threads, self.query(PageQuery, only=False), key="last_event_id", order="desc")
        return Response(page.showing([present_thread(thread, self.caller.device_id) for thread in page.rows]))


class ThreadDetail(Endpoint):
    @documented("get_thread", answer=ThreadJSON)
    def get(self, request: Request, name: str) -> Response:
        """A thread and its members. Its messages are at `messages/?thread=NAME`."""
        return Response(present_thread(find_thread(name), self.caller.device_id))
