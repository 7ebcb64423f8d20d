import base64

import pytest

from bundles import limits
from bundles.models import Bundle
from messaging.callers import SYSTEM
from messaging.models import Agent, Event, Exchange
from tests.bundles.making import body, create, exchanges_in, expand, fill_log

MIB = 1024 * 1024


def refusal(api, **fields):
    before = Bundle.objects.count()
    detail = api.refused("bundles/", body(**fields))["detail"]
    assert Bundle.objects.count() == before
    return detail


def test_a_thousand_files(luna):
    assert len(expand(luna, create(luna, files={f"{n}.py": "x" for n in range(1000)}))["files"]) == 1000
    for count in (1001, 100_000):
        assert "1,000 files" in refusal(luna, files={f"{n}.py": "x" for n in range(count)})


def test_ten_thousand_events(luna):
    first, _ = fill_log(40_000)
    assert len(expand(luna, create(luna, events=[f"{first}-{first + 9999}"]))["events"]) == 10_000
    assert len(expand(luna, create(luna, events=range(first, first + 20_000, 2)))["events"]) == 10_000
    for ref in (f"{first}-{first + 10_000}", "1-999999999", ",".join(map(str, range(500_000)))):
        assert "10,000 events" in refusal(luna, events=[ref])


def test_two_thousand_exchanges(luna):
    agent = Agent.objects.get()
    Exchange.objects.bulk_create(Exchange(agent=agent, position=n, key=str(n), prompt="p") for n in range(1, 10_001))
    assert len(exchanges_in(expand(luna, create(luna, transcript=["1-2000:full"])))) == 2000
    for ref in ("1-2001:full", "1-999999999:normal"):
        assert "2,000 exchanges" in refusal(luna, transcript=[ref])


def test_two_mib_of_a_file(luna):
    files = {"fits": "x" * 2 * MIB, "over": "x" * (2 * MIB + 1), "huge": {"size": 10**12}}
    assert [file["omitted"] for file in expand(luna, create(luna, files=files))["files"]] == ["", *["oversized"] * 2]
    too_much = {"contents": [base64.b64encode(b"x" * (2 * MIB + 1)).decode()]}
    assert "2 MiB" in luna.refused("bundles/contents/", too_much)["detail"]


def test_sixty_four_mib_in_all(luna):
    (sha256,) = luna.post("bundles/contents/", {"contents": [base64.b64encode(b"x " * MIB).decode()]})["hashes"]
    full = {f"{n}.txt": {"size": 2 * MIB, "sha256": sha256} for n in range(32)}
    create(luna, files=full)
    assert "64 MiB" in refusal(luna, files=full | {"one more": "x"})
    assert "64 MiB" in refusal(luna, files={f"{n}.txt": {"size": 1, "sha256": sha256} for n in range(1000)})
    assert "64 MiB" in refusal(luna, files=full, events=[luna.send("@bigboss")["event_id"]])
    assert (
        "64 MiB"
        in luna.refused("bundles/manifest/", body(files={n: {"size": MIB} for n in map(str, range(999))}))["detail"]
    )


def test_a_chain_a_thousand_deep(luna):
    parent = Bundle.objects.get(pk=create(luna))
    events = Event.objects.bulk_create(SYSTEM.event("bundle") for _ in range(998))
    links = [parent]
    for depth, event in enumerate(events, 2):
        same = {name: getattr(parent, name) for name in ("title", "description", "author_kind", "created_at", "refs")}
        links.append(Bundle(id=f"bundle:a{depth:07x}", event=event, parent=links[-1], depth=depth, **same))
    Bundle.objects.bulk_create(links[1:])
    last = create(luna, extends=links[-1].pk)
    assert len(luna.get(f"bundles/{last}/chain/")["results"]) == 1000
    assert len(luna.get(f"bundles/{last}/chain/expand/")["results"]) == 1000
    assert "1,000 bundles deep" in refusal(luna, extends=last)
    draft = luna.get("handoffs/draft/")
    assert (draft["extends"], len(draft["warnings"])) == (None, 1)


@pytest.mark.parametrize("below", ["chain/expand/", "export/"])
def test_a_chain_too_large_to_hold_is_refused_before_it_is_loaded(luna, below):
    child = create(luna, extends=create(luna))
    Bundle.objects.update(size=limits.CHAIN_BYTES // 2)
    assert luna.call("GET", f"bundles/{child}/{below}").status_code == 200
    Bundle.objects.update(size=limits.CHAIN_BYTES // 2 + 1)
    assert "256 MiB" in luna.refused(f"bundles/{child}/{below}")["detail"]


def test_a_title_and_a_description(luna):
    create(luna, "t" * 200, "d" * MIB)
    assert "200 characters" in refusal(luna, title="t" * 201)
    assert "1 MiB" in refusal(luna, description="d" * 20 * MIB)
