"""Runs these tests against the real Claude Code, Codex and Gemini CLI: `python -m tests.real_tools.run [ARGS]`.

The tools are installed from npm into .cache/agents. They run in namespaces of their own, with an empty environment,
so they can reach nothing but loopback and no process outlives the run. Needs Linux, npm, tmux, unshare and ps, and
for Claude Code's sandbox bubblewrap and socat.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.isolation import run_isolated

CACHE = Path(__file__).parents[2] / ".cache" / "agents"
TOOLS_BIN = CACHE / "bin"
CPU = "arm64" if platform.machine() == "aarch64" else "x64"
# For each program, its pinned package and its place in node_modules.
PROGRAMS = {
    "claude": (f"@anthropic-ai/claude-code-linux-{CPU}@2.1.358", f"@anthropic-ai/claude-code-linux-{CPU}/claude"),
    "codex": ("@openai/codex@0.177.4", ".bin/codex"),
    "gemini": ("@google/gemini-cli@0.72.0", ".bin/gemini"),
    "node": (f"node-linux-{CPU}@22.24.0", f"node-linux-{CPU}/bin/node"),
}
NEEDED = ("npm", "tmux", "unshare", "ps", "bwrap", "socat")


def install():
    packages = [package for package, _ in PROGRAMS.values()]
    stamp = CACHE / "installed.txt"
    if stamp.exists() and stamp.read_text().split() == packages:
        return
    shutil.rmtree(CACHE, ignore_errors=True)
    TOOLS_BIN.mkdir(parents=True)
    options = ["--prefix", CACHE, "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(["npm", "install", *options, *packages], check=True)
    for name, (_, place) in PROGRAMS.items():
        (TOOLS_BIN / name).symlink_to(f"../node_modules/{place}")
    (TOOLS_BIN / "tmux").symlink_to(shutil.which("tmux"))
    stamp.write_text("\n".join(packages))


def main(arguments):
    if missing := [program for program in NEEDED if not shutil.which(program)]:
        return f"The tests with real coding tools need {' and '.join(missing)}."
    install()
    choices = {name: os.environ[name] for name in ("HCOM_TEST_AGENTS", "HCOM_TEST_SEED") if name in os.environ}
    return run_isolated("pytest", ["tests/real_tools", *arguments], **choices)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
