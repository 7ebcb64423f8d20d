import pytest

from hcom_cli.transcripts.session_file import TOOLS, read_new
from tests.cli.transcripts.session_files import SAMPLES, catch_up, exchanges, write


def prompt(number, text="Go on"):
    return {"type": "user", "uuid": f"prompt-{number}", "message": {"content": text}}


def new_exchanges(path, cursor):
    return [entry["exchange"] for entries, _ in read_new("claude", path, cursor) for entry in entries]


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*/[te]*.jsonl")))
def test_a_file_read_as_it_grows_equals_the_file_read_whole(tmp_path, sample):
    tool, data, growing = sample.parent.name, sample.read_bytes(), tmp_path / "growing.jsonl"
    whole, piecewise, cursor = {}, {}, None
    catch_up(tool, sample, whole)
    for end in range(0, len(data) + 397, 397):
        growing.write_bytes(data[:end])
        cursor = catch_up(tool, growing, piecewise, cursor)
    assert piecewise == whole


@pytest.mark.parametrize("tool", TOOLS)
def test_a_bom_crlf_and_a_missing_last_newline_change_nothing(tmp_path, tool):
    sample, saved = SAMPLES / tool / "transcript.jsonl", tmp_path / "saved.jsonl"
    saved.write_bytes(b"\xef\xbb\xbf" + sample.read_bytes().replace(b"\n", b"\r\n").strip())
    assert exchanges(tool, saved) == exchanges(tool, sample)


def test_a_last_record_without_a_newline_is_read_once(tmp_path):
    path = tmp_path / "session.jsonl"
    path.write_text('{"type": "user", "uuid": "a", "message": {"content": "Hello"}}')
    stored = {}
    cursor = catch_up("claude", path, stored)
    write(tmp_path, [{"type": "user", "uuid": "a", "message": {"content": "Hello"}}, prompt(2)])
    assert list(stored) == ["a"]
    assert new_exchanges(str(path), cursor) == ["prompt-2"]


def test_nothing_is_new_in_an_unchanged_or_absent_file(tmp_path):
    path = write(tmp_path, [prompt(1)])
    assert list(read_new("claude", path, catch_up("claude", path, {}))) == []
    assert list(read_new("claude", str(tmp_path / "absent"), None)) == []


@pytest.mark.parametrize("replacement", [[7], [7, 8], [7, 8, 9]])
def test_a_file_that_shrank_or_was_replaced_is_read_from_its_start(tmp_path, replacement):
    cursor = catch_up("claude", write(tmp_path, [prompt(1), prompt(2)]), {})
    path = write(tmp_path, map(prompt, replacement))
    assert new_exchanges(path, cursor) == [f"prompt-{number}" for number in replacement]


def test_batches_are_bounded_and_each_cursor_resumes_after_its_batch(tmp_path):
    path = write(tmp_path, map(prompt, range(1200)))
    batches = list(read_new("claude", path, None))
    assert [len(entries) for entries, _ in batches] == [500, 500, 200]
    assert new_exchanges(path, batches[1][1]) == [f"prompt-{number}" for number in range(1000, 1200)]

    path = write(tmp_path, [prompt(number, "x" * 100_000) for number in range(60)])
    assert [len(entries) for entries, _ in read_new("claude", path, None)] == [40, 20]
