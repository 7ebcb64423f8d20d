"""Limits on guessing passwords."""

import math
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from hcomsite.models import LoginAttempt
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing

WINDOW = timedelta(minutes=15)
PER_ACCOUNT_AND_ADDRESS = 5
PER_ADDRESS = 30
# Higher than one address can reach, so that a stranger on one machine cannot lock a person out.
PER_ACCOUNT = 50


def _account(username: str) -> str:
    return salted_hmac("login attempt", username.casefold(), algorithm="sha256").hexdigest()


def count_attempt(username: str, address: str) -> None:
    """Call before checking the password, so that guesses made at the same moment are all counted."""
    account, now = _account(username), timezone.now()
    limits = {
        Q(account=account, address=address): PER_ACCOUNT_AND_ADDRESS,
        Q(address=address): PER_ADDRESS,
        Q(account=account): PER_ACCOUNT,
    }
    with writing():
        # An attempt is in the future if the clock has stepped back, and nobody should wait for it to catch up.
        LoginAttempt.objects.filter(Q(at__lte=now - WINDOW) | Q(at__gt=now + timedelta(minutes=1))).delete()
        for alike, limit in limits.items():
            for oldest in LoginAttempt.objects.filter(alike).order_by("-at")[limit - 1 : limit]:
                minutes = math.ceil((oldest.at + WINDOW - now).total_seconds() / 60)
                raise Refused("too_many_logins", "Too many failed logins.", f"Try again in {minutes} min.", 429)
        LoginAttempt.objects.create(account=account, address=address)


def forget_attempts(username: str, address: str) -> None:
    with writing():
        LoginAttempt.objects.filter(account=_account(username), address=address).delete()
