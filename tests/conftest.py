import shutil
from contextlib import closing

import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from messaging.secrets import scanner
from tests.support.api import Api
from tests.support.forked import Forker
from tests.support.live import ROOT, Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws on the literals of whichever modules happen to be imported, so one seed would give many runs.
providers._get_local_constants = providers.Constants
# The secret scanner's rules take seconds to compile, so all runs share one copy.
scanner.cache_folder = lambda: ROOT / ".cache" / "scanner"


@pytest.fixture
def device(db):
    """The owner's device, acting as no agent, in this process."""
    return Api.new_device(is_owner=True)


@pytest.fixture
def other_device(db):
    return Api.new_device()


@pytest.fixture
def luna(device):
    return device.start("luna")


@pytest.fixture
def nova(device):
    return device.start("nova")


@pytest.fixture
def kira(device):
    return device.start("kira")


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """A stopped server whose store is migrated and empty, to copy from."""
    with Server(tmp_path_factory.mktemp("migrated")) as template:
        template.start().stop()
        if not scanner.is_compiled():
            scanner.load_scanner()
        shutil.copytree(scanner.cache_folder(), template.state / "scanner-cache", dirs_exist_ok=True)
        yield template


@pytest.fixture(scope="session")
def forker(migrated):
    with closing(Forker(migrated.env)) as waiting:
        yield waiting


@pytest.fixture
def server(tmp_path, migrated, forker):
    """A running server with an empty store."""
    with Server(tmp_path / "server", template=migrated) as running:
        yield running.start_by_fork(forker)
