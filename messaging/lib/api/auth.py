from typing import Any
from urllib.parse import unquote

from rest_framework import authentication, permissions
from rest_framework.request import Request

from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.services.credentials import authenticate_token


class TokenAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Caller] | None:
        meta = request.META
        if "HTTP_AUTHORIZATION" not in meta:
            return None
        scheme, _, secret = meta["HTTP_AUTHORIZATION"].strip().partition(" ")
        if scheme.lower() != "bearer":
            raise Refused("bad_token", "Send the token as `Authorization: Bearer TOKEN`.", status=401)
        agent_name, os_user = meta.get("HTTP_HCOM_AGENT", "").strip(), unquote(meta.get("HTTP_HCOM_USER", ""))
        return None, authenticate_token(secret.strip(), agent_name=agent_name, os_user=os_user)

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class SessionAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Caller] | None:
        found = super().authenticate(request)
        if found and request.META.get("HTTP_HCOM_AGENT", "").strip():
            raise Refused(
                "forbidden",
                "A browser's login acts as its person, so it cannot use the Hcom-Agent header.",
                "Leave the header empty, or send a token from `hcom token` (Authorize, on the API page).",
                403,
            )
        return (found[0], Caller.for_user(found[0])) if found else None


class HasCredential(permissions.BasePermission):
    message = "A bot's token can only send messages and read the replies to them."

    def has_permission(self, request: Request, view: Any) -> bool:
        caller: Any = request.auth
        return caller is not None and (not caller.bot_name or getattr(view, "open_to_bots", False))
