from messaging.lib.pages.highlighting import diff_html, lines_of, source_html
from messaging.lib.pages.markdown import markdown_html


def test_code_is_highlighted_up_to_a_size_and_whole_past_it():
    assert '<span class="t-keyword">def</span>' in markdown_html("```py\ndef f(): pass\n```")
    for large in ("def f(): pass\n" * 5000, "def " * 5000):
        html = source_html(lines_of(large), "a.py")
        assert "<span" not in html
        assert html.count("def") == 5000


def test_a_diff_numbers_both_sides_and_keeps_lines_that_look_like_headers():
    html = diff_html("--- a\n+++ b\n@@ -7,2 +7,2 @@\n--- a comment\n+new\n same\n")
    assert '<div class="removed"><i data-n="7"></i><i data-n=""></i><code>--- a comment' in html
    assert '<i data-n="8"></i><i data-n="8"></i><code> same' in html
    assert "+++" not in html
