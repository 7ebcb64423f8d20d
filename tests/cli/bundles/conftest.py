import pytest

from tests.cli.bundles.project import AUTH, Project


@pytest.fixture
def project(server):
    files = {"auth.py": AUTH, "NOTES.md": "notes\n", "src/app.py": "app\n", ".gitignore": "*.log\nbuild/\n"}
    return Project.new(server, server.cwd, files)
