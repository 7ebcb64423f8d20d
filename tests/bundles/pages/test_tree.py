from tests.bundles.making import create
from tests.support.pages import html_of, logged_in


def test_a_bundles_page_lists_its_commits_and_what_was_left_out(luna):
    commit = {"commit_id": "a" * 40, "parents": [], "text": "tree 0\n\nFix <b>it</b>\n", "changes": []}
    tree = {"head": "a" * 40, "commits": [commit], "uncommitted": [{"path": ".env", "mode": "100644"}]}
    member, bundle = logged_in("member"), create(luna, tree=tree)
    html = html_of(member, f"/bundles/{bundle}/")
    for shown in ("Fix &lt;b&gt;it", "incomplete, 1 file left out", "left out: a key", f"hcom bundle apply {bundle}"):
        assert shown in html
    assert "Working tree" not in html_of(member, f"/bundles/{create(luna)}/")
