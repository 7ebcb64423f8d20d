import pytest

from messaging.lib.errors import Refused
from messaging.models import Event, Exchange, Step
from messaging.services import transcripts

TURNS = 40
OUTPUT = "word " * 12_000


def session():
    for turn in range(TURNS):
        call = {"exchange": f"turn{turn}", "key": "call", "kind": "tool"}
        yield {"exchange": f"turn{turn}", "key": "prompt", "kind": "prompt", "text": f"Prompt {turn}"}
        yield {**call, "tool": "Bash", "command": f"make {turn}"}
        yield {**call, "output": OUTPUT}


@pytest.mark.parametrize("fails_midway", [False, True])
def test_a_large_upload_is_several_short_writes_and_a_repeat_completes_it(luna, monkeypatch, fails_midway):
    writing, steps_before_each_write = transcripts.writing, []

    def watched_writing():
        steps_before_each_write.append(Step.objects.count())
        if fails_midway and len(steps_before_each_write) == 2:
            raise Refused("store_busy", "The store is busy.", status=503)
        return writing()

    monkeypatch.setattr(transcripts, "writing", watched_writing)
    answer = luna.call("POST", "agents/luna/transcript/", {"entries": list(session())})
    assert answer.status_code == (503 if fails_midway else 200)
    assert 0 < steps_before_each_write[1] < TURNS / 2
    if fails_midway:
        luna.upload(*session())

    commands = [f"make {turn}" for turn in range(TURNS)]
    prompts = Exchange.objects.order_by("position").values_list("prompt", flat=True)
    assert list(prompts) == [f"Prompt {turn}" for turn in range(TURNS)]
    assert list(Step.objects.order_by("id").values_list("command", "output")) == [(one, OUTPUT) for one in commands]
    assert list(Event.objects.filter(context="tool:Bash").order_by("id").values_list("detail", flat=True)) == commands
