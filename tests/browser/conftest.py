"""Real Chromium on a real server."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.live import Server

_TIMEOUT_MS = 30_000
expect.set_options(timeout=_TIMEOUT_MS)


# Not for the whole session: while Playwright runs, Django refuses to use the database from this thread.
@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a page of a server, logged in as its owner. A script error or a breach of the policy fails the test."""
    contexts, faults = [], []

    def open_page(server, address="/", **options):
        contexts.append(chromium.new_context(base_url=server.url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.client().post("login-links/")["url"])
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def demo(tmp_path_factory, migrated):
    with Server(tmp_path_factory.mktemp("demo"), template=migrated) as server:
        server.manage("demo")
        yield server.start()
