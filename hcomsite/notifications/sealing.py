"""A destination's URL is a credential. It is stored encrypted, with a key that no backup or database dump holds."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

UNREADABLE = "Its URL was stored under another secret key. Remove it, and add it again."


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("hcom.notifications", "url", algorithm="sha256").digest()))


def seal(url: str) -> str:
    return _cipher().encrypt(url.encode()).decode()


def unseal(sealed: str) -> str | None:
    """None if the server's secret key is no longer the one that sealed it."""
    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken:
        return None
