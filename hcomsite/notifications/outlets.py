"""All use of Apprise. Its words can quote a URL, so none of them is passed on, and the settings silence its log.

It is imported late, since loading its two hundred services would slow every start.
"""

import re
from typing import TYPE_CHECKING

from messaging.lib.errors import Refused

if TYPE_CHECKING:
    from apprise import NotifyBase

# By their modules. These start a process, or use a desktop, device or socket of the server's own machine.
LOCAL_SERVICES = {"blink1", "cups", "dbus", "glib", "gnome", "macosx", "swiftdialog", "syslog", "windows"}
# Options that name a file. For other services than these, `template` is only an id.
_FILE_OPTIONS = {"keyfile", "subfile", "pgpkey", "pgppub", "pgpprv"}
TEMPLATE_FILE_SERVICES = {"discord", "guilded", "slack", "telegram", "workflows"}
# Apprise waits 4 s, after which a service that is merely slow would get the same notification again.
_ANSWER_SECONDS = 20
_EXAMPLES = (
    "Write it as Apprise does, such as ntfys://HOST/TOPIC or slack://A/B/C: see https://appriseit.com/services/."
)
_HTTP_STATUS = re.compile(r"\berror=([1-5]\d\d)\b")


def open_service(url: str) -> "NotifyBase":
    """Refuses a URL that is not valid, or not allowed. Contacts nobody."""
    from apprise import Apprise, AppriseAsset
    from apprise.plugins import N_MGR, url_to_dict

    try:
        parts = url_to_dict(url)  # type: ignore[no-untyped-call]
    except Exception:
        # Each service has a parser of its own, and what one raises may quote the URL.
        parts = None
    if not parts:
        raise Refused("bad_url", "The URL names no notification service, or lacks a part.", _EXAMPLES)
    plugin = N_MGR[parts["schema"]]
    _check_stays_off_this_machine(plugin.__module__.split(".")[2], set(parts.get("qsd", ())))
    if not plugin.enabled:
        raise Refused("bad_url", f"{plugin.service_name} needs a Python package that the server does not have.")
    # Apprise may read no file and download nothing. With no time limit it works in the caller's thread.
    asset = AppriseAsset(
        app_id="hcom", app_desc="hcom", allow_path=[], allow_url=[], async_mode=False, service_timeout=0
    )
    service = Apprise.instantiate({"rto": _ANSWER_SECONDS, **parts}, asset=asset)
    if service is None:
        raise Refused("bad_url", f"A part of the URL is missing, or is not valid for {plugin.service_name}.", _EXAMPLES)
    return service


def _check_stays_off_this_machine(module: str, options: set[str]) -> None:
    if module in LOCAL_SERVICES:
        raise Refused("local_service", "That service works on the server's own machine, which hcom does not allow.")
    if named := options & (_FILE_OPTIONS | ({"template"} if module in TEMPLATE_FILE_SERVICES else set())):
        raise Refused("local_service", f"The option {min(named)} names a file, and the server opens none for a client.")


def send(url: str, title: str, body: str) -> str:
    """Returns why it failed, or "" if the service took it."""
    from apprise import Apprise, NotifyFormat

    try:
        service = open_service(url)
    except Refused as refusal:
        return refusal.detail
    # Told that it is plain text, Apprise escapes it for the services that take HTML or Markdown.
    with Apprise(service, asset=service.asset).notify(body, title, body_format=NotifyFormat.TEXT) as result:
        if result:
            return ""
        said = " ".join(entry.message for entry in result.logs())
    if status := _HTTP_STATUS.search(said):
        return f"The service answered with HTTP status {status[1]}."
    if "connection error" in said.lower():
        return "The service could not be reached, or did not answer in time."
    return "The service did not take the notification. Check the URL's credentials and recipients."
