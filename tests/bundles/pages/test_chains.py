import re

import pytest

from tests.support.pages import html_of, logged_in, make_bundle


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
    assert changes == [("changed", "edited"), ("added", "fresh"), ("dropped", "gone")]
    assert "-old" in step and "+new" in step and "1 file unchanged" in step


def test_a_long_chain_is_shown_near_one_bundle_with_ways_on(member, luna):
    chain = [None]
    for number in range(40):
        chain.append(make_bundle(luna, f"Step{number}", chain[-1]))
    html = html_of(member, f"/bundles/{chain[16]}/chain/")
    assert "26 bundles" in html and "5 earlier steps" in html and "The chain goes on" in html
