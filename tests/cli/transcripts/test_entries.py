import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hcom_cli.transcripts.session_file import TOOLS
from tests.cli.transcripts.session_files import SAMPLES, exchanges, records, texts, write

NOT_TEXT = {"edits", "is_error", "exit_code", "by_user", "undone"}
awkward_text = st.text(st.sampled_from("a \n\0\ud800<é"), max_size=4) | st.just("x" * 300)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | awkward_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["type", "text"]), inner),
    max_leaves=3,
)


def places(value):
    """Every (container, key) in a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("tool", TOOLS)
def test_a_session_with_values_of_the_wrong_shape_still_reads(tmp_path, tool):
    session = records(SAMPLES / tool / "transcript.jsonl")

    @settings(max_examples=100)
    @given(st.randoms(use_true_random=True), st.lists(any_json, min_size=1, max_size=5))
    def check(random, values):
        damaged = copy.deepcopy(session)
        for container, key in random.sample(everywhere := list(places(damaged)), len(everywhere) // 20):
            container[key] = random.choice(values)
        for exchange in exchanges(tool, write(tmp_path, damaged)):
            for step in exchange:
                written = json.dumps(step, ensure_ascii=False, allow_nan=False).encode()
                assert b"\\u0000" not in written.replace(b"\\\\", b"")
                assert 0 < len(step["exchange"]) <= 128 and 0 < len(step["key"]) <= 128
                assert all(isinstance(step[name], str) for name in step.keys() - NOT_TEXT)

    check()


def test_lines_that_are_not_records_are_skipped(tmp_path):
    path = tmp_path / "session.jsonl"
    prompt = b'{"type": "user", "message": {"content": "caf\xe9"}}\n'
    path.write_bytes(b'\xff\xfe\n{"cut\n' + b"[" * 100_000 + b"\n" + b"9" * 5000 + b"\n" + prompt)
    assert [texts(exchange, "prompt") for exchange in exchanges("claude", path)] == [["caf\ufffd"]]


def test_a_huge_field_is_clipped_with_a_mark(tmp_path):
    [[prompt]] = exchanges("claude", write(tmp_path, [{"type": "user", "message": {"content": "x" * 250_000}}]))
    assert len(prompt["text"]) == 200_000
    assert prompt["text"].endswith("[clipped: 250,000 characters in all]")
