"""Installs each package into a new virtual environment, and uses it far from the checkout. Needs the package index."""

import os
import subprocess
import sys

import pytest

from tests.support.live import ROOT, Machine, Server


def install(folder, requirement):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [folder / "bin/pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
    subprocess.run([*pip, requirement], check=True)
    return folder / "bin"


def wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT], check=True)
    return next((tmp_path / "dist").glob("*.whl"))


def git_url(tmp_path):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_server_package_holds_everything(tmp_path, source):
    commands = install(tmp_path / "venv", source(tmp_path))
    with Server(tmp_path / "server", postgres=False, commands=commands) as server:
        server.start()
        server.hcom("start", "--as", "luna")
        server.hcom("send", "@luna", "--title", "Installed", "--description", "It works", "--", "Hi")
        assert "Title: Installed" in server.hcom("listen", "0", "--name", "luna").stdout
        assert "body" in server.http("GET", "/static/admin/css/base.css").text
        cookies = server.http("GET", server.login_link.removeprefix(server.url), allow_redirects=False).cookies
        for path, expected in (("/", "Installed"), ("/admin/", "Messages"), ("/api/docs/", "swagger")):
            assert expected in server.http("GET", path, cookies=cookies).text


def test_the_client_package_has_no_django(tmp_path, server):
    commands = install(tmp_path / "venv", os.fspath(ROOT / "cli"))
    machine = Machine(tmp_path / "client", commands=commands, HCOM_URL=server.url, HCOM_TOKEN=server.token)
    assert "django" not in machine.run([commands / "pip", "list"]).stdout.lower()
    (machine.cwd / "bundle.json").write_text('{"title": "Alone", "description": "No Django", // a comment\n}')
    bundle = machine.hcom("bundle", "create", "--bundle-file", "bundle.json").stdout.strip()
    assert "No Django" in machine.hcom("bundle", "cat", bundle).stdout
    assert "[mcp]" in machine.hcom("mcp", status=1).stderr
