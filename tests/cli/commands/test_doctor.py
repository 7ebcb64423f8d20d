import json
import socket

import pytest

from hcom_cli.doctor.server import check_server
from hcom_cli.transport import Transport
from tests.support.live import BIN, Machine


def equip(machine, *programs):
    """Gives the machine a PATH of hcom and these stand-ins, each of which leaves a mark if it is run."""
    folder = machine.root / "bin"
    folder.mkdir(exist_ok=True)
    for name in programs:
        (folder / name).write_text('#!/bin/sh\n: > "$HOME/ran"\n')
        (folder / name).chmod(0o755)
    machine.env["PATH"] = f"{folder}:{BIN}"


def faults(machine, **options):
    result = machine.hcom("doctor", "--json", status=None, **options)
    report = json.loads(result.stdout)
    found = {one["check"]: one for one in report["checks"] if one["result"] == "fault"}
    assert result.returncode == bool(found) != report["ok"]
    assert all(one["fix"] for one in found.values()) and not (machine.home / "ran").exists()
    return found


def faults_after(machine, fix, **options):
    result = machine.run(["/bin/sh", "-c", f"{{ {fix}\n}} >&2; hcom doctor --json"], status=None, **options)
    return [one["check"] for one in json.loads(result.stdout)["checks"] if one["result"] == "fault"]


@pytest.fixture
def machine(tmp_path):
    """One with no server."""
    return Machine(tmp_path)


def test_missing_hooks_are_mended_by_the_command_given(server):
    equip(server, "claude")
    assert "hcom hooks install claude" in server.hcom("doctor", status=1).stdout
    assert faults_after(server, faults(server)["claude hooks"]["fix"]) == []
    assert "Found no faults." in server.hcom("doctor").stdout


def test_another_hcom_on_the_path_is_named_and_never_run(server):
    equip(server, "hcom")
    fault = faults(server)["path"]
    assert str(server.root / "bin/hcom") in fault["detail"]
    assert faults_after(server, fault["fix"]) == []


def test_a_bad_token_or_address_in_the_environment_is_mended_by_the_command_given(server):
    equip(server)
    for check, variables in (("token", {"HCOM_TOKEN": "wrong"}), ("server", {"HCOM_URL": "nonsense"})):
        assert faults_after(server, faults(server, env=variables)[check]["fix"], env=variables) == []


def test_a_server_that_is_absent_damaged_or_frozen_is_a_fault_and_the_rest_is_still_checked(machine):
    equip(machine, "gemini")
    assert faults(machine)["server"]["fix"] == "hcom-server serve"
    machine.state.mkdir(exist_ok=True)
    recorded = machine.state / "local-server.json"
    recorded.write_text("{")
    assert faults(machine)["server"]["fix"].startswith(f"rm {recorded}")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        recorded.write_text(json.dumps({"url": f"http://127.0.0.1:{silent.getsockname()[1]}", "token": "t"}))
        found = faults(machine)
    assert "in time" in found["server"]["detail"] and "gemini hooks" in found


def test_hooks_that_are_untrusted_switched_off_or_unreadable_are_faults(machine):
    equip(machine, "claude", "codex", "gemini")
    machine.hcom("hooks", "install")
    (machine.home / ".claude/settings.json").write_text("{")
    found = faults(machine)
    assert "not valid JSON" in found["claude hooks"]["detail"]
    assert "trust" in found["codex hooks"]["detail"] and "trust" in found["gemini hooks"]["detail"]
    assert found["codex hooks"]["fix"] == "codex"
    (machine.home / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    assert faults(machine)["claude hooks"]["fix"].endswith("/.claude/settings.json  # take it out")
    (machine.home / ".codex/config.toml").write_text("features.hooks = false")
    assert faults(machine)["codex hooks"]["fix"] == "codex features enable hooks"


def test_a_server_of_another_release_is_a_fault(server, monkeypatch):
    monkeypatch.setenv("HCOM_DIR", str(server.state))
    monkeypatch.setattr(f"{Transport.__module__}.__version__", "0.0.1")
    [fault] = [one for one in check_server() if one.result == "fault"]
    assert fault.check == "versions" and "0.0.1" in fault.detail
