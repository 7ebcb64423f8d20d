from typing import Any

from django.db.models import QuerySet

from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.statements import Prepared
from messaging.models import Device, Token


@Prepared
def valid_token(digest: Any) -> QuerySet[Token, Any]:
    tokens = Token.objects.filter(digest=digest, revoked_at=None, device__revoked_at=None)
    return tokens.values_list("id", "device", "device__is_owner", "agent", "bot_name")


def token_with_digest(digest: str) -> Token | None:
    """Revoked or not."""
    return Token.objects.filter(digest=digest).first()


def manages_all_devices(caller: Caller) -> bool:
    return caller.is_owner or caller.is_staff


def tokens_managed_by(caller: Caller) -> QuerySet[Token]:
    tokens = Token.objects.select_related("agent")
    if manages_all_devices(caller):
        return tokens
    if not caller.is_whole_device:
        raise Refused("forbidden", "Only a device's own token and staff can see or revoke tokens.", status=403)
    return tokens.filter(device=caller.device_id)


def all_devices() -> QuerySet[Device]:
    return Device.objects.select_related("account").order_by("created_at")
