"""HTTP to the server: where it is, the token, errors, and riding out a restart."""

import getpass
import ipaddress
import json
import os
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import requests
from urllib3.exceptions import MaxRetryError

from hcom_cli.errors import CliError, Unreachable
from hcom_cli.shared import __version__, state

_START_HINT = "Start one with `hcom-server serve`."
# How long to go on trying: briefly if there may be no server at all, and longer once one has been reached.
_FIRST_CONTACT_SECONDS = 3.0
_RESTART_SECONDS = 30.0
_ANSWER_SECONDS = 120.0
_CONNECT_SECONDS = 5.0
_TEMPORARY_FAILURES = (502, 503, 504)
# The code of a failure after which the server may have acted, unlike one that it reports itself.
_NO_ANSWER = "no_answer"
_MAY_BE_STORED = "It may have been stored all the same: look in `hcom events` before you repeat it."
# The refusals that a field, filter, value or endpoint gets from a server whose release does not have it.
_NOT_UNDERSTOOD = ("invalid", "unknown_filter", "bad_filter", "not_found", "method_not_allowed")


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def checked_url(url: str, *, allow_http: bool = False) -> str:
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise CliError(f"{url!r} is not a server's address.", "Write it as https://host or http://127.0.0.1:8642.")
    if parts.scheme == "http" and not (is_loopback(url) or allow_http or os.environ.get("HCOM_ALLOW_HTTP") == "1"):
        raise CliError(
            f"Refusing to send a credential to {parts.hostname} over plain HTTP.",
            "Use https, or set HCOM_ALLOW_HTTP=1 if you trust the network.",
        )
    return url


def find_server(url: str | None = None, token: str | None = None) -> tuple[str, str]:
    """The address and token: those given, else HCOM_URL and HCOM_TOKEN, else those in the state folder."""
    url, token = url or os.environ.get("HCOM_URL"), token or os.environ.get("HCOM_TOKEN")
    recorded = {} if url and token else state.read_json(state.TEAM_SERVER) or state.read_json(state.LOCAL_SERVER)
    if not url and not recorded:
        raise Unreachable("No hcom server is running.", _START_HINT)
    url = checked_url(url or recorded["url"], allow_http=not url and recorded.get("allow_http", False))
    # A recorded token goes only to the server that it is for.
    if not token and recorded and (url == recorded["url"] or (is_loopback(url) and is_loopback(recorded["url"]))):
        token = recorded["token"]
    if not token:
        raise CliError(f"There is no token for {url}.", "Set HCOM_TOKEN, or enrol with `hcom connect URL CODE`.")
    if not token.strip().isascii() or not token.strip().isprintable():
        raise CliError("The token holds characters that no token has.", "Check HCOM_TOKEN.")
    return url, token.strip()


class Transport:
    """Paths are relative to /api/v1/. Every call is safe to repeat, and is repeated while the server is away.

    `retry_seconds` is how long to go on repeating (0: try once), and `timeout` how long to wait for one answer.
    """

    def __init__(
        self,
        url: str,
        token: str | None,
        *,
        agent: str | None = None,
        retry_seconds: float | None = None,
        timeout: float = _ANSWER_SECONDS,
    ) -> None:
        self.url, self.token, self.agent, self.timeout = url, token, agent, timeout
        self.retry_seconds = _retry_seconds_from_environment() if retry_seconds is None else retry_seconds
        self._was_reached = False
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"hcom/{__version__}"
        # A proxy cannot reach our loopback, and must not see the token.
        self._session.trust_env = not is_loopback(url)
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        # The token is set as auth, not as a header, or an entry in ~/.netrc would replace it.
        self._session.auth = self._sign

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.token:
            request.headers["Authorization"] = f"Bearer {self.token}"
        if self.agent:
            request.headers["Hcom-Agent"] = quote(self.agent, safe=":@")
        else:
            request.headers["Hcom-User"] = quote(_os_user(), errors="replace")
        return request

    def get(self, path: str, **query: Any) -> Any:
        return self.request("GET", path, query=query).json()

    def post(self, path: str, body: dict[str, Any] | None = None, *, key: str = "") -> Any:
        """`key` is an idempotency key of your own, for a call that another process may have to repeat."""
        try:
            data = json.dumps(body or {}, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise CliError("An argument or a file's name is not valid UTF-8.") from None
        response = self.request("POST", path, data=data, key=key)
        return response.json() if response.content else None

    def pages(self, path: str, **query: Any) -> Iterator[Any]:
        """Every row of a list, fetched a page at a time."""
        while True:
            page = self.get(path, **query)
            yield from page["results"]
            if not page["next"]:
                return
            query["cursor"] = parse_qs(urlsplit(page["next"]).query)["cursor"]

    def request(
        self,
        method: str,
        path: str,
        *,
        query: dict[str, Any] | None = None,
        data: bytes | None = None,
        content_type: str = "application/json",
        key: str = "",
    ) -> requests.Response:
        key = key or os.urandom(16).hex()
        headers = {"Content-Type": content_type, "Idempotency-Key": key} if method == "POST" else {}
        timeout = (min(_CONNECT_SECONDS, self.timeout), self.timeout + float((query or {}).get("wait") or 0))
        first_failure, pause, may_be_stored = None, 0.02, False
        while True:
            outcome = self._try(method, path, params=query, data=data, headers=headers, timeout=timeout)
            if isinstance(outcome, requests.Response):
                return outcome
            first_failure = first_failure or time.monotonic()
            may_be_stored = may_be_stored or (method == "POST" and outcome.code == _NO_ANSWER)
            usual = _RESTART_SECONDS if self._was_reached else _FIRST_CONTACT_SECONDS
            if time.monotonic() + pause > first_failure + (usual if self.retry_seconds is None else self.retry_seconds):
                if may_be_stored:
                    outcome.hint = f"{outcome.hint} {_MAY_BE_STORED}".lstrip()
                raise outcome
            time.sleep(pause)
            pause = min(pause * 2, 0.25)

    def _try(self, method: str, path: str, **options: Any) -> requests.Response | CliError:
        """Returns a failure that is worth another try, and raises any other."""
        try:
            response = self._session.request(method, f"{self.url}/api/v1/{path}", allow_redirects=False, **options)
        except requests.exceptions.SSLError as error:
            raise CliError(f"TLS to {self.url} failed: {error}", "REQUESTS_CA_BUNDLE names a private CA.") from None
        except requests.ReadTimeout:
            self._was_reached = True
            return Unreachable(f"The server at {self.url} did not answer in time.", code=_NO_ANSWER)
        except requests.RequestException as error:
            if error.args and isinstance(error.args[0], MaxRetryError):
                return Unreachable(f"No hcom server is running at {self.url}.", _START_HINT)
            self._was_reached = True
            return Unreachable(f"The connection to {self.url} broke before the answer came.", code=_NO_ANSWER)
        self._was_reached = True
        if response.status_code in _TEMPORARY_FAILURES:
            return _refusal(response)
        if response.status_code >= 300:
            refusal = _refusal(response)
            if refusal.code in _NOT_UNDERSTOOD and (mismatch := self._version_mismatch()):
                refusal.hint = f"{refusal.hint} {mismatch}".lstrip()
            raise refusal
        return response

    def _version_mismatch(self) -> str | None:
        """The client asks, since a server older than a feature cannot know that this is why it refused."""
        try:
            answer = self._session.get(
                f"{self.url}/api/v1/status/", allow_redirects=False, timeout=min(_CONNECT_SECONDS, self.timeout)
            )
            return version_mismatch(answer.json()["version"])
        except (requests.RequestException, KeyError, TypeError):
            return None


def version_mismatch(server_version: str) -> str | None:
    if server_version == __version__:
        return None
    return f"This is hcom {__version__}, and the server is {server_version}: upgrade the older one."


def _refusal(response: requests.Response) -> CliError:
    status = response.status_code
    try:
        error = response.json()
        return CliError(error["detail"], error["hint"], code=error["code"], status=status)
    except (ValueError, KeyError, TypeError):
        detail = f"{response.url} answered {status} {response.reason}, not as hcom-server does."
        # A proxy gives these when the server has not answered it.
        return CliError(detail, code=_NO_ANSWER if status in (502, 504) else "", status=status)


def _retry_seconds_from_environment() -> float | None:
    given = os.environ.get("HCOM_RETRY_SECONDS", "").strip()
    if given and not given.isdecimal():
        raise CliError(f"HCOM_RETRY_SECONDS must be a whole number, not {given!r}.")
    return int(given) if given else None


def _os_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return ""
