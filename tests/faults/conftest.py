import os
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.faults.processes import needs
from tests.support.live import Server
from tests.support.postgres import Cluster, free_port, programs_folder


@pytest.fixture(scope="session")
def cluster():
    needs(programs_folder(), "PostgreSQL's server programs")
    with Cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param


@pytest.fixture
def new_server(request, tmp_path):
    """Makes servers that have not been started, each with an empty store and a port that it keeps."""

    def make(database, **variables):
        if database == "postgresql" and "HCOM_DATABASE_URL" not in variables:
            variables["HCOM_DATABASE_URL"] = request.getfixturevalue("cluster").new_database()
        server = Server(tmp_path / os.urandom(4).hex(), postgres=False, **variables)
        server.port = free_port()
        return servers.enter_context(server)

    with ExitStack() as servers:
        yield make


@pytest.fixture
def small_disk():
    """A folder on a file system of 64 MiB."""
    # Not under pytest's own folder, which PostgreSQL's account cannot enter.
    with tempfile.TemporaryDirectory(prefix="hcom-disk-") as folder:
        mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder], capture_output=True)
        needs(mounted.returncode == 0, "the right to mount a tmpfs")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def server(tmp_path, migrated):
    """Started as a user starts it, since these tests measure its memory and read all of its log."""
    with Server(tmp_path / "server", template=migrated) as running:
        yield running.start()
