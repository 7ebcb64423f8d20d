import base64
import re

import pytest

from bundles.models import BundleFile
from tests.bundles.making import create
from tests.support.pages import html_of, link, logged_in


@pytest.fixture
def member(device):
    return logged_in("member")


def saved(luna, path, given):
    bundle = create(luna, files={path: given})
    return f"/bundles/{bundle}/files/{BundleFile.objects.get(bundle=bundle).pk}/"


def line(html, number):
    return re.search(rf'id="L{number}">.*?<code>(.*?)</code>', html)[1]


def test_a_lone_carriage_return_ends_no_line(member, luna):
    address = saved(luna, "a.txt", {"text": "one\rstill one\r\ntwo\n", "diff": "@@ -0,0 +1,2 @@\n+a\rb\n+two\n"})
    html = html_of(member, address)
    assert (line(html, 1), line(html, 2)) == ("one\\x0dstill one", "two")
    assert '<i data-n="2"></i><code>+two' in html_of(member, f"{address}?diff")


@pytest.mark.parametrize("end", [300, 3000])
def test_a_docstring_across_two_pages_is_a_string_on_both(member, luna, end):
    before = "def f():\n    return 1\n\n" * (end // 3 - 1)
    address = saved(luna, "a.py", before + 'def g():\n    """Starts\n    if here\n    and ends."""\n    return 2\n')
    first, second = (html_of(member, f"{address}?lines={number}") for number in (end, end + 1))
    assert line(first, end) == '<span class="t-string">    if here</span>'
    assert line(second, end + 1).startswith('<span class="t-string">    and ends.')
    assert '<span class="t-keyword">return' in line(second, end + 2)


def test_any_line_has_an_address_and_any_page_a_way_to_it(member, luna):
    html = html_of(member, saved(luna, "a.txt", "".join(f"l{n}\n" for n in range(1, 5001))) + "?lines=2500")
    assert line(html, 2500) == "l2500" and "2401–2700 of 5000 lines" in html
    assert 'href="?lines=2500#L2500"' in html and link(html, "17") == "?lines=4801#lines"


@pytest.mark.parametrize("path", ["site/index.html", 'dé"jà\r\n.svg'])
def test_a_download_is_the_saved_bytes_as_an_attachment(member, luna, path):
    data = "<script>1</script>\r\n".encode("utf-16")
    response = member.get(saved(luna, path, {"base64": base64.b64encode(data).decode()}) + "?download")
    assert response.content == data
    assert response["Content-Disposition"].startswith("attachment; filename")
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")


def test_a_file_that_was_not_saved_has_no_download(member, luna):
    assert member.get(saved(luna, ".env", "A=1") + "?download").status_code == 404


def test_the_tree_nests_folders_and_its_filter_narrows_the_list(member, luna):
    bundle = create(luna, files=dict.fromkeys(["z.md", "src/b.py", "src/auth/a.py", "tests/auth.py"], "x\n"))

    def names(query):
        tree = html_of(member, f"/bundles/{bundle}/{query}").partition('class="file-tree"')[2].partition("no-match")[0]
        return re.findall(r">([^<>]+)</(?:a|summary)>", tree)

    assert names("") == ["src/", "auth/", "a.py", "b.py", "tests/", "auth.py", "z.md"]
    assert names("?find=AUTH+src") == ["src/", "auth/", "a.py"]
    assert "z.md" not in html_of(member, f"/bundles/{bundle}/?find=auth")
