import base64

import pytest

from tests.bundles.making import GITHUB_TOKEN, body, create, is_stored_anywhere

FIRST, SECOND = "a" * 40, "b" * 40


def change(path, text="x\n", **fields):
    return {"path": path, "mode": "100644", "text": text, **fields}


def commit(id, *changes, parents=(), message="Fix it"):
    return {"commit_id": id, "parents": list(parents), "text": f"tree 0\n\n{message}\n", "changes": list(changes)}


def test_the_server_screens_every_version_and_message_whatever_the_client_sent(luna):
    binary = {"path": "app.db", "mode": "100644", "base64": base64.b64encode(f"\0 {GITHUB_TOKEN}".encode()).decode()}
    first = commit(FIRST, change("a.py", GITHUB_TOKEN), change(".env", "KEPT=home"), message=f"Use {GITHUB_TOKEN}")
    bundle = create(luna, tree={"head": FIRST, "commits": [first], "uncommitted": [change("a.py"), binary]})
    tree = luna.get(f"bundles/{bundle}/tree/")
    (stored,) = tree["commits"]
    assert stored["subject"] == "Use [masked]"
    facts = [(one["masked"], one["omitted"], bool(one["sha256"])) for one in stored["changes"] + tree["uncommitted"]]
    assert facts == [(1, "", True), (0, "secret", False), (0, "", True), (0, "credential", False)]
    assert not is_stored_anywhere(GITHUB_TOKEN) and not is_stored_anywhere("KEPT=home")


def test_a_hash_opens_only_the_contents_of_that_bundles_tree(luna):
    one, other = (create(luna, tree={"head": "", "uncommitted": [change("a", text)]}) for text in ("one", "other"))
    hashes = {"hashes": [luna.get(f"bundles/{one}/tree/")["uncommitted"][0]["content"]]}
    assert luna.post(f"bundles/{one}/tree/contents/", hashes) == {"contents": ["b25l"]}
    assert luna.refused(f"bundles/{other}/tree/contents/", hashes)["status"] == 404


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ({"head": FIRST, "commits": [commit(SECOND, parents=[FIRST]), commit(FIRST)]}, "before a parent"),
        ({"head": FIRST, "commits": [commit(FIRST), commit(FIRST)]}, "twice"),
        ({"head": SECOND, "commits": [commit(FIRST)]}, "must be `head`"),
        ({"head": "", "uncommitted": [change("a"), change("a")]}, "changes twice"),
        ({"head": "", "uncommitted": [change("a", mode="160000")]}, "needs its commit"),
        ({"head": "", "commits": [{}] * 1001}, "at most 1,000 commits"),
        ({"head": "", "uncommitted": [{"path": str(n), "mode": "100644", "size": 2**21} for n in range(33)]}, "64 MiB"),
    ],
)
def test_a_tree_that_is_unsound_or_too_large_is_refused_with_the_cause(luna, tree, cause):
    assert cause in luna.refused("bundles/", body(tree=tree))["detail"]
