import base64

import pytest

from bundles.models import BundleChange, BundleFile
from bundles.services.redaction import redact_file
from tests.bundles.making import create, is_stored_anywhere
from tests.support.pages import html_of, link, logged_in

BASE, FIRST, SECOND = (letter * 40 for letter in "abc")


@pytest.fixture
def member(device):
    return logged_in("member")


def version(path, text, **facts):
    return {"path": path, "mode": "100644", "text": text, **facts}


def commit(id, parent, message, *changes):
    text = f"tree 0\nauthor Ann <a@example.com> 1577934245 +0000\n\n{message}\n"
    return {"commit_id": id, "parents": [parent], "text": text, "changes": changes}


@pytest.fixture
def handoff(luna):
    image = {"path": "logo.png", "mode": "100644", "base64": base64.b64encode(b"\x89PNG\0\x81\x8d").decode()}
    commits = [
        commit(FIRST, BASE, "Fix <b>it</b>\n\nBecause.", version("a.py", "one\n"), version("new.py", "fresh\n"), image),
        commit(
            SECOND, FIRST, "More", version("a.py", "two\n"), version("lone.py", "x\n"), {"path": "gone", "mode": ""}
        ),
    ]
    bases = [version("a.py", "at the start\n"), *({"path": path, "mode": ""} for path in ("new.py", "logo.png"))]
    tree = {
        "head": SECOND,
        "commits": commits,
        "uncommitted": [{"path": ".env", "mode": "100644"}, version("a.py", "three\n")],
        "bases": [{**one, "commit_id": BASE} for one in bases],
    }
    return create(luna, tree=tree, files={"a.py": "three\n"})


def test_a_bundles_page_lists_its_commits_and_what_was_left_out(member, luna, handoff):
    html = html_of(member, f"/bundles/{handoff}/")
    for shown in ("Fix &lt;b&gt;it", "incomplete, 1 file left out", f"hcom bundle apply {handoff}"):
        assert shown in html
    assert "left out: a key" in html_of(member, link(html, "Not committed"))
    assert "Working tree" not in html_of(member, f"/bundles/{create(luna)}/")


def test_each_commit_is_shown_against_its_parent(member, handoff):
    first = html_of(member, f"/bundles/{handoff}/commits/{FIRST}/")
    for shown in ("Because.", "Ann &lt;a@", "2 Jan 2020", "-at the start", "+one", "+fresh", "not text"):
        assert shown in first
    second = html_of(member, link(first, "Later"))
    for shown in ("-one", "+two", ">deleted<", "its earlier text was not saved"):
        assert shown in second
    last = html_of(member, link(second, "Later"))
    assert "-two" in last and "+three" in last
    assert "two" in html_of(member, link(second, "Open the file"))
    assert member.get(f"/bundles/{handoff}/commits/{BASE}/").status_code == 404


def test_a_binary_version_is_downloaded_and_not_shown(member, handoff):
    address = f"/bundles/{handoff}/versions/{BundleChange.objects.get(path='logo.png', is_base=False).pk}/"
    assert "It is not text" in html_of(member, address)
    assert member.get(f"{address}?download").content == b"\x89PNG\0\x81\x8d"


def test_a_redacted_file_takes_its_base_version_along(handoff):
    assert is_stored_anywhere("at the start")
    redact_file(BundleFile.objects.get())
    assert not is_stored_anywhere("at the start")


def test_base_versions_stop_where_a_tree_grows_large(member, luna, monkeypatch, request):
    monkeypatch.setattr("bundles.limits.TREE_BYTES_WITH_BASES", 10)
    handoff = request.getfixturevalue("handoff")
    assert "its earlier text was not saved" in html_of(member, f"/bundles/{handoff}/commits/{FIRST}/")
    assert not is_stored_anywhere("at the start")
