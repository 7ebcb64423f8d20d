import io

import pytest

from bundles.models import Bundle, Content
from tests.bundles.making import cat, create
from tests.support.pages import html_of, link, logged_in


@pytest.fixture
def member(device):
    return logged_in("member")


def upload(member, data):
    return member.post("/bundles/import/", {"export": io.BytesIO(data)}, follow=True)


def forget(*ids):
    for id in ids:
        Bundle.objects.get(pk=id).delete()


def test_a_chain_is_exported_and_imported_with_its_base_versions(member, luna):
    change = {"path": "a.py", "mode": "100644", "text": "after\n"}
    tree = {"head": "a" * 40, "uncommitted": [change], "bases": [{**change, "text": "before\n", "commit_id": "a" * 40}]}
    parent = create(luna)
    child = create(luna, extends=parent, tree=tree)
    response = member.get(link(html_of(member, f"/bundles/{child}/"), "Export with its 1 earlier step"))
    assert response["Content-Disposition"] == f'attachment; filename="bundle-{child[7:]}.zip"'
    forget(child, parent)
    Content.objects.all().delete()
    assert "Imported 2 bundles; 0 already there." in upload(member, response.content).text
    assert "Imported 0 bundles; 2 already there." in upload(member, response.content).text
    assert "-before" in html_of(member, f"/bundles/{child}/uncommitted/")


def test_a_bundle_that_is_exported_alone_needs_its_parent(member, luna):
    parent = create(luna)
    child = create(luna, extends=parent)
    alone = member.get(f"/bundles/{child}/export/?alone").content
    forget(child)
    assert "Imported 1 bundle; 0 already there." in upload(member, alone).text
    assert Bundle.objects.get(pk=child).depth == 2
    forget(child, parent)
    assert f"it extends {parent}, which this server lacks" in upload(member, alone).text


def test_a_bad_import_is_refused_beside_the_form(member, monkeypatch):
    assert "Choose a file" in member.post("/bundles/import/").text
    damaged = upload(member, b"not a zip")
    assert damaged.status_code == 400 and "not a bundle export" in damaged.text and 'type="file"' in damaged.text
    monkeypatch.setattr("bundles.limits.CHAIN_BYTES", 1024 * 1024)
    assert "imported whole up to 1 MiB" in upload(member, bytes(1024 * 1024 + 1)).text


def test_an_imported_bundle_has_its_long_message_its_author_and_its_warnings(member, luna, nova):
    sent = luna.send("@nova", "word " * 2000 + "THE END")["event_id"]
    bundle = create(luna, events=[str(sent), "900000"], transcript=["7:full"])
    data = member.get(f"/bundles/{bundle}/export/").content
    forget(bundle)
    html = upload(member, data).text
    assert "900000 (not found)" in cat(luna, bundle)
    assert "Events not found: 900000<" in html and "Exchanges not found: 7" in html
    assert "THE END" in html_of(member, link(html, f"#{sent}"))
    assert "luna (imported)" in html_of(member, "/bundles/")
    assert "imported luna\u2019s bundle" in html_of(member, "/events/")


def test_another_site_cannot_import_through_a_logged_in_browser(member, luna):
    data = member.get(f"/bundles/{create(luna)}/export/").content
    member.handler.enforce_csrf_checks = True
    assert upload(member, data).status_code == 403
