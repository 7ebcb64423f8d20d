"""Adding, listing, testing and removing the places that notifications go to."""

from collections.abc import Sequence

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from hcom_cli.shared.wire.notifications import DestinationJSON, TrialJSON
from hcomsite.notifications.models import Destination, Kind
from hcomsite.notifications.outlets import open_service
from hcomsite.notifications.sealing import UNREADABLE, seal, unseal
from hcomsite.notifications.sending import send_to
from hcomsite.notifications.wording import trial_notification
from messaging.callers import Caller
from messaging.lib.errors import Refused
from messaging.lib.transactions import writing
from messaging.limits import LARGEST_ID
from messaging.selectors.events import last_event_id

MOST_DESTINATIONS = 20
_LONGEST_URL = 4000
_SHOWN_ENDING, _SHORTEST_WITH_AN_ENDING = 3, 20


def _check_may_manage(caller: Caller) -> None:
    if caller.agent or not (caller.is_owner or caller.is_staff):
        raise Refused(
            "forbidden",
            "Only the owner's device and staff can manage notifications, and never as an agent.",
            "Run this in a terminal of your own on the server's machine, or use the admin.",
            403,
        )


def add_destination(caller: Caller, *, url: str, kinds: Sequence[str] = Kind.values) -> DestinationJSON:
    """Adding a URL again only sets its kinds. So a retry needs no idempotency record, which would hold a hash of it."""
    _check_may_manage(caller)
    url, wanted = url.strip(), {kind.strip().lower() for kind in kinds}
    if not wanted or not wanted <= set(Kind.values):
        raise Refused("bad_kind", f"The kinds are one or more of {', '.join(Kind.values)}.")
    if len(url) > _LONGEST_URL or len(url.split()) != 1:
        raise Refused("bad_url", f"Give one URL of at most {_LONGEST_URL:,} characters, with %20 for any space.")
    open_service(url)
    with writing():
        others = list(Destination.objects.all())
        destination = next((other for other in others if unseal(other.sealed_url) == url), None)
        if destination is None:
            if len(others) >= MOST_DESTINATIONS:
                raise Refused("too_many", f"There can be at most {MOST_DESTINATIONS} destinations.")
            destination = Destination(sealed_url=seal(url), label=_label(url), heard_until=last_event_id())
        destination.kinds = ",".join(kind for kind in Kind.values if kind in wanted)
        destination.save()
        destination.pending.exclude(kind__in=wanted).delete()
        return _present(_find(destination.pk))


def _label(url: str) -> str:
    """Any part can be the secret: ntfy's topic and Slack's token stand where a host would."""
    scheme, _, rest = url.partition("://")
    place = rest.partition("?")[0].rstrip("/")
    return f"{scheme.lower()[:32]}://…{place[-_SHOWN_ENDING:] if len(place) >= _SHORTEST_WITH_AN_ENDING else ''}"


def list_destinations(caller: Caller) -> list[DestinationJSON]:
    _check_may_manage(caller)
    return [_present(destination) for destination in _with_counts().order_by("pk")]


def remove_destination(caller: Caller, destination_id: int) -> None:
    _check_may_manage(caller)
    with writing():
        _find(destination_id).delete()


def try_destination(caller: Caller, destination_id: int) -> TrialJSON:
    """Send a test now, and wait for the answer. If the service is back, what waits for it follows at once."""
    _check_may_manage(caller)
    destination = _find(destination_id)
    error = send_to(destination, trial_notification())
    row = Destination.objects.filter(pk=destination.pk)
    with writing():
        if error:
            row.update(last_error=error)
        else:
            row.filter(failures__gt=0).update(failures=0, next_attempt_at=timezone.now())
            row.update(last_error="", last_sent_at=timezone.now())
    return {"sent": not error, "error": error or None}


def _with_counts() -> QuerySet[Destination]:
    return Destination.objects.annotate(waiting=Count("pending", filter=Q(pending__ready_at__lte=timezone.now())))


def _find(destination_id: int) -> Destination:
    if destination_id <= LARGEST_ID and (destination := _with_counts().filter(pk=destination_id).first()):
        return destination
    raise Refused("unknown_destination", "There is no such destination.", "See `hcom notify list`.", 404)


def _present(destination: Destination) -> DestinationJSON:
    return {
        "id": destination.pk,
        "label": destination.label,
        "kinds": destination.kinds.split(","),
        "created_at": destination.created_at,
        "last_sent_at": destination.last_sent_at,
        "waiting": destination.waiting,  # type: ignore[attr-defined]
        "error": (destination.last_error or None) if unseal(destination.sealed_url) else UNREADABLE,
        "failures": destination.failures,
        "retry_at": destination.next_attempt_at if destination.failures else None,
    }
