"""Devices, tokens and one-time codes. Only hashes of secrets are stored."""

import hashlib
import random
import secrets
import string
from datetime import timedelta
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.utils import timezone

from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.lib.transactions import writing
from messaging.lib.wakeups import EVERYONE, wake_on_commit
from messaging.models import Agent, Device, OneTimeCode, Token
from messaging.selectors.agents import agents_called, suggest_agent

_AGENT_FIELDS = [field.attname for field in Agent._meta.concrete_fields]


def digest_of(secret: str) -> str:
    # A fast hash is enough: these are long random strings, not passwords.
    return hashlib.sha256(secret.encode()).hexdigest()


def add_device(name: str, *, is_owner: bool = False) -> Device:
    with writing():
        taken = set(Device.objects.values_list("pk", flat=True))
        while (device_id := "".join(random.choices(string.ascii_uppercase, k=4))) in taken:
            pass
        return Device.objects.create(id=device_id, name=name[:100], is_owner=is_owner)


def issue_token(
    device_id: str, *, label: str = "", agent: Agent | None = None, bot_name: str = ""
) -> tuple[Token, str]:
    """The stored token and its secret, which cannot be had again."""
    secret = f"hcom_{secrets.token_urlsafe(32)}"
    with writing():
        token = Token.objects.create(
            device_id=device_id, digest=digest_of(secret), label=label, agent=agent, bot_name=bot_name
        )
    return token, secret


def revoke_token(token: Token) -> None:
    _revoke(Token.objects.filter(pk=token.pk))


def revoke_device(device: Device) -> None:
    with writing():
        Device.objects.filter(pk=device.pk, revoked_at=None).update(revoked_at=timezone.now())
        _revoke(device.tokens.all())


def _revoke(tokens: QuerySet[Token]) -> None:
    with writing():
        tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
        wake_on_commit([EVERYONE])


def issue_code(purpose: str, lifetime: timedelta) -> str:
    # Hex, so that it never starts with a dash and passes for a flag.
    code = secrets.token_hex(16)
    with writing():
        OneTimeCode.objects.filter(expires_at__lt=timezone.now()).delete()
        OneTimeCode.objects.create(digest=digest_of(code), purpose=purpose, expires_at=timezone.now() + lifetime)
    return code


def redeem_code(purpose: str, code: str) -> bool:
    with writing():
        valid = OneTimeCode.objects.filter(digest=digest_of(code), purpose=purpose, expires_at__gt=timezone.now())
        return valid.delete()[0] > 0


@Prepared
def _valid_token(digest: Any) -> QuerySet[Token, Any]:
    tokens = Token.objects.filter(digest=digest, revoked_at=None, device__revoked_at=None)
    return tokens.values_list("id", "device", "device__is_owner", "agent", "bot_name")


@Prepared
def _agent_named(device_id: Any, name: Any) -> QuerySet[Agent, Any]:
    return Agent.objects.filter(device=device_id, name=name).values_list(*_AGENT_FIELDS)


def authenticate_token(secret: str, *, agent_name: str = "", os_user: str = "") -> Caller:
    rows = _valid_token.rows(digest_of(secret))
    if not rows:
        raise Refused("bad_token", "The token is unknown or has been revoked.", status=401)
    token_id, device_id, is_owner_device, only_agent_id, bot_name = rows[0]
    agent = None
    if agent_name:
        agent = _acting_agent(device_id, agent_name)
        if bot_name or only_agent_id not in (None, agent.pk):
            raise Refused("forbidden", f"This token cannot act as {agent.name}.", status=403)
    elif only_agent_id:
        agent = Agent.objects.get(pk=only_agent_id)
    return Caller(device_id, is_owner_device, token_id, only_agent_id, bot_name, agent, os_user=os_user)


def _acting_agent(device_id: str, name: str) -> Agent:
    for row in _agent_named.rows(device_id, name.lower()):
        return Agent.from_db(DEFAULT_DB_ALIAS, _AGENT_FIELDS, row)
    namesakes = agents_called(name)
    own = [agent for agent in namesakes if agent.device_id == device_id]
    own = [agent for agent in own if agent.stopped_at is None] or own
    if len(own) == 1:
        return own[0]
    if own:
        raise Refused("ambiguous_agent", f"Several agents are named {name}.", "Give the full name, with its tag.")
    if namesakes:
        raise Refused("forbidden", f"{name} belongs to another device.", status=403)
    hint = f"`hcom start --as NAME` starts one. {suggest_agent(name, device_id)}"
    raise Refused("unknown_agent", f"No agent is named {name[:80]!r} on this device.", hint, 404)
