import json
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
import requests

from tests.faults.processes import needs
from tests.support.live import ROOT, Machine, eventually
from tests.support.postgres import free_port

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def documented_configuration(folder, port, server):
    text = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operations.md").read_text(), re.DOTALL)[1]
    ours = {"127.0.0.1:8642": f"127.0.0.1:{server.port}", "443": f"127.0.0.1:{port}", "/etc/ssl/hcom": str(folder)}
    text = re.sub("|".join(ours), lambda found: ours[found[0]], text)
    scratch = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    return (
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}} http {{ {scratch} {text} }}"
    )


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, port, server):
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run([*certify.split(), *files], check=True, capture_output=True)
    (folder / "nginx.conf").write_text(documented_configuration(folder, port, server))
    with subprocess.Popen([NGINX, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]) as process:
        try:
            eventually(lambda: is_listening(port), 60)
            yield
        finally:
            process.terminate()


@pytest.fixture
def server(new_server, tmp_path):
    """Behind nginx. `browser` is a session that trusts its certificate, and `laptop` a machine that has enrolled."""
    needs(NGINX and shutil.which("openssl"), "nginx and openssl")
    port, certificate = free_port(), str(tmp_path / "fullchain.pem")
    server = new_server("postgresql", HCOM_PUBLIC_URL=f"https://127.0.0.1:{port}").start("--workers", "2")
    server.public_url, server.laptop = server.env["HCOM_PUBLIC_URL"], Machine(tmp_path, REQUESTS_CA_BUNDLE=certificate)
    with nginx(tmp_path, port, server), requests.Session() as server.browser:
        server.browser.trust_env, server.browser.verify = False, certificate
        server.laptop.hcom("connect", server.public_url, server.manage("invite").stdout)
        yield server


def test_a_call_through_the_proxy_needs_a_token_although_it_comes_from_loopback(server):
    assert server.browser.get(f"{server.public_url}/api/v1/agents/").status_code == 401
    assert server.browser.get(f"{server.public_url}/healthz").status_code == 200
    assert "no issues" in server.manage("check", "--deploy", "--fail-level", "WARNING").stdout
    assert "TLS to" in server.laptop.hcom("list", env={"REQUESTS_CA_BUNDLE": ""}, status=1).stderr


def test_waits_streams_and_large_messages_pass_also_after_a_restart(server):
    luna, laptop, large = server.agent("luna"), server.laptop, "é" * 512 * 1024
    laptop.hcom("start", "--as", "nova")
    with laptop.spawn("listen", 120, "--name", "nova", env={"HCOM_RETRY_SECONDS": "120"}) as listener:
        eventually(lambda: luna.agents(status="listening"), 60)
        server.stop()
        server.start()
        luna.send("Over TLS", ["@nova"])
        assert "Over TLS" in listener.communicate(timeout=60)[0]

    address, token = f"{server.public_url}/api/v1/events/", {"Authorization": f"Bearer {server.token}"}
    with server.browser.get(f"{address}stream/?type=message", headers=token, stream=True, timeout=60) as stream:
        laptop.hcom("send", "@luna", "--name", "nova", input=large)
        frame = next(line for line in stream.iter_lines(65536) if line.startswith(b"data: "))
    assert json.loads(frame.removeprefix(b"data: "))["data"]["text"] == large
    assert server.browser.get(f"{address}?limit=1", headers=token).json()["next"].startswith(address)


def test_a_person_logs_in_through_the_proxy_and_a_forged_address_does_not_escape_the_throttle(server):
    def log_in(password, claimed_address):
        form = {"username": "owner", "password": password, "csrfmiddlewaretoken": browser.cookies["hcom_csrf"]}
        headers = {"Origin": server.public_url, "X-Forwarded-For": claimed_address}
        return browser.post(f"{server.public_url}/login/", form, headers=headers).status_code

    browser = server.browser
    assert "max-age" in browser.get(f"{server.public_url}/login/").headers["Strict-Transport-Security"]
    assert [log_in("guess", f"127.0.0.{n}") for n in range(2, 8)] == [200] * 5 + [429]

    assert browser.get(server.login_link).url == f"{server.public_url}/"
    assert {cookie.name for cookie in browser.cookies if cookie.secure} == {"hcom_csrf", "hcom_session"}
