import ast
import re
from pathlib import Path

import pytest

from hcom_cli import tools
from tests.support.live import ROOT

PACKAGES = ("cli/hcom_cli", "messaging", "bundles", "hcomsite")
TOOLS_FOLDER = ROOT / "cli/hcom_cli/tools"
# Data, not behaviour: the demo's made-up team, and the list of files in which programs keep credentials.
EXEMPT = (TOOLS_FOLDER, ROOT / "hcomsite/ops/demo", ROOT / "messaging/secrets/files.py")
A_TOOL = re.compile("|".join(tools.NAMES), re.IGNORECASE)


def mentions_of_tools(source):
    """The strings, names and imports that have a tool's name in them. Comments and docstrings may explain by one."""
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    values = (value for node in ast.walk(tree) if node not in docstrings for _, value in ast.iter_fields(node))
    return [value for value in values if isinstance(value, str) and A_TOOL.search(value)]


def test_no_code_outside_the_tools_folder_names_a_tool():
    files = [file for package in PACKAGES for file in (ROOT / package).rglob("*.py")]
    found = {file: mentions_of_tools(file.read_text()) for file in files if not any(map(file.is_relative_to, EXEMPT))}
    assert len(found) > 100
    assert {str(file): mentions for file, mentions in found.items() if mentions} == {}


@pytest.mark.parametrize("source", ["tool == 'codex'", "from hcom_cli.tools.gemini import x", "wait_for_claude()"])
def test_that_check_sees_a_comparison_an_import_and_a_name(source):
    assert mentions_of_tools(source)


def test_each_folder_has_an_adapter_under_its_own_name():
    folders = sorted(Path(file).parent.name for file in TOOLS_FOLDER.glob("*/adapter.py"))
    assert folders == sorted(tool.name for tool in tools.adapters()) == sorted(tools.NAMES)
