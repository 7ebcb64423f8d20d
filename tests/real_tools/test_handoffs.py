import re

from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import CLAUDE, CODEX

HAND_OVER = """hcom send @nova --intent request --title 'Token check' --description 'Expiry is still unchecked' \
--files auth.py --transcript 1:detailed <<'EOF'
Please review `valid()`; it costs $0.
EOF"""


def test_a_request_with_a_bundle_wakes_codex_and_its_ack_wakes_claude(desk):
    def read_the_bundle(request):
        return CODEX.call("mcp__hcom__read_bundle", id=re.search(r"bundle:[0-9a-f]{8}", request)[0])

    def acknowledge(request):
        request_id = int(re.findall(r"\[request #(\d+)", request)[-1])
        return CODEX.call("mcp__hcom__send", intent="ack", reply_to=request_id, text="review-passed")

    write = Reply(tool="Write", arguments={"file_path": str(desk.project / "auth.py"), "content": "valid = bool\n"})
    desk.model.on("Fix the token check", write, CLAUDE.shell(HAND_OVER), Reply("Handed over"))
    desk.model.on("Please review", read_the_bundle)
    desk.model.on("+valid = bool", acknowledge)
    desk.model.on("review-passed", Reply("The review is in"))
    desk.launch(CODEX, "nova")
    claude = desk.launch(CLAUDE, "luna")

    claude.submit("Fix the token check")
    claude.wait_for_text("The review is in")

    read_by_codex = desk.model.request_with("+valid = bool")
    assert "You are nova on hcom" in read_by_codex
    assert "Please review `valid()`; it costs $0." in read_by_codex
    assert "Fix the token check" in read_by_codex
    request, ack = desk.messages()
    assert (request["from"], request["intent"], ack["from"], ack["intent"]) == ("luna", "request", "nova", "ack")

    desk.model.script.clear()
    desk.launch_headless(CODEX, "Take over", "--as", "kira", "--bundle", request["bundle_id"])
    assert "Expiry is still unchecked" in desk.model.request_with("You are kira on hcom")
