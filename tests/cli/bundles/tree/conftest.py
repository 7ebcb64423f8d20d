import os

import pytest

from tests.cli.bundles.tree.pair import Pair


@pytest.fixture
def pair(server, project, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    return Pair(server, project)
