"""Enrolling machines, and who may make, see and revoke which credential."""

import base64
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from messaging.callers import BIGBOSS, Caller, check_external_name
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.limits import LARGEST_ID
from messaging.models import Agent, Device, OneTimeCode, Token
from messaging.selectors.agents import find_agent
from messaging.services import credentials
from messaging.services.agents import stop_agent

LONGEST_INVITATION_MINUTES = 7 * 24 * 60


class Attempt(NamedTuple):
    """What makes a request for a token the same as an earlier one: its own credential and its Idempotency-Key."""

    credential: str
    key: str

    @property
    def secret(self) -> str:
        """Derived, not drawn, so that a repeat gets the same token although we never store it."""
        entropy = salted_hmac("hcom token", f"{self.credential}\n{self.key}", algorithm="sha256").digest()
        return f"hcom_{base64.urlsafe_b64encode(entropy).decode().rstrip('=')}"

    def earlier_token(self) -> Token | None:
        return Token.objects.filter(digest=credentials.digest_of(self.secret)).first()

    def store_token(self, **fields: object) -> Token:
        return Token.objects.create(digest=credentials.digest_of(self.secret), **fields)


def invite(minutes: int) -> str:
    if not 1 <= minutes <= LONGEST_INVITATION_MINUTES:
        raise Refused("bad_lifetime", f"An invitation lasts from 1 to {LONGEST_INVITATION_MINUTES:,} minutes.")
    return credentials.issue_code(OneTimeCode.Purpose.INVITE, timedelta(minutes=minutes))


def enrol(attempt: Attempt, name: str = "") -> Token:
    """Spend an invitation, which is the attempt's credential, on a new device and its token."""
    with writing():
        if (token := attempt.earlier_token()) and token.revoked_at is None:
            return token
        if not credentials.redeem_code(OneTimeCode.Purpose.INVITE, attempt.credential):
            raise Refused(
                "bad_invitation",
                "The invitation is unknown, has been used or has expired.",
                "`hcom-server invite`, on the server, makes a new one.",
                401,
            )
        return attempt.store_token(device=credentials.add_device(name), label="enrolment")


def create_narrow_token(
    caller: Caller, attempt: Attempt, *, agent: str | None = None, bot: str | None = None, label: str = ""
) -> Token:
    if not caller.is_whole_device:
        raise Refused("forbidden", "Only a device's own token can make tokens.", status=403)
    if (agent is None) == (bot is None):
        raise Refused("invalid", "A token is for either one agent or one bot.", "Give `agent` or `bot`.")
    with writing():
        only_agent = None if agent is None else _own_agent(caller, agent)
        if token := attempt.earlier_token():
            if (token.agent, token.bot_name, token.label) != (only_agent, bot or "", label):
                raise Refused("idempotency_key_reused", "This Idempotency-Key made a different token.", status=409)
            return token
        if bot is not None:
            _check_bot_name(caller, bot)
        return attempt.store_token(device_id=caller.device_id, agent=only_agent, bot_name=bot or "", label=label)


def _own_agent(caller: Caller, name: str) -> Agent:
    agent = find_agent(caller, name)
    if not caller.controls(agent):
        raise Refused("forbidden", f"{agent} belongs to another device.", "Make its token there.", 403)
    return agent


def _check_bot_name(caller: Caller, name: str) -> None:
    if name.lower() == BIGBOSS:
        raise Refused("forbidden", "A bot cannot be called bigboss: agents take that name for a person's.", status=403)
    check_external_name(caller, name)


def _manages_everyone(caller: Caller) -> bool:
    return caller.is_owner or caller.is_staff


def tokens_managed_by(caller: Caller) -> QuerySet[Token]:
    tokens = Token.objects.select_related("agent")
    if _manages_everyone(caller):
        return tokens
    if not caller.is_whole_device:
        raise Refused("forbidden", "Only a device's own token and staff can see or revoke tokens.", status=403)
    return tokens.filter(device=caller.device_id)


def revoke_token(caller: Caller, token_id: int) -> Token:
    """Safe to repeat."""
    tokens = tokens_managed_by(caller)
    if token_id > LARGEST_ID or (token := tokens.filter(pk=token_id).first()) is None:
        raise Refused("unknown_token", f"You have no token {token_id}.", "`hcom tokens list` shows their ids.", 404)
    credentials.revoke_token(token)
    return tokens.get(pk=token_id)


def revoke_device(caller: Caller, device_id: str) -> Device:
    """Revoke its tokens and stop its agents, so that nobody goes on writing to those. Safe to repeat."""
    device_id = device_id.upper()
    if not _manages_everyone(caller) and not (caller.is_whole_device and caller.device_id == device_id):
        raise Refused("forbidden", "Only the owner's device, staff or a device itself can revoke it.", status=403)
    with writing():
        if (device := Device.objects.filter(pk=device_id).first()) is None:
            raise Refused(
                "unknown_device", f"There is no device {device_id[:40]!r}.", "`hcom tokens devices` lists them.", 404
            )
        if device.is_owner:
            raise Refused("owner_device", "The owner's device cannot be revoked.", "Revoke its tokens instead.", 409)
        for agent in device.agents.filter(stopped_at=None):
            stop_agent(Caller(device.pk, os_user="hcom"), str(agent), "Its device was revoked.")
        credentials.revoke_device(device)
    return Device.objects.get(pk=device_id)
