def test_the_primer_comes_again_once_after_each_compaction(crew):
    crew.spawn("luna")
    for text in (
        'update usage_update {"used": 9000}',
        'update usage_update {"used": 8900}',
        'update usage_update {"used": 2000}',
        'update compaction_update {"status": "failed"}',
        'update compaction_update {"status": "completed"}',
        "say Again",
        "say Last",
    ):
        crew.answer_to(crew.ask("luna", text))
    primed = [number for number, prompt in enumerate(crew.prompts("luna")) if "You are luna on hcom" in prompt]
    assert primed == [0, 3, 5]
