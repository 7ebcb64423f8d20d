import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bundles.text.opening import TITLE
from tests.bundles.making import cat, create, fill_log, talk

CHARACTERS = st.sampled_from(["a", "é", "🙂", "\n", "\x1b", "\u202e", "word "])
TEXTS = st.builds(lambda unit, count: "x" + unit * count, CHARACTERS, st.sampled_from([0, 10, 39, 400, 5000]))


def tokens(text):
    return len(text.encode()) / 4


@pytest.fixture
def bundle(luna):
    talk(luna, 1, 12, answer="long answer " * 60, output="tool output\n" * 60)
    first, last = fill_log(30)
    files = {f"src/{n}.py": {"text": f"line of {n}\n" * 80, "diff": f"+change of {n}\n" * 9} for n in range(6)}
    return create(
        luna, "Title", "The description", events=[f"{first}-{last}"], transcript=["1-12:detailed"], files=files
    )


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    title=TEXTS,
    description=TEXTS,
    text=TEXTS,
    budget=st.integers(300, 700) | st.integers(300, 15_000),
    chain=st.booleans(),
)
def test_any_bundle_fits_any_budget(luna, bundle, title, description, text, budget, chain):
    files = {text[:1000]: {"text": text, "diff": text, "line_ranges": [[1, 2]]}, "b.py": text}
    refs = {"events": ["1-999999", 10**17], "transcript": ["1-3:full", "99:full"]}
    child = create(luna, title[:200], description, files=files, extends=bundle, checkout={"commit": "a" * 40}, **refs)
    drift = {"comparable": True, "has_commit": True, "ahead": 5, "new_commits": [title[:100]] * 5}
    drift["files"] = {"b.py": {"state": "changed", "added": 1, "removed": 2}}
    options = {"contents": True, "chain": chain, "drift": {child: drift}}
    whole, fitted = (
        luna.call("POST", f"bundles/{child}/text/", options | more).content.decode()
        for more in ({}, {"budget": budget})
    )
    assert tokens(fitted) <= budget
    assert fitted == whole if tokens(whole) <= budget else f"Left out to fit {budget} tokens:\n  " in fitted
    assert f"=== Bundle: {child} ===" in fitted


def test_a_budget_below_the_minimum_is_refused(luna, bundle):
    assert "300" in luna.refused(f"bundles/{bundle}/text/", budget=299)["detail"]


@pytest.mark.parametrize("budget", [400, 1000, 2500, 5000])
def test_the_description_stays_and_the_oldest_lose_detail_first(luna, bundle, budget):
    text = cat(luna, bundle, budget=budget)
    assert "Description: The description" in text
    assert tokens(text) > budget - 250
    levels = [2 if f"\n#{n}\n" in text else f"\n#{n} (shortened)\n" in text for n in range(1, 13)]
    assert levels == sorted(levels)


def test_the_commands_at_the_end_give_all_that_was_left_out(luna, bundle):
    fitted = cat(luna, bundle, budget=500, contents=True)
    parts = re.findall(rf"hcom bundle cat {bundle} --part (\S+)\n", fitted)
    recovered = fitted + "".join(cat(luna, bundle, part=part) for part in parts)
    whole = cat(luna, bundle, contents=True)
    assert set(whole.splitlines()) - set(recovered.splitlines()) <= {"FILES (6)", TITLE, f"  Action: (see {TITLE})"}


def test_one_huge_exchange_does_not_crowd_out_the_others(luna):
    talk(luna, 1, 3)
    luna.upload({"exchange": "4", "key": "prompt", "kind": "prompt", "by_user": False, "text": "pasted log " * 9000})
    text = cat(luna, create(luna, transcript=["1-4:detailed"]), budget=600)
    assert all(f"output {number}" in text for number in (1, 2, 3))
    assert text.endswith("--part transcript:4\n")


def test_show_gives_the_full_size(luna, bundle):
    shown = luna.get(f"bundles/{bundle}/")
    assert shown["tokens"] == pytest.approx(tokens(cat(luna, bundle)), abs=1)
    assert shown["tokens_with_contents"] == pytest.approx(tokens(cat(luna, bundle, contents=True)), rel=0.01)
