"""The first release, installed from git. Needs the checkout's history, and the package index the first time."""

import shutil
import subprocess
import sys

import pytest

from tests.support.live import BIN, POSTGRES_URL, ROOT, Server

RELEASE = "2506364"


@pytest.fixture(scope="session")
def released():
    """The release's virtual environment, which is kept for the next run."""
    folder = ROOT / ".cache" / f"release-{RELEASE}"
    if not (folder / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        commit = subprocess.check_output(["git", "-C", ROOT, "rev-parse", RELEASE], text=True).strip()
        pins = folder / "constraints.txt"
        pins.write_bytes(subprocess.check_output(["git", "-C", ROOT, "show", f"{commit}:constraints.txt"]))
        pip = [folder / "bin/pip", "install", "--quiet", "--constraint", pins]
        subprocess.run([*pip, f"git+{ROOT.as_uri()}@{commit}", "psycopg[binary]"], check=True)
        (folder / "installed").touch()
    return folder


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def postgres(request):
    if request.param == "postgresql" and not POSTGRES_URL:
        pytest.skip("`make test-upgrade` starts PostgreSQL.")
    return request.param == "postgresql"


class OldServer(Server):
    """Its commands are the release's until `upgrade` replaces them where they are, as pip does."""

    def __init__(self, root, released, **options):
        super().__init__(root, commands=root / "bin", **options)
        self.commands.mkdir()
        self._install(released / "bin")

    def _install(self, source):
        for name in ("hcom", "hcom-server"):
            shutil.copy(source / name, self.commands)

    def upgrade(self):
        self.stop()
        self._install(BIN)
        return self


@pytest.fixture(scope="session")
def old_server(released):
    return lambda root, **options: OldServer(root, released, **options)
