"""The made-up project that the demo's agents work on, with each file as it stands at each point of the story."""

import difflib

SESSIONS = '''\
"""Sessions, and the tokens that keep them alive."""

from datetime import timedelta

from shop.auth.store import Token, tokens
from shop.clock import now

LIFETIME = timedelta(minutes=30)


class Expired(Exception):
    pass


def refresh(secret: str) -> Token:
    """Swap a token for a new one. Each works once."""
    token = tokens.find(secret)
    if token is None or token.expires_at < now():
        raise Expired(secret[:6])
    tokens.delete(token)
    return tokens.create(token.user_id, now() + LIFETIME)
'''

SESSIONS_WITH_GRACE = (
    SESSIONS.replace("minutes=30)\n", "minutes=30)\nGRACE = timedelta(seconds=10)\n")
    .replace(
        "    tokens.delete(token)\n    return tokens.create(token.user_id, now() + LIFETIME)\n",
        """\
    if token.successor is None:
        # Two tabs may refresh at once, and both must get the same answer.
        token.successor = tokens.create(token.user_id, now() + LIFETIME)
        token.expires_at = now() + GRACE
        tokens.save(token)
    return token.successor
""",
    )
    .replace("Each works once.", "The old one lasts a moment longer.")
)

SESSIONS_WITH_LOCK = SESSIONS_WITH_GRACE.replace("tokens.find(secret)", "tokens.find(secret, for_update=True)").replace(
    "def refresh", "@tokens.transaction\ndef refresh"
)

TESTS = """\
from shop.auth.sessions import refresh


def test_two_tabs_get_the_same_token(token):
    first, second = refresh(token.secret), refresh(token.secret)
    assert first == second
"""

TESTS_WITH_THREADS = f"""\
from concurrent.futures import ThreadPoolExecutor

{TESTS}

def test_refreshes_at_the_same_moment_make_one_token(token):
    with ThreadPoolExecutor(8) as pool:
        fresh = set(pool.map(refresh, [token.secret] * 8))
    assert len(fresh) == 1
"""

MIGRATION = """\
-- The token that replaced this one, kept for the grace period.
ALTER TABLE tokens
    ADD COLUMN successor_id bigint REFERENCES tokens (id) ON DELETE SET NULL;
"""

BROWSER = """\
// Only one tab refreshes; the others wait for it and share its token.
export async function refresh(): Promise<string> {
  return navigator.locks.request("refresh", async () => {
    const response = await fetch("/auth/refresh", { method: "POST" });
    return (await response.json()).token;
  });
}
"""


def diff(old: str, new: str) -> str:
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), "old", "new"))
