"""A person's terminal, played by tmux."""

import shlex
import subprocess
import time
from itertools import count

PATIENCE_SECONDS = 90
numbers = count()


def wait_for(condition, explain=str):
    """The condition's first true value. The patience is for slow machines; nothing here measures speed."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain.\n{explain()}"
        time.sleep(0.1)
    return value


class Terminal:
    def __init__(self, command, folder, environment):
        self.environment = environment
        self.socket = f"{environment['TMPDIR']}/tmux-{next(numbers)}"
        # The shell that follows keeps the screen readable after the command has ended.
        line = f"{shlex.join(command)}; echo Exit code $?; exec sh"
        self.tmux("-f", "/dev/null", "new-session", "-d", "-x", "160", "-y", "60", "-c", str(folder), line)

    def tmux(self, *arguments):
        command = ["tmux", "-S", self.socket, *arguments]
        return subprocess.run(
            command,
            env=self.environment,
            capture_output=True,
            text=True,
        ).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, condition):
        return wait_for(condition, self.screen)

    def wait_for_text(self, text):
        self.wait_for(lambda: text in self.screen())

    def press(self, key):
        self.tmux("send-keys", key)

    def type(self, text):
        self.tmux("send-keys", "-l", text)
        self.wait_for_text(text)

    def submit(self, text):
        self.type(text)
        self.enter()

    def enter(self):
        time.sleep(0.6)  # An Enter that comes any sooner is taken for part of a paste.
        self.press("Enter")

    def answer_dialog(self, key):
        self.wait_for_text("Do you want")
        time.sleep(2)  # Claude Code ignores a key that comes just as a dialog opens.
        self.press(key)

    def close_window(self):
        subprocess.run(["tmux", "-S", self.socket, "kill-server"], env=self.environment, capture_output=True)
