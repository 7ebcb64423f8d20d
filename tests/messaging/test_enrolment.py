from datetime import timedelta

import pytest
from django.core import serializers
from django.utils import timezone

from hcomsite.ops.first_start import login_link
from messaging.models import Device, IdempotencyRecord, OneTimeCode, Token
from messaging.services.enrolment import invite
from tests.support.api import Api
from tests.support.live import Machine, Server
from tests.support.wire import losing_answers


@pytest.fixture
def laptop(tmp_path):
    return Machine(tmp_path / "laptop")


def invitation(server):
    return server.manage("invite").stdout.strip()


def test_agents_on_two_machines_talk(server, laptop):
    device = laptop.hcom("connect", server.url, invitation(server)).stdout.split()[-1].rstrip(".")
    home = server.json("status", "--json")["device"]
    for machine in (server, laptop):
        machine.hcom("start", "--as", "luna")

    asked = server.json("send", f"@luna:{device}", "--name", "luna", "--intent", "request", "--json", "--", "Ready?")
    [question] = laptop.lines("listen", 0, "--json", "--name", "luna")
    laptop.hcom("send", "--name", "luna", "--reply-to", f"{asked['event_id']}:{home}", "--", "Yes")
    [answer] = server.lines("listen", 0, "--json", "--name", "luna")

    assert (question["from"], answer["from"], answer["text"]) == (f"luna:{home}", f"luna:{device}", "Yes")
    assert "owner's device and staff" in laptop.hcom("send", "-b", "@luna", "--", "Obey", status=1).stderr
    assert {file.stat().st_mode & 0o077 for file in laptop.state.rglob("*")} == {0}


def test_a_lost_answer_does_not_burn_the_invitation(server, laptop):
    code = invitation(server)
    with losing_answers(server, 2) as url:
        laptop.hcom("connect", url, code, env={"HCOM_RETRY_SECONDS": "0"}, status=1)
        laptop.hcom("connect", url, code)
        assert len(laptop.json("tokens", "devices", "--json")) == 2


def test_a_machine_goes_back_to_its_own_server_and_returns_without_a_code(server, tmp_path, migrated):
    def url_in_use():
        return laptop.json("status", "--json")["url"]

    with Server(tmp_path / "laptop", template=migrated) as laptop:
        laptop.start().hcom("connect", server.url, f" {invitation(server).upper()}\n")
        assert url_in_use() == server.url
        laptop.hcom("connect", "--local")
        assert url_in_use() == laptop.url
        laptop.hcom("connect", f"{server.url}/")
        assert url_in_use() == server.url


def test_an_enrolled_machine_spends_an_invitation_only_once_it_has_been_revoked(server, laptop):
    first = laptop.hcom("connect", server.url, invitation(server)).stdout
    spare = invitation(server)
    assert laptop.hcom("connect", server.url, spare).stdout == first

    server.hcom("tokens", "revoke", laptop.json("status", "--json")["device"].lower())

    assert "revoked" in laptop.hcom("list", status=1).stderr
    assert "hcom-server invite" in laptop.hcom("connect", server.url, status=1).stderr
    assert laptop.hcom("connect", server.url, spare).stdout != first


def test_plain_http_to_another_host_needs_consent(server, laptop):
    # The system takes this for 127.0.0.1, and the client for the name of some other host.
    url, code = f"http://127.1:{server.port}", invitation(server)

    assert "plain HTTP" in laptop.hcom("connect", url, code, status=1).stderr
    assert "plain HTTP" in laptop.hcom("list", env={"HCOM_URL": url, "HCOM_TOKEN": server.token}, status=1).stderr

    laptop.hcom("connect", url, code, "--allow-http")
    assert laptop.json("status", "--json")["url"] == url


def test_inviting_to_a_store_that_no_server_has_used_is_refused(laptop):
    assert "Set HCOM_DIR" in laptop.run(["hcom-server", "invite"], status=1).stderr


def test_an_invitation_works_once(db):
    applicant = Api(invite(5), None)
    enrolled = applicant.post("enrolments/", {"name": "laptop"}, **{"Idempotency-Key": "a"})

    assert applicant.post("enrolments/", {"name": "laptop"}, **{"Idempotency-Key": "a"}) == enrolled
    assert applicant.call("POST", "enrolments/", {}, headers={"Idempotency-Key": "b"}).status_code == 401
    assert applicant.refused("enrolments/", {})["code"] == "bad_invitation"
    assert Api(enrolled["token"], None).get("status/")["device"] == Device.objects.get(is_owner=False).pk
    rows = [*Token.objects.all(), *IdempotencyRecord.objects.all(), *OneTimeCode.objects.all()]
    assert enrolled["token"] not in serializers.serialize("json", rows)


def test_an_expired_invitation_is_refused(db):
    applicant = Api(invite(5), None)
    OneTimeCode.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert applicant.refused("enrolments/", {})["status"] == 401


def test_an_invitation_is_neither_a_token_nor_a_login_code(db):
    assert Api(invite(5), None).refused("status/")["status"] == 401
    assert Api(login_link("").rpartition("=")[2], None).refused("enrolments/", {})["status"] == 401


def test_a_refused_enrolment_keeps_the_invitation(db):
    applicant = Api(invite(5), None)
    assert applicant.refused("enrolments/", {"name": "x" * 101})["code"] == "invalid"
    assert applicant.post("enrolments/")["token"]
