"""Mail among failing calls, /clear, Esc, a resume and a rate limit, in a seeded order.

HCOM_TEST_AGENTS=full sends 60 messages for each tool in place of 12, and HCOM_TEST_SEED chooses the order.
"""

import os
import random
import re
import threading
from itertools import count

import pytest

from tests.real_tools.model_apis import Reply
from tests.real_tools.terminal import PATIENCE_SECONDS
from tests.real_tools.tools import ALL_TOOLS

ROUNDS = 5 if os.environ.get("HCOM_TEST_AGENTS") == "full" else 1
SEED = int(os.environ.get("HCOM_TEST_SEED", "1"))
MESSAGES_IN_A_STEP = 2


class Run:
    def __init__(self, desk, tool):
        self.desk, self.tool, self.numbers = desk, tool, count(100)
        self.terminal = desk.launch(tool, "luna")
        self.client = desk.client()
        self.notes = {}
        # The requests that the model answered. Those of a session that had been cleared away are kept apart.
        self.answered, self.off_screen = [], []
        self.prompts, self.cleared_prompts = [], []
        self.next_replies, self.is_limited = [], False
        desk.model.director = self.reply_to

    def reply_to(self, request):
        if self.is_limited:
            return Reply(status=429)
        is_off_screen = any(prompt in request for prompt in self.cleared_prompts)
        is_cued = self.next_replies and self.prompts[-1] in request
        reply = self.next_replies.pop(0)() if is_cued else Reply("OK")
        if reply:
            (self.off_screen if is_off_screen else self.answered).append(request)
        return reply or Reply("Too late")

    def send(self):
        note = f"note-{next(self.numbers)}"
        self.notes[self.client.send(note, ["@luna"], sender="ci")["event_id"]] = note

    def prompt(self, *replies):
        self.prompts.append(f"Step {next(self.numbers)}")
        self.next_replies = list(replies)
        self.terminal.submit(self.prompts[-1])
        self.desk.wait_for_model(self.prompts[-1])

    def mail_and(self, reply):
        return lambda: self.send() or reply

    def agent(self):
        return self.client.find_agent("luna")

    def settle(self):
        self.desk.wait_for(lambda: not self.next_replies and self.agent()["status"] == "listening")

    def failing_calls(self):
        self.prompt(self.mail_and(self.tool.shell("exit 3")), self.mail_and(self.tool.read("no-such-file")))

    def last_reply(self):
        self.send()
        self.prompt(self.mail_and(Reply("Done")))

    def clear(self):
        self.prompt(lambda: Reply("Done"))
        self.settle()
        self.terminal.submit("/clear")
        self.desk.wait_for(lambda: self.prompts[-1] not in self.terminal.screen())
        self.cleared_prompts += self.prompts
        self.send()
        self.send()
        self.prompt(lambda: Reply("Done"))

    def escape(self):
        is_waiting, is_cancelled = threading.Event(), threading.Event()

        def hang():
            self.send()
            is_waiting.set()
            is_cancelled.wait(PATIENCE_SECONDS)

        self.prompt(self.mail_and(self.tool.shell("true")), hang)
        self.desk.wait_for(is_waiting.is_set)
        status_at = self.client.status()["last_event_id"]
        self.terminal.press("Escape")
        self.desk.wait_for(lambda: self.went("listening", status_at))
        is_cancelled.set()
        self.terminal.press("C-u")  # A tool may put the cancelled prompt back.

    def rate_limit(self):
        def use_up_the_limit():
            self.send()
            self.is_limited = True
            return self.tool.shell("true")

        self.prompt(use_up_the_limit)
        self.tool.give_up_at_limit(self.terminal)
        self.desk.wait_for(lambda: self.agent()["status"] == "failed")
        assert "limit" in self.agent()["status_detail"]
        self.send()
        self.check()
        self.is_limited = False
        self.prompt(lambda: Reply("Done"))

    def resume(self):
        self.prompt(self.mail_and(Reply("Done")))
        self.settle()
        session = self.agent()["session_id"]
        self.send()
        self.terminal.close_window()
        self.desk.wait_for_status("luna", "stopped")
        self.terminal = self.desk.start(self.tool, *self.tool.resuming(session))
        # Gemini CLI shows its prompt, and then takes no keys until it has loaded the session.
        self.terminal.wait_for_text(self.prompts[-1])
        self.terminal.wait_for_text(self.tool.ready)
        self.desk.wait_for(lambda: self.agent()["status"] != "stopped")
        self.prompt(lambda: Reply("Done"))

    def went(self, status, since):
        events = self.client.events(type="status", limit=100)
        return any(event["id"] > since and event["data"].get("status") == status for event in events)

    def check(self):
        """Returns how many messages are unread."""
        states = {note: self.client.message(number)["recipients"][0]["state"] for number, note in self.notes.items()}
        seen = set(re.findall(r"note-\d+", "\n".join(self.answered)))
        assert [note for note, state in states.items() if state != "queued" and note not in seen] == []
        assert not self.off_screen
        return sum(state == "queued" for state in states.values())


@pytest.mark.parametrize("tool", ALL_TOOLS, ids=lambda tool: tool.name)
def test_what_is_delivered_was_in_a_request_of_the_session_on_screen_and_the_rest_is_unread(desk, tool):
    run = Run(desk, tool)
    steps = [run.failing_calls, run.last_reply, run.clear, run.escape, run.rate_limit, run.resume] * ROUNDS
    random.Random(SEED).shuffle(steps)
    for step in steps:
        print(step.__name__)
        step()
        run.settle()
        run.check()

    run.prompt(lambda: Reply("Done"))
    desk.wait_for(lambda: run.check() == 0)
    assert len(run.notes) == MESSAGES_IN_A_STEP * len(steps)
    assert list(desk.agents()) == ["luna"] and desk.hcom("list", "--stopped", "--names").stdout == ""
