"""Pastes the `sh` blocks of a page into one shell, in order, as its reader would."""

import re
import shutil
import sys

import pytest

from tests.support.live import ROOT


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    assert found
    return "\n".join(found)


def test_the_readmes_handoff(server):
    shutil.copy(ROOT / "Makefile", server.cwd)
    shown = server.shell(blocks("README.md", "sh")).stdout
    assert "| Can you take this over?" in shown
    assert re.search(r"^Makefile \(\d+ lines.*unchanged", shown, re.MULTILINE)


def test_the_commands_page(server):
    assert "luna: answered in #" in server.shell(blocks("docs/cli.md", "sh")).stdout


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_api_pages_curl_calls(server):
    assert '"state":"answered"' in server.shell(blocks("docs/api.md", "sh"), env={"HCOM_URL": server.url}).stdout


def test_the_api_pages_python(server):
    server.run([sys.executable, "-c", blocks("docs/api.md", "python")])
    assert [message["text"] for message in server.client().pages("messages/")] == ["Ping", "Pong"]


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"`[^`\n]*`", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], (
                    page.name,
                    anchor,
                )
