import base64
import pty
import subprocess

from tests.support.live import BIN

TEXT = "Größe: 5 € – “naïve” café?\r\nZweite Zeile >>>\n"


def test_piped_text_is_stored_as_given_and_routed_by_the_targets_alone(server):
    luna, nova = server.agent("luna"), server.agent("nova")
    text = "`ls` $HOME \"a\" 'b' @dataclass @nova\r\n\x1b[31mFAILED\x1b[0m\ttab\n"
    server.hcom("send", "@luna", input=text)
    assert ([(mail["from"], mail["text"]) for mail in luna.inbox()], nova.inbox()) == ([("tester", text)], [])


def test_every_encoding_gives_the_same_text(server):
    luna = server.agent("luna")
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        (server.cwd / "note.txt").write_bytes(TEXT.encode(encoding))
        server.hcom("send", "@luna", "--file", "note.txt")
    server.hcom("send", "@luna", input=TEXT.encode("utf-16"))
    server.hcom("send", "@luna", "--", TEXT.encode("cp1252"))
    standard = base64.encodebytes(TEXT.encode() * 3).decode()
    for encoded in (standard, standard.replace("=", ""), base64.urlsafe_b64encode(TEXT.encode() * 3)):
        server.hcom("send", "@luna", "--base64", encoded)
    assert [mail["text"] for mail in luna.inbox()] == [TEXT] * 6 + [TEXT * 3] * 3


def test_after_the_separator_everything_is_text(server):
    luna = server.agent("luna")
    server.hcom("send", "@luna", "--", "--name", "x", "--", "--help")
    server.hcom("send", "--thread", "t", "@luna", "One quoted argument")
    assert [mail["text"] for mail in luna.inbox()] == ["--name x -- --help", "One quoted argument"]


def test_mistakes_are_named_and_send_nothing(server):
    server.agent("luna")
    (server.cwd / "empty.txt").touch()
    (server.cwd / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d\0")
    (server.cwd / "nul.txt").write_bytes(b"one\0two")
    (server.cwd / "huge.txt").write_bytes(b"x" * 3_000_000)
    mistakes = {
        "@luna hello there": "Stray words",
        "@luna --body notes.txt": "--body",
        "@luna": "Standard input is empty",
        "@luna --": "no text",
        "luna": "could be a target",
        "@luna nova -- hello": "one source",
        "@luna --base64 aGk= -- hello": "one source",
        "@luna --base64 !!!": "not base64",
        "@luna --file absent.txt": "No such file",
        "@luna --file .": "Is a directory",
        "@luna --file empty.txt": "empty.txt is empty",
        "@luna --file image.png": "not text",
        "@luna --file nul.txt": "NUL",
        "@luna --file huge.txt": "1 MiB",
        "@lnua -- hello": "Did you mean @luna?",
        "@luna --name lnua -- hello": "No agent is named",
    }
    for arguments, cause in mistakes.items():
        result = server.hcom("send", *arguments.split(), status=1)
        assert (result.stdout, cause in result.stderr) == ("", True), (arguments, result.stderr)
    assert server.client().get("messages/")["results"] == []


def test_on_a_terminal_a_send_with_no_text_does_not_hang(server):
    _, terminal = pty.openpty()
    result = subprocess.run(
        [BIN / "hcom", "send", "@luna"], stdin=terminal, env=server.env, capture_output=True, timeout=30
    )
    assert (result.returncode, b"There is no message" in result.stderr) == (1, True)


def test_what_a_send_prints(server):
    server.agent("luna")
    server.agent("nova").report_status("listening")
    assert server.hcom("send", "@luna", "@nova", "--", "Hi").stdout == "Sent to: ▶ luna, ◉ nova\nEvent: #4\n"
    assert server.json("send", "@luna", "--json", "--", "Hi") == {"event_id": 5, "delivered_to": ["luna"]}
    assert server.hcom("send", "@luna", "--quiet", "--", "Hi").stdout == ""
    server.hcom("stop", "all")
    assert "sent to nobody" in server.hcom("send", "--", "Hi").stdout
