import re

import pytest

from bundles.services import creation
from tests.bundles.making import body, create


def create_as(monkeypatch, api, bundle_id, **fields):
    monkeypatch.setattr(creation, "_unused_id", lambda: bundle_id)
    return create(api, **fields)


def test_every_form_of_id_finds_it(luna):
    created = luna.post("bundles/", body())
    whole = created["bundle_id"]
    assert re.fullmatch("bundle:[a-f][0-9a-f]{7}", whole)
    for typed in (whole, whole[:10], whole[7:], whole[7:9], whole.upper(), created["event_id"]):
        assert luna.get(f"bundles/{typed}/")["bundle_id"] == whole


@pytest.mark.parametrize("typed", ["bundle:", "%25", "_", "999999", "9" * 30, "bundle:zz"])
def test_nothing_else_does(luna, typed):
    create(luna)
    assert luna.refused(f"bundles/{typed}/")["code"] == "unknown_bundle"


def test_a_later_bundle_with_the_same_prefix_does_not_change_a_chain(luna, monkeypatch):
    parent = create_as(monkeypatch, luna, "bundle:abc11111")
    child = create_as(monkeypatch, luna, "bundle:d0000000", extends="abc")
    rival = create_as(monkeypatch, luna, "bundle:abc22222")
    assert [one["bundle_id"] for one in luna.get(f"bundles/{child}/chain/")["results"]] == [child, parent]
    refusal = luna.refused("bundles/abc/")
    assert refusal["code"] == "ambiguous_bundle"
    assert parent in refusal["hint"] and rival in refusal["hint"]


def test_the_list_is_newest_first_and_can_be_filtered(luna, nova):
    first = create(luna)
    second, third = create(nova, extends=first), create(luna)

    def listed(**query):
        return [one["bundle_id"] for one in luna.get("bundles/", **query)["results"]]

    assert listed() == [third, second, first]
    assert listed(limit=1, cursor=luna.get(f"bundles/{third}/")["event_id"]) == [second]
    assert listed(agent="luna") == [third, first]
    assert listed(extends=first) == [second]
    assert luna.refused("bundles/", author="luna")["code"] == "unknown_filter"
