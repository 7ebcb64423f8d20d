import random
import re

import pytest

from hcom_cli.mail_pages import next_page, save_progress
from hcom_cli.sessions.record import SessionRecord
from hcom_cli.shared.limits import MESSAGE_BYTES


@pytest.fixture(autouse=True)
def _state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HCOM_DIR", str(tmp_path))


def message(event_id, text):
    envelope = dict.fromkeys(("via", "thread", "reply_to", "retracted")) | {"intent": "inform", "sender_kind": "agent"}
    return envelope | {"event_id": event_id, "text": text, "from": "nova", "timestamp": "2999-01-01T00:00:00+00:00"}


def turn_page(mail, room=8000):
    page = next_page("luna", mail, room, "ask")
    save_progress("luna", page.progress)
    mail[:] = [one for one in mail if one["event_id"] not in page.whole]
    return page.text


def read_all(mail, room):
    """Each message's text, put together from the pages as a reader would."""
    texts = {}
    while mail:
        page = turn_page(mail, room)
        assert len(page.encode()) <= room
        assert all(line.startswith(("[", "| ")) for line in page.split("\n") if line)
        for id, header, body in re.findall(r"(?m)^\[inform #(\d+)\](.*)((?:\n\| .*)+)", page):
            joint = "\n" if header.endswith("(continued)") else ""
            texts[int(id)] = texts.get(int(id), "") + joint + body[3:].replace("\n| ", "\n")
    return texts


@pytest.mark.parametrize("seed", range(20))
def test_pages_fit_and_add_up_to_the_mail(seed):
    chance = random.Random(seed)
    pieces = ["word ", "é", "🙂", "| ", "[request #9] ", "x" * 700, *["\n"] * chance.choice([0, 1, 40])]
    texts = {id: "".join(chance.choices(pieces, k=chance.choice([1, 20, 900]))) + "." for id in range(1, 12)}
    assert read_all([message(*pair) for pair in texts.items()], chance.randrange(2000, 9000)) == texts


def test_the_largest_message_comes_whole():
    text = "🙂" * (MESSAGE_BYTES // 4)
    assert read_all([message(1, text)], 24_000) == {1: text}


def test_new_mail_overtakes_the_rest_of_a_long_message():
    mail = [message(1, "x" * 63_000)]
    turn_page(mail)
    mail.append(message(2, "Stop"))
    assert re.findall(r"\[inform #(\d)", turn_page(mail)) == ["2", "1"]


def test_a_page_that_was_not_confirmed_comes_again():
    mail = [message(1, "x" * 63_000)]
    assert next_page("luna", mail, 8000, "ask").text == turn_page(mail) != turn_page(mail)


def test_another_session_and_a_changed_text_start_from_the_first_page():
    mail = [message(1, "x" * 63_000)]
    turn_page(mail)
    SessionRecord("luna", "claude", session_id="after-clear").save()
    assert "continued" not in turn_page(mail)
    assert "continued" in turn_page(mail)
    assert "continued" not in turn_page([message(1, "y" * 63_000)])
