import random
import re

import pytest

from bundles.selectors import line_diffs
from bundles.selectors.line_diffs import unified_diff


def patched(old, diff):
    old, new, place = old.splitlines(True), [], 0
    for line in diff.replace("\n\\ No newline at end of file\n", "\0\n").splitlines(True):
        if hunk := re.match(r"@@ -(\d+),(\d+) \+(\d+),(\d+)", line):
            start = int(hunk[1]) - (hunk[2] != "0")
            new, place = new + old[place:start], start
            assert len(new) == int(hunk[3]) - (hunk[4] != "0")
            continue
        text = line[1:].replace("\0\n", "")
        if line[0] != "+":
            assert old[place] == text
            place += 1
        new += [text] if line[0] != "-" else []
    return "".join(new + old[place:])


@pytest.mark.parametrize(
    ("pairs", "work"), [(10**6, 0), (0, 10**6), (0, 0)], ids=["shortest", "long", "past the limit"]
)
def test_a_diff_leads_from_the_old_text_to_the_new(monkeypatch, pairs, work):
    monkeypatch.setattr(line_diffs, "_PAIRS_FOR_THE_SHORTEST", pairs)
    monkeypatch.setattr(line_diffs, "_MOST_WORK", work)
    chance = random.Random(1)
    for _ in range(300):
        lines = chance.choices("abcdefg", k=chance.randrange(40))
        edited = [new for line in lines for new in chance.choices([[line], [], [line, "a"], ["z"]], [20, 1, 1, 1])[0]]
        old, new = ("\n".join(side) + chance.choice(["", "\n"]) for side in (lines, edited))
        assert patched(old, unified_diff(old, new)) == new


def test_a_large_file_with_many_changes_shows_only_those():
    old = "".join(f"line {number}\n\n" for number in range(20_000))
    diff = unified_diff(old, old.replace("0\n", "0!\n"))
    assert (diff.count("\n-"), diff.count("\n+")) == (2000, 2000)
