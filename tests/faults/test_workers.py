import random
import time

from tests.cli.workers.crew import Crew
from tests.support.live import eventually

VICTIMS = (["hcom_cli.workers.runner"], ["scripted_agent.py"], ["server"], ["server", "hcom_cli.workers.runner"])


def test_kill_9_of_runner_tool_and_server_loses_no_mail_and_leaves_no_process(new_server, request):
    server, chance, sent = new_server("sqlite").start(), random.Random(14), {}
    crew = Crew(server)
    request.addfinalizer(crew.close)
    crew.spawn("luna")
    for victims in chance.sample(VICTIMS * 3, 12):
        for _ in range(3):
            token = f"token-{len(sent)}-"
            sent[token] = crew.ask("luna", f"run sleep 0.0{chance.randrange(9)}\nrun sleep 90 &\nsay {token}")
            time.sleep(chance.uniform(0, 0.08))
        for victim in victims:
            (server.process if victim == "server" else crew.processes(victim)[0]).kill()
        if "server" in victims:
            server.process.wait()
            server.start()
        if victims != ["server"]:
            crew.wait_for_status("luna", "stopped")
            eventually(lambda: not crew.processes())
            crew.hcom("resume", "luna")
    eventually(lambda: not list(crew.person.open_requests("awaited")), seconds=60)
    shown = "\n".join(crew.prompts("luna"))
    assert [token for token in sent if token not in shown] == []
    answered = [message["reply_to"] for message in crew.person.messages() if message["intent"] == "ack"]
    assert sorted(answered) == list(sent.values())
    crew.hcom("kill", "luna")
    assert crew.processes() == []
