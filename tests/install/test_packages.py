"""Installs each package into a new virtual environment, and uses it far from the checkout. Needs the package index."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.live import ROOT, Machine, Server


def install(folder, requirement, *, pinned=True):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [folder / "bin/pip", "install", "--quiet", *(["--constraint", ROOT / "constraints.txt"] if pinned else [])]
    subprocess.run([*pip, requirement], check=True)
    return folder / "bin"


def wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT], check=True)
    return next((tmp_path / "dist").glob("*.whl"))


def git_url(tmp_path):
    return f"git+{ROOT.as_uri()}"


# Users install with no pins, and so get the newest libraries that pyproject.toml allows.
@pytest.mark.parametrize(("source", "pinned"), [(wheel, True), (git_url, False)], ids=["wheel", "git_with_no_pins"])
def test_the_server_package_holds_everything(tmp_path, source, pinned):
    commands = install(tmp_path / "venv", source(tmp_path), pinned=pinned)
    with Server(tmp_path / "server", postgres=False, commands=commands) as server:
        server.start()
        server.hcom("start", "--as", "luna")
        server.hcom("send", "@luna", "--title", "Installed", "--description", "It works", "--", "Hi")
        assert "Title: Installed" in server.hcom("listen", "0", "--name", "luna").stdout
        assert "Installed" in server.hcom("search", "installed").stdout
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        with server.spawn("mcp", stdin=subprocess.PIPE) as mcp:
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
                file=mcp.stdin,
                flush=True,
            )
            assert "tools" in json.loads(mcp.stdout.readline())["result"]["capabilities"]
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
