"""Runs these tests against the real coding tools: `python -m tests.real_tools.run [ARGS]`.

The tools are installed from npm into .cache/agents. They run in namespaces of their own, with an empty environment,
so they can reach nothing but loopback and no process outlives the run. Needs Linux, npm, tmux, unshare and ps, and
for Claude Code's sandbox bubblewrap and socat. The test of its dialogs needs Chromium.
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
WORKERS_BIN = CACHE / "acp" / "bin"
WORKER_PROGRAMS = {
    "claude-agent-acp": ("@agentclientprotocol/claude-agent-acp@0.117.1", ".bin/claude-agent-acp"),
    "codex-acp": ("@agentclientprotocol/codex-acp@2.14.1", ".bin/codex-acp"),
    "opencode": (f"opencode-linux-{CPU}@1.19.6", f"opencode-linux-{CPU}/bin/opencode"),
    "qwen": ("@qwen-code/qwen-code@0.24.4", ".bin/qwen"),
}
NEEDED = ("npm", "tmux", "unshare", "ps", "bwrap", "socat")


def install(folder, programs, *options):
    packages = [package for package, _ in programs.values()]
    stamp = folder / "installed.txt"
    if stamp.exists() and stamp.read_text().split() == packages:
        return
    for old in ("bin", "node_modules"):
        shutil.rmtree(folder / old, ignore_errors=True)
    (folder / "package.json").unlink(missing_ok=True)
    (folder / "bin").mkdir(parents=True)
    quiet = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(["npm", "install", "--prefix", folder, *quiet, *options, *packages], check=True)
    for name, (_, place) in programs.items():
        (folder / "bin" / name).symlink_to(f"../node_modules/{place}")
    (folder / "bin/tmux").symlink_to(shutil.which("tmux"))
    stamp.write_text("\n".join(packages))


def main(arguments):
    if missing := [program for program in NEEDED if not shutil.which(program)]:
        return f"The tests with real coding tools need {' and '.join(missing)}."
    install(CACHE, PROGRAMS)
    # The adapters' optional packages are further copies of the tools above.
    install(WORKERS_BIN.parent, WORKER_PROGRAMS, "--omit=optional")
    choices = {name: os.environ[name] for name in ("CI", "HCOM_TEST_AGENTS", "HCOM_TEST_SEED") if name in os.environ}
    return run_isolated("pytest", ["tests/real_tools", *arguments], **choices)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
