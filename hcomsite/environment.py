"""Reading the state folder and the HCOM_* variables, for the settings."""

import os
import secrets
import stat
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from hcom_cli.shared import state

_SECRET_KEY_FILE = "secret-key"
_SQLITE_FILE = "store.sqlite3"
_OPEN_TO_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def state_dir() -> Path:
    return Path(state.state_dir())


def prepare_state_dir() -> None:
    """Makes the folder private, with a secret key in it. A folder that others may depend on is left as it is."""
    folder = state_dir()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & _OPEN_TO_OTHERS:
        if reason := _sign_of_sharing(folder):
            raise ImproperlyConfigured(
                f"The state folder must be private, but {folder} is shared: {reason}. "
                f"Set HCOM_DIR to a folder of its own, such as {folder / 'hcom'}."
            )
        folder.chmod(0o700)
    if not os.environ.get("HCOM_SECRET_KEY"):
        with state.locked(_SECRET_KEY_FILE):
            if not (folder / _SECRET_KEY_FILE).exists():
                state.write_private(_SECRET_KEY_FILE, secrets.token_urlsafe(48).encode())


def _sign_of_sharing(folder: Path) -> str | None:
    """None for a folder that is fresh from `mkdir`, that only the client has used, or that holds a server's state."""
    facts = folder.stat()
    if facts.st_uid != os.geteuid():
        return "it belongs to another user"
    has_served = (folder / _SQLITE_FILE).exists() or (folder / state.LOCAL_SERVER).exists()
    if has_served and not facts.st_mode & stat.S_ISVTX:
        return None
    if facts.st_mode & (stat.S_IWOTH | stat.S_ISVTX):
        return "other users can write in it"
    for entry in sorted(folder.iterdir()):
        if entry.lstat().st_mode & _OPEN_TO_OTHERS:
            return f"it holds {entry.name!r}, which is open to other users"
    return None


def secret_key() -> str:
    prepare_state_dir()
    return os.environ.get("HCOM_SECRET_KEY") or (state_dir() / _SECRET_KEY_FILE).read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    # Each thread of the server's pool keeps its connection.
    lasting = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    url = os.environ.get("HCOM_DATABASE_URL", "").strip()
    if not url:
        # FULL: a commit is on disk before it is confirmed. Deleted text is overwritten, for the sake of redaction.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON"
        options = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 5}
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / _SQLITE_FILE, "OPTIONS": options, **lasting}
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
