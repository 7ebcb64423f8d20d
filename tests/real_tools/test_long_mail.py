import re

import pytest

from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CLAUDE, CODEX, GEMINI

LINES = [f"line-{number:05}-of-the-log" for number in range(2900)]
LISTEN = "hcom listen 0 --name luna"


@pytest.mark.parametrize(
    ("tool", "read"),
    [
        (CLAUDE, lambda _: CLAUDE.shell(LISTEN)),
        (CODEX, lambda _: CODEX.call("mcp__hcom__inbox")),
        # Each call differs, so that none is taken for a loop.
        (GEMINI, lambda mark: GEMINI.shell(f"{LISTEN} --timeout {mark}")),
    ],
    ids=["claude", "codex", "gemini"],
)
def test_every_line_of_a_63_kb_message_reaches_the_model(desk, tool, read):
    def read_on(request):
        return Reply("All read") if LINES[-1] in request else read(len(request))

    desk.model.on("Read your mail", *[read_on] * 30)
    terminal = desk.launch(tool, "luna")
    desk.send("luna", "Read your mail\n" + "\n".join(LINES))
    if tool is GEMINI:
        terminal.submit("Go on")
    terminal.wait_for_text("All read")

    assert set(re.findall(r"line-\d+-of-the-log", "".join(desk.model.requests))) == set(LINES)
    desk.wait_for(lambda: desk.agents()["luna"]["unread_count"] == 0)
