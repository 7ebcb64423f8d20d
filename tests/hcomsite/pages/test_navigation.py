import re

import pytest

from tests.support.pages import html_of, logged_in


@pytest.mark.django_db
def test_the_bar_marks_the_section_that_a_page_is_in():
    browser = logged_in("ada")
    sections = {
        "/": ["Home"],
        "/threads/": ["Threads"],
        "/inbox/": ["Messages"],
        "/bundles/": ["Bundles"],
        "/search/": [],
    }
    for address, marked in sections.items():
        bar = html_of(browser, address).partition("</nav>")[0]
        assert re.findall(r'aria-current="page">(\w+)<', bar) == marked
