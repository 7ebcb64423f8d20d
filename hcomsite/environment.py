"""Reading the state folder and the HCOM_* variables, for the settings."""

import os
import secrets
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from hcom_cli.shared import state


def prepare_state_dir() -> Path:
    folder = Path(state.state_dir())
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)
    return folder


def secret_key(folder: Path) -> str:
    if given := os.environ.get("HCOM_SECRET_KEY"):
        return given
    with state.locked("secret-key"):
        file = folder / "secret-key"
        if not file.exists():
            state.write_private(str(file), secrets.token_urlsafe(48).encode())
        return file.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    # Each thread of the server's pool keeps its connection.
    lasting = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    url = os.environ.get("HCOM_DATABASE_URL", "").strip()
    if not url:
        # FULL: a commit is on disk before it is confirmed. Deleted text is overwritten, for the sake of redaction.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON"
        options = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 5}
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "store.sqlite3", "OPTIONS": options, **lasting}
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("HCOM_DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("PostgreSQL needs psycopg: install hcom-server with its `postgres` extra.")
    try:
        parsed = dj_database_url.parse(url)
    except ValueError:
        raise ImproperlyConfigured("HCOM_DATABASE_URL is not a URL. Percent-encode its password.") from None
    options = {"connect_timeout": 5, "options": "-c lock_timeout=10s", **parsed.get("OPTIONS", {})}
    return {**parsed, **lasting, "OPTIONS": options, "DISABLE_SERVER_SIDE_CURSORS": True}


def public_url() -> SplitResult | None:
    """The address by which others reach the server through a reverse proxy."""
    given = os.environ.get("HCOM_PUBLIC_URL", "").strip().rstrip("/")
    if not given:
        return None
    url = urlsplit(given)
    if url.scheme not in ("http", "https") or not url.hostname or url.path:
        raise ImproperlyConfigured(f"HCOM_PUBLIC_URL must look like https://hcom.example.com, not {given!r}.")
    return url


def whole_number(name: str, default: int) -> int:
    given = os.environ.get(name, "").strip()
    if given and not given.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {given!r}.")
    return int(given) if given else default


def allowed_hosts(url: SplitResult | None) -> list[str]:
    """Refusing other names keeps a web page from reaching a loopback server by pointing its own name at it."""
    hosts = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("HCOM_ALLOWED_HOSTS", "").replace(",", " ").split()]
    return [*hosts, url.netloc.removesuffix(f":{url.port}")] if url else hosts
