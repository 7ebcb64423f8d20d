from tests.support.live import Server, eventually
from tests.support.mock_service import MockService


def test_notifications_arrive_beside_a_service_that_hangs_and_no_url_gets_out(server, tmp_path):
    luna = server.agent("luna")
    with MockService() as hanging, MockService() as broken, MockService() as sound:
        hanging.may_answer.clear()
        broken.status = 500
        results = [server.hcom("notify", "add", service.url) for service in (hanging, broken)]
        results.append(server.hcom("notify", "add", "--on", "mail,failed", "-", input=sound.url.encode("utf-16")))
        sent = luna.send("May I deploy?", ["@bigboss"])["event_id"]
        eventually(lambda: sound.received and hanging.received and list(server.client().destinations())[1]["error"])
        assert sound.received[0]["message"] == f"“May I deploy?”\n{server.url}/messages/{sent}/"
        results.append(server.hcom("notify"))
        assert "Failing: The service answered with HTTP status 500. Next try in" in results[-1].stdout
        server.hcom("notify", "remove", 1)
        results.append(server.hcom("notify", "test", status=1))
        assert "3: The service took the test" in results[-1].stdout and "failed for 1 of 2" in results[-1].stderr
        for mistake in (["remove", sound.url], ["add", broken.url, sound.url], ["add", sound.url, "--name", "luna"]):
            results.append(server.hcom("notify", *mistake, status=1))
        server.manage("backup", tmp_path / "backup")
        server.stop()
        shown = "".join(result.stdout + result.stderr for result in results) + server.log.read_text()
        assert not any(service.secret in shown for service in (hanging, broken, sound))

        key = (server.state / "secret-key").read_text()
        with Server(tmp_path / "copy", HCOM_SECRET_KEY=key) as copy:
            copy.manage("restore", tmp_path / "backup")
            client = copy.start().client()
            assert [one["waiting"] for one in client.destinations()] == [0, 0]
            assert client.test_destination(3)["sent"]
