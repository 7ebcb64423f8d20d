import re

import pytest

from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CLAUDE

MAX_HOPS = 4


class Rally:
    """Each model returns every ball that it is shown, with the next number."""

    def __init__(self):
        self.shown = set()

    def __call__(self, request):
        ball = max(map(int, re.findall(r"\bball-(\d+)", request)), default=None)
        if ball is None or ball in self.shown:
            return Reply("OK")
        self.shown.add(ball)
        return CLAUDE.call("send", to=["@here"], text=f"ball-{ball + 1}")


@pytest.fixture
def rally(desk):
    desk.environment["HCOM_MAX_HOPS"] = str(MAX_HOPS)
    desk.model.director = Rally()
    return desk.model.director


def test_a_loop_of_two_is_paused_and_goes_on_at_a_release_and_at_a_prompt(desk, rally):
    luna = desk.launch(CLAUDE, "luna")
    desk.launch(CLAUDE, "nova")

    def is_paused():
        agents = desk.agents().values()
        return any(one["paused_count"] for one in agents) and all(one["status"] == "listening" for one in agents)

    def last_ball_shown():
        desk.wait_for(is_paused)
        # Other mail wakes both, and brings no ball with it.
        for name in ("luna", "nova"):
            desk.send(name, note := f"note-{name}-{len(rally.shown)}")
            desk.wait_for_model(note)
            desk.wait_for_status(name, "listening")
        return max(rally.shown)

    desk.send("luna", "ball-0")
    assert last_ball_shown() == MAX_HOPS - 1
    assert desk.model.request_with("Paused: this exchange")
    assert {agent["project"] for agent in desk.agents().values()} == {"project"}

    assert desk.hcom("release", "nova").stdout == "Released 1 message.\n"
    assert last_ball_shown() == 2 * MAX_HOPS - 1

    luna.submit("Go on")
    desk.wait_for_model(f"ball-{2 * MAX_HOPS}")
    assert last_ball_shown() == 3 * MAX_HOPS - 1
    assert sum("is paused" in message["text"] for message in desk.messages()) == 3
