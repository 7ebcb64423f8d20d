import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.imports import imports_of
from tests.support.live import ROOT

OURS = {"hcomsite", "bundles", "messaging", "hcom_cli", "tests"}


def declared(pyproject, extras):
    project = tomllib.loads((ROOT / pyproject).read_text())["project"]
    lines = project["dependencies"] + [line for extra in extras for line in project["optional-dependencies"][extra]]
    return {canonicalize_name(Requirement(line).name) for line in lines}


@pytest.mark.parametrize(
    ("folders", "pyproject", "extras"),
    [
        (["hcomsite", "bundles", "messaging", "cli/hcom_cli"], "pyproject.toml", ["postgres"]),
        (["cli/hcom_cli"], "cli/pyproject.toml", ["mcp", "workers"]),
        (["tests"], "pyproject.toml", ["postgres", "dev"]),
    ],
    ids=["server", "client", "tests"],
)
def test_every_imported_library_is_declared(folders, pyproject, extras):
    names, providers = declared(pyproject, extras), packages_distributions()
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    imported = {name.partition(".")[0] for path in files for name in imports_of(path)}
    libraries = imported - OURS - sys.stdlib_module_names
    assert "requests" in libraries
    assert [name for name in libraries if names.isdisjoint(map(canonicalize_name, providers.get(name, ())))] == []


def test_every_declared_library_is_pinned():
    pinned = {canonicalize_name(Requirement(line).name) for line in (ROOT / "constraints.txt").read_text().split()}
    assert declared("pyproject.toml", ["postgres", "dev"]) - pinned == set()
