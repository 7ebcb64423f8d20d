"""The history that both stores are filled with, and the inputs of the timed calls. A seed varies both."""

import random
from typing import NamedTuple

WORDS = (  # noqa: SIM905
    "the a of to and in is it for on with review token auth fix test deploy schema index cache retry queue parser "
    "handler config module branch merge failing passing ready blocked migration timeout socket worker release"
).split()
AGENTS = [f"ag{number:03d}" for number in range(20)]
*BUSY, QUIET = AGENTS
FILES = [f"src/mod{number}.py" for number in range(10)]
CHAIN_DEPTH = 100
THREAD_LENGTH = 50
OLDEST_THREAD = "th-0"
# The events of the oldest bundle.
BUNDLED = (101, 200)
# In one message only, near the start.
RARE_WORD = "zeppelin"


class Beat(NamedTuple):
    """One event. A bundle's `role` is oldest, old_chain or new_chain, or empty for the rest."""

    kind: str
    agent: str
    text: str = ""
    to: str = ""
    thread: str = ""
    role: str = ""


def sentence(rng, words=30):
    return " ".join(rng.choices(WORDS, k=words)) + f" ref{rng.randrange(50_000)}"


def source_file(rng, lines=200):
    return "".join(f"{rng.choice(WORDS)}_{line} = compute({rng.randrange(10**6)}, limit)\n" for line in range(lines))


def write_files(folder, seed):
    rng = random.Random(seed)
    (folder / "src").mkdir(exist_ok=True)
    for path in FILES:
        (folder / path).write_text(source_file(rng))


def history(length, seed):
    """45% direct messages, 54% commands and edits, 1% bundles, and a chain of bundles near each end."""
    rng, messages = random.Random(seed), 0
    oldest = BUNDLED[1] + 1
    for number in range(length):
        agent, roll = rng.choice(BUSY), rng.random()
        if number == oldest:
            yield Beat("bundle", BUSY[0], sentence(rng), role="oldest")
        elif oldest < number <= oldest + CHAIN_DEPTH:
            yield Beat("bundle", agent, sentence(rng), role="old_chain")
        elif number >= length - CHAIN_DEPTH:
            yield Beat("bundle", agent, sentence(rng), role="new_chain")
        elif roll < 0.01:
            yield Beat("bundle", agent, sentence(rng))
        elif roll < 0.46:
            to = rng.choice([other for other in BUSY if other != agent])
            text = sentence(rng) + (f" {RARE_WORD}" if messages == 3 else "")
            yield Beat("message", agent, text, to, f"th-{messages // THREAD_LENGTH}")
            messages += 1
        elif roll < 0.64:
            yield Beat("edit", agent, f"/project/{rng.choice(FILES)}")
        else:
            yield Beat("command", agent, "pytest -q")
