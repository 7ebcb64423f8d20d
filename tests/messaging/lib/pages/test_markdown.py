import re

import pytest

from messaging.lib.pages.markdown import markdown_html


@pytest.mark.parametrize("address", ["JaVaScRiPt:x()", "java&#115;cript:x()", "data:image/png;base64,AA", "file:///a"])
def test_only_web_and_mail_addresses_become_links(address):
    assert "<a" not in markdown_html(f"[a]({address}) ![a]({address}) <{address}>")


def test_an_image_becomes_a_link():
    assert markdown_html("![plan](https://example.com/p.png)") == (
        '<p><a href="https://example.com/p.png" rel="nofollow noreferrer">[image: plan]</a></p>\n'
    )


def test_a_bare_address_becomes_one_link_without_the_punctuation_after_it():
    html = markdown_html('(https://example.com/?a=1&b="onx=1). [https://example.com/b](https://example.com/c).')
    assert re.findall(r'<a href="([^"]*)"', html) == ["https://example.com/?a=1&amp;b=", "https://example.com/c"]
    assert markdown_html("See https://example.com/1.").endswith(">https://example.com/1</a>.</p>\n")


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
