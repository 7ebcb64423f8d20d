import sys

from bundles.search_indexes import BUNDLES
from hcomsite.search import index as released
from messaging.search_indexes import MESSAGES, PROMPTS, STEPS
from tests.support.imports import imports_of
from tests.support.live import ROOT


def test_a_migration_imports_no_live_code():
    """Live code changes, and an old migration would then do something else to the next store that runs it."""
    files = [*ROOT.glob("*/migrations/*.py"), ROOT / "hcomsite/search/index.py"]
    allowed = {"django", *sys.stdlib_module_names}
    others = [(path.name, name) for path in files for name in imports_of(path) if name.split(".")[0] not in allowed]
    assert sorted(others) == [(name, "hcomsite.search.index") for name in ("0002_search.py", "0004_bundle_search.py")]


def test_searches_read_the_indexes_that_the_migration_made():
    assert (released.MESSAGES, released.BUNDLES, released.PROMPTS, released.STEPS) == (
        MESSAGES,
        BUNDLES,
        PROMPTS,
        STEPS,
    )
