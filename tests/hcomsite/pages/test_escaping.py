from html.parser import HTMLParser

import pytest

from messaging.lib.pages.highlighting import diff_html, source_html
from messaging.lib.pages.markdown import markdown_html
from tests.support.pages import admin_lists, fill, html_of, logged_in, page_addresses

MARKUP = (
    "\"><x-evil onx=1>'</textarea></title><x-evil> [a](javascript:evil()) <javascript:evil()> ![p](//evil.test/p.png)"
    "\n\n```<x-evil>\n<x-evil>\n```\n\n```html\n<x-evil>\n```\n\u202e\x1b]0;evil\x07"
)


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_no_field_puts_markup_on_any_page(device, nova):
    luna, path = device.start("luna", tool="<x-evil>", directory="<x-evil>"), '"><x-evil onx=1>.html'
    first = fill(luna, nova, MARKUP, path=path)
    made = fill(luna, nova, MARKUP, path=path, extends=first["bundle"])
    staff, shown = logged_in("staff", is_staff=True), 0
    addresses = [*page_addresses(**made, word="evil+<x-evil>"), f"/admin/moderate/redact-file/?id={made['file']}"]
    for model, address in admin_lists().items():
        if model._meta.app_label != "auth":
            addresses += [address, *(f"{address}{row.pk}/change/" for row in model.objects.all()[:2])]
    for address in addresses:
        html = html_of(staff, address)
        shown += "x-evil" in html
        for tag, attributes in Elements(html).found:
            assert tag != "x-evil" and "onx" not in attributes, address
            assert not attributes.get("href", "").startswith("javascript"), address
            assert attributes.get("src", "/static/").startswith(("/static/", "/admin/")), address
        assert address.startswith("/admin/") or not {"\u202e", "\x1b"} & set(html), address
    assert shown > 25


def test_every_answer_carries_a_strict_policy(client, db):
    for address in ("/login/", "/nowhere/", "/static/hcom/icon.svg"):
        policy = client.get(address)["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy and "*" not in policy and "http" not in policy


@pytest.mark.parametrize("address", ["JaVaScRiPt:x()", "java&#115;cript:x()", "data:image/png;base64,AA", "file:///a"])
def test_only_web_and_mail_addresses_become_links(address):
    assert "<a" not in markdown_html(f"[a]({address}) ![a]({address}) <{address}>")


def test_an_image_becomes_a_link():
    assert markdown_html("![plan](https://example.com/p.png)") == (
        '<p><a href="https://example.com/p.png" rel="nofollow noreferrer">[image: plan]</a></p>\n'
    )


def test_a_bare_address_becomes_one_link_without_the_punctuation_after_it():
    html = markdown_html('(https://example.com/?a=1&b="onx=1). [https://example.com/b](https://example.com/c).')
    links = [attributes for tag, attributes in Elements(html).found if tag == "a"]
    assert [link["href"] for link in links] == ["https://example.com/?a=1&b=", "https://example.com/c"]
    assert markdown_html("See https://example.com/1.").endswith(">https://example.com/1</a>.</p>\n")


def test_code_is_highlighted_up_to_a_size_and_whole_past_it():
    assert '<span class="t-keyword">def</span>' in markdown_html("```py\ndef f(): pass\n```")
    for large in ("def f(): pass\n" * 5000, "def " * 5000):
        html = source_html(large, "a.py")
        assert "<span" not in html
        assert html.count("def") == 5000


@pytest.mark.parametrize(
    "text",
    [
        f"[a]: https://example.com/{'x' * 10_000}\n\n" + "[a] " * 4000,
        "|a" * 500 + "|\n" + "|-" * 500 + "|\n" + "|\n" * 900,
        ">" * 20_000,
        "*a **a " * 100_000,
    ],
    ids=["references", "empty cells", "nesting", "size"],
)
def test_markdown_cannot_swell(text):
    assert len(markdown_html(text)) < 20 * len(text)


def test_a_diff_numbers_both_sides_and_keeps_lines_that_look_like_headers():
    html = diff_html("--- a\n+++ b\n@@ -7,2 +7,2 @@\n--- a comment\n+new\n same\n")
    assert '<div class="removed"><i data-n="7"></i><i data-n=""></i><code>--- a comment' in html
    assert '<i data-n="8"></i><i data-n="8"></i><code> same' in html
    assert "+++" not in html
