import re

import pytest

from bundles.models import Bundle
from bundles.services.redaction import redact_bundle
from tests.bundles.making import create
from tests.support.pages import html_of, link, logged_in, make_bundle


@pytest.fixture
def member(device):
    return logged_in("member")


def test_a_chain_shows_its_branches_and_what_each_step_changed(member, luna):
    root = make_bundle(luna, "Root", kept="same\n", edited="old\n", gone="x\n")
    make_bundle(luna, "Branch", root)
    middle = make_bundle(luna, "Middle", root, kept="same\n", edited="new\n", fresh="y\n")
    make_bundle(luna, "Leaf", middle)
    html = html_of(member, f"/bundles/{middle}/chain/")
    assert re.findall(r'class="title"[^>]*>(\w+)<', html) == ["Root", "Branch", "Middle", "Leaf"]
    step = html.partition('id="here"')[2].partition("</article>")[0]
    changes = re.findall(r'class="pill (\w+)">\1</span>.*?(\w+)\.py', step)
    assert changes == [("changed", "edited"), ("added", "fresh")]
    assert "-old" in step and "+new" in step and "1 file unchanged" in step


def test_a_long_chain_is_shown_near_one_bundle_with_ways_on(member, luna):
    chain = [None]
    for number in range(40):
        chain.append(make_bundle(luna, f"Step{number}", chain[-1]))
    html = html_of(member, f"/bundles/{chain[16]}/chain/")
    assert "26 bundles" in html and "5 earlier steps" in html and "The chain goes on" in html


def here(member, bundle):
    return html_of(member, f"/bundles/{bundle}/chain/").partition('id="here"')[2].partition("</article>")[0]


@pytest.mark.parametrize("between", [1, 12])
@pytest.mark.parametrize("is_redacted", [False, True])
def test_a_file_is_compared_with_the_last_step_that_held_it(member, luna, between, is_redacted):
    step = create(luna, files={"a.py": "one\n"})
    for number in range(between):
        step = create(luna, files={"a.py" if is_redacted else "b.md": f"notes {number}\n"}, extends=step)
        if is_redacted:
            redact_bundle(Bundle.objects.get(pk=step))
    last = create(luna, files={"a.py": "two\n"}, extends=step)
    assert "dropped" not in html_of(member, f"/bundles/{last}/chain/")
    for html in (here(member, last), html_of(member, f"/bundles/{last}/changes/")):
        assert "-one" in html and "+two" in html and "b.md" not in html


def test_one_changed_line_in_3300_has_its_diff(member, luna):
    text = "".join(f"value_{number} = compute({number})\n" for number in range(3300))
    first = make_bundle(luna, "Before", big=text)
    html = here(member, make_bundle(luna, "After", first, big=text.replace("compute(2000)", "None")))
    assert "@@ -1998,7 +1998,7 @@" in html and "+value_2000 = None" in html


def test_each_of_26_changes_can_be_reached(member, luna):
    first = make_bundle(luna, "Before", **{f"f{number:02}": "old\n" for number in range(26)})
    second = make_bundle(luna, "After", first, **{f"f{number:02}": f"new {number}\n" for number in range(26)})
    address = link(here(member, second), "6 more changes")
    html = html_of(member, address)
    html += html_of(member, address + link(html, "Next").partition("#")[0])
    assert re.findall(r"\+new (\d+)", html) == [str(number) for number in range(26)]


def test_a_long_diff_is_cut_and_goes_on_with_its_own_line_numbers(member, luna):
    second = make_bundle(luna, "After", make_bundle(luna, "Before", a=""), a="".join(f"l{n}\n" for n in range(1, 701)))
    address = link(here(member, second), "Show the whole diff, 581 more lines")
    assert '<i data-n="700"></i><code>+l700' in html_of(member, f"{address}&lines=700")


def test_one_file_is_followed_back_and_forth_along_a_chain(member, luna):
    first = make_bundle(luna, "First", a="1\n")
    make_bundle(luna, "Aside", first, a="aside\n")
    second = make_bundle(luna, "Second", first, b="x\n")
    make_bundle(luna, "Third", second, a="3\n")
    html = html_of(member, f"/bundles/{second}/history/?path=a.py")
    assert re.findall(r'class="title"[^>]*>(\w+)<', html) == ["Third", "First"]
    assert "<code>-1" in html and "<code>+3" in html
    assert member.get(f"/bundles/{second}/history/?path=c.py").status_code == 404


def test_any_two_bundles_are_compared(member, luna):
    one = make_bundle(luna, "One", a="old\n", b="b\n", same="s\n")
    other = make_bundle(luna, "Other", a="new\n", c="c\n", same="s\r\n")
    html = html_of(member, f"/bundles/compare/?old={one[7:13]}&new={other}")
    words = re.findall(r'class="pill [\w-]+">([\w ]+)<', html)
    assert words == ["changed", "only in the first", "only in the second", "unchanged"]
    assert "-old" in html and "+new" in html
    unknown = member.get(f"/bundles/compare/?old={one}&new=nothing")
    assert unknown.status_code == 404 and "Bundle not found" in unknown.text and f'value="{one}"' in unknown.text
