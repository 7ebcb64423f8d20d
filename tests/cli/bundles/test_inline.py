import json

DRAFT = '{\r\n"title": "Café", // a comment\r\n"description": "Déjà vu", "refs": {"files": ["auth.py"],},\r\n}\r\n'
VALID = ("T", "--description", "D")
MISTAKES = [
    (("--description", "D"), "needs a title"),
    (("T",), "needs a description"),
    (("Auth", "Fix", "--description", "D"), "Fix"),
    (("Auth", "--title", "Other", "--description", "D"), "two titles"),
    ((*VALID, "--transcript", "1,2:normal"), "'1'"),
    ((*VALID, "--events", "105-100"), "'105-100'"),
    ((*VALID, "--extends", "bundle:ffff"), "bundle:ffff"),
    (("--bundle", '{\n"a": 1,\n"b": oops}'), "not valid JSON at line 3"),
    (("--bundle", '{"refs": {"files": ["a\\0"]}}'), "NUL"),
    (("--bundle", "[1]"), "one JSON object"),
    (("--bundle", '{"title": "T", "description": "D", "refs": {"files": "a.py"}}'), "refs.files"),
    (("--bundle", "{}", "--files", "auth.py"), "cannot be combined with --files"),
    (("--bundle", "{}", "--bundle-file", "x"), "not both"),
    (("--bundle-file", "absent.json"), "Cannot read absent.json"),
]


def test_each_mistake_is_named_and_makes_no_bundle(server):
    for arguments, cause in MISTAKES:
        result = server.hcom("bundle", "create", *arguments, status=1)
        assert (result.stdout, cause in result.stderr) == ("", True), result.stderr
    assert "Did you mean chain?" in server.hcom("bundle", "chian", status=1).stderr
    assert "Bundle not found" in server.hcom("bundle", "show", "prepare", status=1).stderr
    assert "needs a title" in server.hcom("send", "@bigboss", "--files", "a.py", "--", "Hi", status=1).stderr
    assert server.json("bundle", "--json") == []


def test_a_bundle_file_reads_the_same_however_it_was_saved(server, project):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        project.write({"draft.json": DRAFT.encode(encoding)})
        project.hcom("bundle", "create", "--bundle-file", "draft.json")
    project.hcom("bundle", "create", "--bundle-file", "-", input=DRAFT)
    made = [(one["title"], one["description"], one["file_count"]) for one in server.json("bundle", "--json")]
    assert made == [("Café", "Déjà vu", 1)] * 5


def test_with_mail_waiting_and_refs_absent_stdout_is_only_the_id(server):
    luna = server.agent("luna")
    server.agent("nova").send("Hello", ["@luna"])
    result = server.hcom("bundle", "create", *VALID, "--name", "luna", "--files", "gone.py", "--events", "1-999999999")
    assert result.stdout == server.json("bundle", "--json")[0]["bundle_id"] + "\n"
    assert "File not found: gone.py" in result.stderr
    assert len(luna.inbox()) == 1


def test_with_no_agent_the_author_is_the_os_user(server):
    bundle = json.loads(server.hcom("bundle", "create", *VALID, "--json").stdout)["bundle_id"]
    assert "By: tester (external)\n" in server.hcom("bundle", bundle).stdout


def test_an_id_from_an_unset_variable_is_called_empty(server):
    assert "id is empty" in server.hcom("bundle", "cat", "", status=1).stderr


def test_fenced_or_broken_json_gets_a_plain_cause(project):
    for text, cause in (('```json\n{"title": "T"}\n```', "Markdown code fence"), ('{"a": 1 "b": 2}', "missing comma")):
        told = project.hcom("bundle", "create", "--bundle-file", "-", input=text, status=1).stderr
        assert cause in told and "U+" not in told
