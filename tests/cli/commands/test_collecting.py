import json

from tests.support.live import eventually

ASK = ("send", "@job-", "--intent", "request", "--name", "lead", "--wait-all")


def team(server, size):
    return server.agent("lead"), *(server.agent(f"job-{number}") for number in range(1, size + 1))


def request_to(agent):
    return eventually(agent.inbox)[0]["event_id"]


def test_every_reply_is_printed_and_none_comes_again_as_mail(server):
    lead, *workers = team(server, 12)
    sending = server.spawn(*ASK, 60, "--", "Report")
    for worker in workers:
        worker.send(f"{worker.agent} is done", reply_to=request_to(worker))
        worker.stop(worker.agent)
    shown, errors = sending.communicate(timeout=30)
    assert (sending.returncode, shown.count(" is done")) == (0, 12), errors
    assert lead.inbox() == []


def test_a_stop_or_failure_is_named_at_once_and_the_wait_ends_when_nobody_is_left(server):
    _, first, second, third = team(server, 3)
    first.report_status("failed", detail="an earlier turn")
    sending = server.spawn(*ASK, 600, "--json", "--quiet", "--", "Report")
    request = request_to(second)
    second.report_status("failed", detail="rate limit")
    assert "job-2 (failed: rate limit)" in sending.stderr.readline()
    third.stop("job-3")
    assert "job-3 (stopped)" in sending.stderr.readline()
    first.send("Done", reply_to=request)
    shown, errors = sending.communicate(timeout=30)
    assert (sending.returncode, "from job-2 (failed: rate limit), job-3 (stopped)." in errors) == (1, True)
    assert [reply["from"] for reply in json.loads(shown)["replies"]] == ["job-1"]


def test_replies_that_a_coding_tool_would_cut_stay_unread(server):
    lead, *workers = team(server, 3)
    sending = server.spawn(*ASK, 60, "--", "Report", env={"CODEX_SESSION_ID": "any"})
    for worker, length in zip(workers, (10, 200_000, 10), strict=True):
        worker.send("a " * length, reply_to=request_to(worker))
    assert "left unread" in sending.communicate(timeout=30)[0]
    assert [mail["from"] for mail in lead.inbox()] == ["job-2"]


def test_the_time_running_out_names_who_is_missing(server):
    team(server, 2)
    assert "from job-1, job-2." in server.hcom(*ASK, 0, "--", "Report", status=1).stderr
