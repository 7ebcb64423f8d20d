"""Comparing the clients' record with the store."""

from collections import Counter


def broken_promises(traffic):
    """For each promise that was broken, the evidence."""
    client = traffic.server.client()
    stored = {message["event_id"]: message for message in client.pages("messages/", limit=1000)}
    bundles = {bundle["bundle_id"] for bundle in client.pages("bundles/", limit=1000)}
    by_sender = [sender.confirmed() for sender in traffic.senders]
    confirmed = {sent["event_id"]: sent for record in by_sender for sent in record}
    logged = [event["id"] for event in client.events(limit=1000)]
    attached = {message["bundle_id"] for message in stored.values()} - {None}
    evidence = {
        "lost": [sent for record in by_sender for sent in record if _as_sent(stored.get(sent["event_id"])) != sent],
        "stored twice": _repeated(_as_sent(message)["text"] for message in stored.values()),
        "stored out of order": [record[0]["text"] for record in by_sender if not _rises(_ids(record))],
        "bundle without its message": bundles - attached,
        "message without its bundle": attached - bundles,
        "still unread": [id for id, one in stored.items() if any(r["state"] == "queued" for r in one["recipients"])],
        "skipped by the follower": set(logged) ^ set(traffic.follower.ids),
    }
    for listener in traffic.listeners:
        for promise, found in _listening_faults(listener, confirmed).items():
            evidence.setdefault(promise, []).extend(found)
    return {promise: found for promise, found in evidence.items() if found}


def _listening_faults(listener, confirmed):
    addressed = {id for id, sent in confirmed.items() if listener.name in sent["to"]}
    first_shown = list(dict.fromkeys(id for run in listener.runs for id in run.shown))
    # A run that was killed, or lost its server, between showing and confirming leaves its mail to come again.
    done, shown_again = set(), []
    for run in listener.runs:
        shown_again += [*done.intersection(run.shown), *_repeated(run.shown)]
        done.update(run.shown if run.exit_status == 0 else ())
    return {
        "never shown": addressed.difference(first_shown),
        "shown to another": set(first_shown) - addressed,
        "shown again": shown_again,
        "shown out of order": [] if _rises(first_shown) else [listener.name],
    }


def _as_sent(message):
    return message and {
        "event_id": message["event_id"],
        "bundle_id": message["bundle_id"],
        # A bundle's summary follows the text.
        "text": message["text"].partition("\n")[0],
        "to": sorted(recipient["name"] for recipient in message["recipients"]),
    }


def _ids(record):
    return [sent["event_id"] for sent in record]


def _rises(ids):
    return ids == sorted(set(ids))


def _repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]
