import shutil
import sys

import pytest

from tests.support.live import ROOT, Machine

# The real Python, but for the version that it gives and the environment that it makes, whose programs only report.
PYTHON = """#!/bin/sh
if [ "$1" = -c ]; then exec "{real}" -c "import sys; sys.version_info = {version}; $2"; fi
rm -rf .venv && mkdir -p .venv/bin && cp "$0" .venv/bin/python
for name in pip hcom-server; do
    printf '#!/bin/sh\\necho "%s of {version}"' $name > .venv/bin/$name && chmod +x .venv/bin/$name
done
"""


@pytest.mark.parametrize("has_old_environment", [False, True])
def test_make_run_names_the_python_that_it_needs_and_then_works_with_it(tmp_path, has_old_environment):
    machine = Machine(tmp_path, commands=tmp_path)
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, machine.cwd)
    for name, version in (("python3", (3, 9)), ("newer", (3, 12))):
        (tmp_path / name).write_text(PYTHON.format(real=sys.executable, version=version))
        (tmp_path / name).chmod(0o755)
    if has_old_environment:
        machine.shell("python3 -m venv .venv")

    refused = machine.run(["make", "run"], status=2)
    assert "needs Python 3.11 or later, not 3.9" in refused.stderr
    assert "pip" not in refused.stdout
    printed = machine.run(["make", "--silent", "run", "PYTHON=newer"]).stdout
    assert printed == "pip of (3, 12)\nhcom-server of (3, 12)\n"
