"""Whose a device is."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from messaging.lib.errors import Refused
from messaging.models import Device


def find_owner() -> User | None:
    """The first active superuser."""
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()


def find_account(username: str) -> User:
    if (account := User.objects.filter(username=username, is_active=True).first()) is None:
        raise Refused("unknown_account", f"No active account is named {username[:80]!r}.", "Add it in the admin.", 404)
    return account


def account_of(device: Device) -> User | None:
    return find_owner() if device.is_owner else device.account


def devices_of(user: User) -> QuerySet[Device]:
    is_owner = user.is_superuser and user == find_owner()
    return Device.objects.filter(Q(account=user) | Q(is_owner=True) if is_owner else Q(account=user))
