import secrets

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hcom_cli.shared.wire.tokens import DeviceJSON, NewTokenJSON, TokenJSON
from messaging.lib.api.base import Endpoint
from messaging.lib.api.fields import Body, Text
from messaging.lib.api.paging import PageQuery, paginate
from messaging.lib.api.schema import documented
from messaging.lib.errors import Refused
from messaging.models import Device, Token
from messaging.selectors.accounts import account_of
from messaging.selectors.tokens import all_devices, tokens_managed_by
from messaging.services import enrolment


def _present_device(device: Device) -> DeviceJSON:
    account = account_of(device)
    return {
        "id": device.id,
        "name": device.name,
        "is_owner": device.is_owner,
        "account": account.get_username() if account else None,
        "created_at": device.created_at,
        "revoked_at": device.revoked_at,
    }


def _present_token(token: Token, current_id: int | None = None) -> TokenJSON:
    return {
        "id": token.pk,
        "device": token.device_id,
        "agent": token.agent.name if token.agent else None,
        "bot": token.bot_name or None,
        "label": token.label,
        "is_current": token.pk == current_id,
        "created_at": token.created_at,
        "revoked_at": token.revoked_at,
    }


def _new_token(token: Token, attempt: enrolment.Attempt) -> Response:
    answer: NewTokenJSON = {**_present_token(token), "token": attempt.secret}
    return Response(answer, status=201, headers={"Cache-Control": "no-store"})


def _bearer(request: Request) -> str:
    return str(request.headers.get("Authorization", "")).strip().partition(" ")[2].strip()


def _attempt(request: Request, credential: str) -> enrolment.Attempt:
    return enrolment.Attempt(credential, request.headers.get("Idempotency-Key") or secrets.token_hex())


class EnrolBody(Body):
    name = Text(required=False, max_length=100, help_text="What people call the machine, such as its host name.")


class Enrolments(Endpoint):
    # The invitation is this call's credential, and the service checks it as it spends it.
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(auth=[{"token": []}])  # type: ignore[list-item]
    @documented("enrol", body=EnrolBody, answer=NewTokenJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Become a device. Send the code from `hcom-server invite` in place of a token."""
        if not (code := _bearer(request).lower()):
            raise Refused("no_token", "This needs an invitation.", "Send `Authorization: Bearer CODE`.", 401)
        attempt = _attempt(request, code)
        return _new_token(enrolment.enrol(attempt, **self.body(EnrolBody)), attempt)


class Devices(Endpoint):
    @documented("list_devices", page_of=DeviceJSON)
    def get(self, request: Request) -> Response:
        """Every device, revoked ones too, in one page."""
        self.query(serializers.Serializer)
        return Response({"results": list(map(_present_device, all_devices())), "next": None})


class DeviceRevocation(Endpoint):
    @documented("revoke_device", answer=DeviceJSON)
    def post(self, request: Request, id: str) -> Response:
        """Revoke all of a device's tokens, and stop its agents. For the owner's device, staff and the device itself."""
        return Response(_present_device(enrolment.revoke_device(self.caller, id)))


class TokenBody(Body):
    agent = Text(required=False, help_text="The one agent of this device that it can act as.")
    bot = Text(required=False, help_text="Or the one external name that it can send under.")
    label = Text(required=False, max_length=100)  # type: ignore[assignment]


class Tokens(Endpoint):
    @documented("create_token", body=TokenBody, answer=NewTokenJSON, status=201, idempotent=True)
    def post(self, request: Request) -> Response:
        """Make a narrow token. No later call shows it."""
        attempt = _attempt(request, _bearer(request))
        return _new_token(enrolment.create_narrow_token(self.caller, attempt, **self.body(TokenBody)), attempt)

    @documented("list_tokens", page_of=TokenJSON, query=PageQuery)
    def get(self, request: Request) -> Response:
        """This device's tokens, revoked ones too. The owner's device and staff see every device's."""
        page = paginate(request, tokens_managed_by(self.caller), self.query(PageQuery))
        return Response(page.showing([_present_token(token, self.caller.token_id) for token in page.rows]))


class TokenRevocation(Endpoint):
    @documented("revoke_token", answer=TokenJSON)
    def post(self, request: Request, id: int) -> Response:
        """Revoke a token. Its open waits and streams end at once."""
        return Response(_present_token(enrolment.revoke_token(self.caller, id), self.caller.token_id))
