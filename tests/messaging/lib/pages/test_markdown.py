import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from messaging.lib.pages.markdown import markdown_html
from messaging.templatetags.hcom import line

PASTED = [
    "rm -rf build/*/*.o",
    "See __init__.py and _private_ and __all__",
    "2**10 + 3**2 * 4 * 5",
    r"C:\Users\me\.ssh and \\server\share\_new\*",
    "Try ls **/*.py src/** *a* ~/a ~~/b",
    "git add **test**",
    "Run rm -rf **cache** now",
    "echo `date` `` a ` b `` &amp; &copy=1 &#65; <b>",
    "* * * * * backup\n# a comment #\n> out.txt\n---\n===",
    "7. seven\n3. three\n007) bond",
    "if a:\n    b = 1  \n\tc \\\n  d",
    "-old\n+new\n- old\n+ **new**",
    "--- a/x.md\n+++ b/x.md\n@@ -1,3 +1,3 @@\n ```\n-**a** _b_\n+- [c](http://d)",
    "    total = a[0](b) / c\n    ~~~~^^^",
    "[ref]: /some/path\n| ls | wc |",
]
_WORDS = st.lists(
    st.sampled_from([*"*_\\~`[]()<>&#;!|-+=.:/$'\"07aZé", "**", "__", "~~", "&lt;"]), min_size=1, max_size=6
)
# Each word has a slash or a digit at one end, as a path or a number does.
_PATHS = st.builds(str.format, st.sampled_from(["/{}/", "./{}", "{}/", "2{}", "C:\\{}"]), _WORDS.map("".join))
_MARKERS = st.sampled_from(["", "", "  ", "\t", "    ", "- ", "* ", "+ ", "3. ", "   12) ", "# ", "> ", "@@ -1 ", "$ "])
_COMMANDS = st.builds(
    lambda marker, name, words: f"{marker}{name} {' '.join(words)}",
    _MARKERS,
    st.sampled_from(["rm", "./run", "Copy-Item -r"]),
    st.lists(_WORDS.map("".join) | _PATHS, min_size=1, max_size=4),
)


def rendered(text):
    return re.sub(r"(?s)<details.*</details>\n", "", markdown_html(text))


def visible(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.mark.parametrize("text", PASTED)
def test_what_is_pasted_bare_keeps_every_character(text):
    assert visible(rendered(text)) == text
    assert line(text) == " ".join(text.split())


@settings(max_examples=400)
@given(st.lists(_COMMANDS, min_size=1, max_size=5).map("\n".join))
def test_any_commands_keep_every_character_whatever_their_lines_begin_with(text):
    assert visible(rendered(text)) == text


@settings(max_examples=400)
@given(_PATHS, st.sampled_from(["See {} now", "A **bold** word, {}", "1. Open {}", "## In {}", "| A |\n|-|\n| {} |"]))
def test_a_path_or_number_in_a_sentence_keeps_every_character(path, sentence):
    if "|" not in sentence or "|" not in path:
        assert path in visible(rendered(sentence.format(path)))


@given(st.lists(_COMMANDS, min_size=1, max_size=4).map("\n".join), st.sampled_from(["", "sh", "console", "py", "html"]))
def test_fenced_code_keeps_every_character(code, language):
    assert visible(rendered(f"```{language}\n{code}\n```")) == code


def test_a_formatted_text_can_be_shown_as_typed():
    text = "\nA **bold** [link](https://example.com) <b>\n```py\nx\n```"
    assert unescape(re.search(r"(?s)As typed</summary><pre>\n(.*?)</pre>", markdown_html(text))[1]) == text


def test_an_agents_markdown_is_formatted():
    html = rendered(
        "## Done\n\n**Fixed** the `refresh` race (**twice**), ~~not~~ see [the PR](https://example.com/a_(b)).\n"
        "1. **First:** this\n   - nested\n   ```py\n   if x: pass\n   ```\n"
        "| Case | ms |\n|---|--:|\n| `a | b` | 12 |\n| ls | wc | -l |\n\n```title=a.py\nx"
    )
    for piece in (
        'class="heading h2"',
        "<strong>Fixed</strong> the",
        "(<strong>twice</strong>), <s>not</s>",
        "<code>refresh</code>",
        'href="https://example.com/a_(b)" rel="nofollow noreferrer">the PR</a>.',
        '<ol><li class="hang-3"><span class="mark">1. </span><strong>First:</strong>',
        '<pre><code><span class="t-keyword">if</span>',
        '<code>a | b</code>`</span></td><td class="right">12</td>',
        "<p>| ls | wc | -l |</p>",
        "title=a.py</p><pre><code>x</code>",
    ):
        assert piece in html


@pytest.mark.parametrize("address", ["JaVaScRiPt:x()", "java&#115;cript:x()", "data:image/png;base64,AA", "file:///a"])
def test_only_web_and_mail_addresses_become_links(address):
    assert "<a" not in markdown_html(f"[a]({address}) ![a]({address}) <{address}>")


def test_an_image_becomes_a_link():
    assert rendered("![plan](https://example.com/p.png)") == (
        '<p><a href="https://example.com/p.png" rel="nofollow noreferrer">[image: plan]</a></p>'
    )


def test_a_bare_address_becomes_one_link_without_the_punctuation_after_it():
    html = markdown_html('(https://example.com/?a=1&b="onx=1). [https://example.com/b](https://example.com/c).')
    assert re.findall(r'<a href="([^"]*)"', html) == ["https://example.com/?a=1&amp;b=", "https://example.com/c"]
    assert markdown_html("See https://example.com/1.").endswith(">https://example.com/1</a>.</p>")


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
