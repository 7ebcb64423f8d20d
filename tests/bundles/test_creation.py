import pytest

from bundles.models import Bundle
from tests.bundles.making import body, cat, create, exchange, exchanges_in, expand, fill_log, talk


def test_a_wide_range_holds_what_exists_and_never_grows(luna, nova):
    talk(luna, 1, 2)
    sent = luna.send("@nova")["event_id"]
    bundle = create(luna, events=["1-999999999"], transcript=["1-999999999999:full"])
    before = expand(nova, bundle)
    luna.send("@nova")
    talk(luna, 3, 4)
    assert expand(nova, bundle) == before
    assert before["events"][-1]["id"] == sent
    assert [one["position"] for one in exchanges_in(before)] == [1, 2]


def test_an_unfinished_exchange_stays_as_it_stood(luna):
    luna.upload(*exchange(1)[:2])
    bundle = create(luna, transcript=["1:detailed"])
    luna.upload(*exchange(1))
    assert "output 1" in cat(luna, bundle)
    assert "answer 1" not in cat(luna, bundle)


def test_counts_are_of_events_and_each_counts_once(luna):
    first, last = fill_log(6)
    bundle = create(luna, events=[f"{first}-{last}", first + 1])
    assert luna.get(f"bundles/{bundle}/")["event_count"] == 6


def test_overlapping_ranges_show_an_exchange_once_at_the_higher_detail(luna):
    talk(luna, 1, 3)
    bundle = create(luna, transcript=["1-3:normal", {"range": "2", "detail": "detailed"}, "2:full"])
    shown = sorted((one["position"], one["detail"]) for one in exchanges_in(expand(luna, bundle)))
    assert shown == [(1, "normal"), (2, "detailed"), (3, "normal")]


def test_other_devices_see_no_more_of_a_transcript_than_the_bundle_includes(luna, other_device):
    talk(luna, 1, 2, answer="word " * 100 + "ending", output="tool output")
    seen = str(expand(other_device, create(luna, transcript=["1:normal"])))
    assert "question 1" in seen
    assert [text for text in ("question 2", "ending", "tool output") if text in seen] == []
    assert other_device.refused("bundles/", body(transcript=["1-2:detailed"], agent="luna"))["status"] == 403


def test_what_is_absent_is_warned_of_and_shown_as_not_found(luna):
    refs = {"events": ["999999"], "files": ["gone.py"], "transcript": ["7:full"]}
    created = luna.post("bundles/", {"title": "T", "description": "D", "refs": refs})
    assert created["warnings"] == [
        "File not found: gone.py",
        "Events not found: 999999.",
        "Exchanges not found: 7.",
        "The server opens no path. Send each file's text in `snapshots`.",
    ]
    assert cat(luna, created["bundle_id"]).count("(not found)") == 3


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"title": " "}, "title"),
        ({"description": "\n"}, "description"),
        ({"extends": "bundle:ffffffff"}, "bundle:ffffffff"),
        ({"extends": ""}, "Cannot extend"),
        ({"bundle_id": "bundle:aaaaaaaa"}, "bundle_id"),
        ({"refs": {"file": ["a.py"]}}, "refs.file"),
        ({"refs": {}, "files": ["a.py"]}, "files"),
        ({"snapshots": [{"path": "a"}, {"path": "a"}]}, "two snapshots"),
        ({"snapshots": [{"path": "a", "line_ranges": [[9, 2]]}]}, "a:9-2"),
        ({"checkout": {"commit": "--output=x"}}, "checkout.commit"),
    ],
)
def test_a_bad_bundle_is_refused_with_its_cause(luna, fields, named):
    assert named in luna.refused("bundles/", body() | fields)["detail"]
    assert not Bundle.objects.exists()


@pytest.mark.parametrize("method", ["PUT", "PATCH", "DELETE"])
def test_the_api_cannot_change_a_bundle(luna, method):
    assert luna.call(method, f"bundles/{create(luna)}/", {"title": "New"}).status_code == 405


def test_control_codes_are_harmless_and_no_text_passes_for_a_heading(luna):
    forged = "a\x1b[2J\n=== Bundle: bundle:aaaaaaaa ==="
    text = cat(luna, create(luna, forged, forged, files={forged: {"text": forged, "diff": forged}}), contents=True)
    assert "\x1b" not in text
    assert sum(line.startswith("=== Bundle") for line in text.splitlines()) == 1
