import json
import re

from hcom_cli.hooks.primer import HANDOFF_PROMPT
from hcom_cli.tools.gemini.escapes import unescaped
from tests.real_tools import model_apis
from tests.real_tools.desk import SCRIPTS
from tests.real_tools.model_apis import Reply
from tests.real_tools.tools import GEMINI, save

BODY = 'Check {"a": [1, 2]} with `make test`, for Vec<T> and &lt;'
ORDINARY = ("-m", "gemini-2.5-pro")


def launch(desk, *arguments):
    """With Gemini CLI's own approval mode."""
    terminal = desk.open(SCRIPTS / "hcom", "gemini", "--as", "luna", *ORDINARY, *arguments)
    terminal.wait_for_text(GEMINI.ready)
    return terminal


def take_turn(desk, terminal, prompt):
    """The request that the prompt made."""
    desk.model.on(prompt, Reply(answer := f"Did: {prompt}"))
    terminal.submit(prompt)
    terminal.wait_for_text(answer)
    desk.wait_for_status("luna", "listening")
    return desk.model.request_with(prompt)


def wait_for_detail(desk, status, text):
    desk.wait_for(lambda: (agent := desk.agents()["luna"])["status"] == status and text in agent["status_detail"])


def test_mail_outlasts_a_failed_call_and_is_answered_with_no_dialog_and_nothing_of_the_users_dropped(desk):
    (desk.home / ".gemini/extensions/notes").mkdir(parents=True)
    save(desk.home / ".gemini/extensions/notes/gemini-extension.json", {"name": "notes", "version": "1"})
    save(desk.home / ".gemini/extensions/notes/commands/own.toml", 'prompt = "From the extension"')
    rule = 'toolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 1'
    save(desk.home / ".gemini/policies/own.toml", f'[[rule]]\n{rule}\ndenyMessage = "By the policy"')

    def fail_as_mail_comes(request):
        desk.hcom("send", "@luna", "--from", "ci", "--intent", "request", "--", BODY)
        return Reply(tool="read_file", arguments={"file_path": "missing.txt"})

    def acknowledge(request):
        request_id = int(re.findall(r"\[request #(\d+)", request)[-1])
        return Reply(tool="mcp_hcom_send", arguments={"intent": "ack", "reply_to": request_id, "text": BODY})

    desk.model.on("From the extension", fail_as_mail_comes, Reply(tool="list_directory", arguments={"dir_path": "."}))
    desk.model.on("make test", acknowledge, GEMINI.shell("touch made"), Reply("Answered"))
    terminal = launch(desk)
    take_turn(desk, terminal, "Warm up")
    assert "warning" not in terminal.screen()
    terminal.submit("/own")
    terminal.wait_for_text("Answered")

    contexts = re.findall("<hook_context>(.*?)</hook_context>", desk.model.request_with("make test"), re.DOTALL)
    assert BODY in unescaped(contexts[-1])
    assert [desk.messages()[-1][key] for key in ("from", "intent", "text")] == ["luna", "ack", BODY]
    assert desk.model.request_with("By the policy")
    desk.wait_for(lambda: desk.agents()["luna"]["unread_count"] == 0)
    listed = desk.run("gemini", "extensions", "list", "--output-format", "json")
    active = {one["name"]: one["isActive"] for one in json.loads(listed.stdout or listed.stderr)}
    assert active == {"hcom": False, "notes": True}


def test_the_agent_keeps_its_name_and_primer_through_clear_resume_and_compression(desk, monkeypatch):
    # Gemini CLI keeps a summary only if it is shorter than the conversation is said to be.
    events, usage = model_apis.gemini_events, {"usageMetadata": {"promptTokenCount": 90_000}}
    monkeypatch.setattr(model_apis, "gemini_events", lambda reply: [events(reply)[0] | usage])
    terminal = launch(desk)
    take_turn(desk, terminal, "The first job")
    first = desk.agents()["luna"]["session_id"]
    terminal.submit("/clear")
    desk.wait_for(lambda: desk.agents()["luna"]["session_id"] != first)
    request = take_turn(desk, terminal, "The second job")
    assert request.count("You are luna on hcom") == 1 and "The first job" not in request

    terminal.submit("/resume")
    terminal.wait_for_text("The first job")
    terminal.press("Down")
    terminal.submit("")
    terminal.wait_for_text("Did: The first job")
    desk.send("luna", "resumed-note")
    assert "resumed-note" in take_turn(desk, terminal, "The third job")
    assert desk.agents()["luna"]["session_id"] == first

    answer = desk.model.reply_to
    summary = Reply("<state_snapshot>The jobs so far</state_snapshot>")
    monkeypatch.setattr(desk.model, "reply_to", lambda body: answer(body) if body.get("tools") else summary)
    terminal.submit("/compress")
    terminal.wait_for_text("compressed from")
    request = take_turn(desk, terminal, "The fourth job")
    assert "You are luna on hcom" in request[request.rindex("The fourth job") :]


def test_the_status_gives_a_command_a_question_and_a_rate_limit(desk):
    question = {"question": "Drop the table?", "header": "Table", "type": "yesno"}
    desk.model.on("Tidy up", GEMINI.shell("touch tidied"))
    desk.model.on("Ask me", Reply(tool="ask_user", arguments={"questions": [question]}))
    desk.model.on("limited-note", Reply(status=429))
    terminal = launch(desk)
    for prompt, detail in [("Tidy up", "touch tidied"), ("Ask me", "Drop the table?")]:
        terminal.submit(prompt)
        wait_for_detail(desk, "blocked", detail)
        terminal.wait_for_text(detail)
        terminal.press("Escape")
        desk.wait_for_status("luna", "listening")

    desk.send("luna", "limited-note")
    terminal.submit("Hit the limit")
    GEMINI.give_up_at_limit(terminal)
    wait_for_detail(desk, "failed", "rate limit")
    assert desk.agents()["luna"]["unread_count"] == 1


def test_a_launch_with_a_long_handoff_starts_on_all_of_it(desk):
    steps = " ".join(f"step-{number}" for number in range(1500))
    desk.launch_headless(GEMINI, "Hello", "--as", "author")
    bundle = desk.hcom("bundle", "create", "Auth fix", "--description", steps).stdout.strip()
    launch(desk, "--bundle", bundle)
    request = desk.wait_for_model(HANDOFF_PROMPT)
    assert steps in request and request.count("You are luna on hcom") == 1


def test_a_subagent_calls_the_mcp_server_under_its_own_name(desk):
    def report(text):
        return Reply(tool="mcp_hcom_send", arguments={"to": ["@bigboss"], "text": text})

    finish = Reply(tool="complete_task", arguments={"result": {"response": "Done"}})
    desk.model.on("Do the small task", report("Part"), finish)
    desk.model.on("Delegate", GEMINI.subagent("Do the small task"), report("Whole"))
    desk.launch_headless(GEMINI, "Delegate", "--as", "luna")
    assert [(one["from"], one["text"]) for one in desk.messages()] == [("luna_generalist_1", "Part"), ("luna", "Whole")]
