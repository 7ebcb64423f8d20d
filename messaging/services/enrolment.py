"""Enrolling machines, and who may make and revoke which credential."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone
from django.utils.crypto import salted_hmac

from messaging.callers import BIGBOSS, Caller, check_external_name
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.limits import LARGEST_ID
from messaging.models import Device, OneTimeCode, Token
from messaging.selectors.accounts import find_account
from messaging.selectors.agents import find_own_agent
from messaging.selectors.tokens import manages_all_devices, token_with_digest, tokens_managed_by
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
        return credentials.token_secret(entropy)

    def earlier_token(self) -> Token | None:
        return token_with_digest(credentials.digest_of(self.secret))


def invite(minutes: int, username: str | None = None) -> str:
    if not 1 <= minutes <= LONGEST_INVITATION_MINUTES:
        raise Refused("bad_lifetime", f"An invitation lasts from 1 to {LONGEST_INVITATION_MINUTES:,} minutes.")
    account = None if username is None else find_account(username)
    return credentials.issue_code(OneTimeCode.Purpose.INVITE, timedelta(minutes=minutes), account)


def enrol(attempt: Attempt, name: str = "") -> Token:
    """Spend an invitation, which is the attempt's credential, on a new device and its token."""
    with writing():
        if (token := attempt.earlier_token()) and token.revoked_at is None:
            return token
        if not (invitation := credentials.redeem_code(OneTimeCode.Purpose.INVITE, attempt.credential)):
            raise Refused(
                "bad_invitation",
                "The invitation is unknown, has been used or has expired.",
                "`hcom-server invite`, on the server, makes a new one.",
                401,
            )
        device = credentials.add_device(name, account=invitation.account)
        return credentials.issue_token(device.pk, label="enrolment", secret=attempt.secret)[0]


def assign_device(device_id: str, username: str | None) -> Device:
    """For the server's shell alone: from the admin, staff could give themselves the right to run commands there."""
    with writing():
        device = _find_device(device_id.upper())
        if device.is_owner:
            raise Refused("owner_device", "The owner's device always belongs to the owner.", status=409)
        device.account = None if username is None else find_account(username)
        device.save(update_fields=["account"])
    return device


def _find_device(device_id: str) -> Device:
    if (device := Device.objects.filter(pk=device_id).first()) is None:
        raise Refused(
            "unknown_device", f"There is no device {device_id[:40]!r}.", "`hcom tokens devices` lists them.", 404
        )
    return device


def create_narrow_token(
    caller: Caller, attempt: Attempt, *, agent: str | None = None, bot: str | None = None, label: str = ""
) -> Token:
    if not caller.is_whole_device:
        raise Refused("forbidden", "Only a device's own token can make tokens.", status=403)
    if (agent is None) == (bot is None):
        raise Refused("invalid", "A token is for either one agent or one bot.", "Give `agent` or `bot`.")
    with writing():
        only_agent = None if agent is None else find_own_agent(caller.device_id, agent)
        if token := attempt.earlier_token():
            if (token.agent, token.bot_name, token.label) != (only_agent, bot or "", label):
                raise Refused("idempotency_key_reused", "This Idempotency-Key made a different token.", status=409)
            return token
        if bot is not None:
            _check_bot_name(caller, bot)
        token, _ = credentials.issue_token(
            caller.device_id, label=label, agent=only_agent, bot_name=bot or "", secret=attempt.secret
        )
        return token


def _check_bot_name(caller: Caller, name: str) -> None:
    if name.lower() == BIGBOSS:
        raise Refused("forbidden", "A bot cannot be called bigboss: agents take that name for a person's.", status=403)
    check_external_name(caller, name)


def revoke_token(caller: Caller, token_id: int) -> Token:
    """Safe to repeat."""
    tokens = tokens_managed_by(caller)
    if token_id > LARGEST_ID or not tokens.filter(pk=token_id).exists():
        raise Refused("unknown_token", f"You have no token {token_id}.", "`hcom tokens list` shows their ids.", 404)
    credentials.revoke_tokens(tokens.filter(pk=token_id))
    return tokens.get(pk=token_id)


def revoke_device(caller: Caller, device_id: str) -> Device:
    """Revoke its tokens and stop its agents, so that nobody goes on writing to those. Safe to repeat."""
    device_id = device_id.upper()
    if not manages_all_devices(caller) and not (caller.is_whole_device and caller.device_id == device_id):
        raise Refused("forbidden", "Only the owner's device, staff or a device itself can revoke it.", status=403)
    with writing():
        device = _find_device(device_id)
        if device.is_owner:
            raise Refused("owner_device", "The owner's device cannot be revoked.", "Revoke its tokens instead.", 409)
        for agent in device.agents.filter(stopped_at=None):
            stop_agent(Caller(device.pk, os_user="hcom"), str(agent), "Its device was revoked.")
        credentials.revoke_tokens(device.tokens.all())
        device.revoked_at = device.revoked_at or timezone.now()
        device.save(update_fields=["revoked_at"])
    return device
