"""Devices, tokens and one-time codes. Only hashes of secrets are stored."""

import base64
import hashlib
import random
import secrets
import string
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.lib.wakeups import EVERYONE, wake_on_commit
from messaging.models import Agent, Device, OneTimeCode, Token
from messaging.selectors.agents import find_own_agent
from messaging.selectors.tokens import valid_token


def digest_of(secret: str) -> str:
    # A fast hash is enough: these are long random strings, not passwords.
    return hashlib.sha256(secret.encode()).hexdigest()


def token_secret(entropy: bytes) -> str:
    return f"hcom_{base64.urlsafe_b64encode(entropy).decode().rstrip('=')}"


def add_device(name: str, *, is_owner: bool = False, account: User | None = None) -> Device:
    with writing():
        taken = set(Device.objects.values_list("pk", flat=True))
        while (device_id := "".join(random.choices(string.ascii_uppercase, k=4))) in taken:
            pass
        return Device.objects.create(id=device_id, name=name[:100], is_owner=is_owner, account=account)


def issue_token(
    device_id: str, *, label: str = "", agent: Agent | None = None, bot_name: str = "", secret: str = ""
) -> tuple[Token, str]:
    """The stored token and its secret, which cannot be had again. The secret is random unless one is given."""
    secret = secret or token_secret(secrets.token_bytes(32))
    with writing():
        token = Token.objects.create(
            device_id=device_id, digest=digest_of(secret), label=label, agent=agent, bot_name=bot_name
        )
    return token, secret


def revoke_tokens(tokens: QuerySet[Token]) -> None:
    """Also ends the waits and streams that they have open."""
    with writing():
        tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
        wake_on_commit([EVERYONE])


def issue_code(purpose: str, lifetime: timedelta, account: User | None = None) -> str:
    # Hex, so that it never starts with a dash and passes for a flag.
    code = secrets.token_hex(16)
    with writing():
        OneTimeCode.objects.filter(expires_at__lt=timezone.now()).delete()
        expires_at = timezone.now() + lifetime
        OneTimeCode.objects.create(digest=digest_of(code), purpose=purpose, account=account, expires_at=expires_at)
    return code


def redeem_code(purpose: str, code: str) -> OneTimeCode | None:
    with writing():
        valid = OneTimeCode.objects.filter(digest=digest_of(code), purpose=purpose, expires_at__gt=timezone.now())
        redeemed = valid.first()
        valid.delete()
    return redeemed


def authenticate_token(secret: str, *, agent_name: str = "", os_user: str = "") -> Caller:
    rows = valid_token.rows(digest_of(secret))
    if not rows:
        raise Refused("bad_token", "The token is unknown or has been revoked.", status=401)
    token_id, device_id, is_owner_device, only_agent_id, bot_name = rows[0]
    agent = None
    if agent_name:
        agent = find_own_agent(device_id, agent_name)
        if bot_name or only_agent_id not in (None, agent.pk):
            raise Refused("forbidden", f"This token cannot act as {agent.name}.", status=403)
    elif only_agent_id:
        agent = Agent.objects.get(pk=only_agent_id)
    return Caller(device_id, is_owner_device, token_id, only_agent_id, bot_name, agent, os_user=os_user)
