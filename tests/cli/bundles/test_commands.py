"""The commands that users of the original hcom know, as they type them."""

import json
import re

import pytest

from tests.bundles.making import exchange

FILES = "src/auth.py tests/test_auth.py README.md config.json src/middleware.py migrations/001.sql config/staging.json"
FILES += " migrations/001_user_table.sql src/models/user.py"
JSON_WITH_A_COMMENT = """{
  "title": "Bundle Title",
  "description": "What happened, and what comes next",
  "refs": {
    "events": ["123", "124-130"],
    "files": ["src/auth.py", "tests/test_auth.py"],
    "transcript": ["10-15:normal", "20:full", "30-35:detailed"]
  },
  "extends": "PARENT"  // optional
}"""
# Each command, and the events, files and exchanges that its bundle must hold.
CREATES = {
    """"Auth Fix" --description "Fixed a bug" --events "100-105" --files "src/auth.py,tests/test_auth.py" \
        --transcript "15-20:detailed" """: (6, 2, 6),
    """--title "Auth Fix" --description "Fixed" --events "100,101,105-110" \
        --files "src/auth.py,tests/test_auth.py,README.md" --transcript "3-14:normal,6:full,22-30:detailed" """: (
        8,
        3,
        21,
    ),
    """"Quick Fix" --description "Fixed typo in config" --files "config.json" --events "123" """: (1, 1, 0),
    """"Auth Refactor Complete" --description "Refactored" --events "100-120,125" \
        --files "src/auth.py,src/middleware.py,tests/test_auth.py" --transcript "10-25:detailed" """: (22, 3, 16),
    """Spaced --description '- a bullet' --events "100 , 101" --events 102 --files " README.md, config.json" """: (
        3,
        2,
        0,
    ),
    """--bundle '{"title": "Raw", "description": "JSON", "refs": {"events": [100]}}' """: (1, 0, 0),
    """--bundle-file bundle.json""": (8, 2, 13),
}
SENDS = {
    """@nova --title "Auth Fix" --description "Context for review" --events "100-105" --files "src/auth.py" \
        --transcript "15-20:normal" -- Ready for review""": (6, 1, 6),
    """@nova --title "Staging Deploy Ready" --description "All tests passed." --events "200-215" \
        --files "migrations/001.sql,config/staging.json" --transcript "30-35:normal" --intent request \
        -- Ready for staging deployment. Full context attached.""": (16, 2, 6),
    """@nova --title "Auth Bug Investigation" --description "Found the root cause" --events "100-105,110" \
        --files "src/auth.py,tests/test_auth.py" --transcript "15-20:normal,18:detailed" \
        -- Ready for review. Bundle attached with full context.""": (7, 2, 6),
    """@luna --name nova --title "Database Migration Context" --description "Schema changed" --events "200-215" \
        --files "migrations/001_user_table.sql,src/models/user.py" --transcript "30-35:detailed" --intent request \
        -- Ready for staging deployment. Full context in bundle.""": (16, 2, 6),
    """@nova --title "Staging Deployment Complete" --description "Deployed to staging." --events "220-225" \
        --transcript "40-42:normal" --extends "$PARENT" -- Staging verified. Proceeding to production.""": (6, 0, 3),
}


@pytest.fixture
def team(server, project):
    """Luna and nova have 45 exchanges each, and the log has more than 225 events."""
    project.commit("Add files", dict.fromkeys(FILES.split(), "one\ntwo\n"))
    for agent in [server.agent("luna", directory=str(project.root)), server.agent("nova")]:
        edits = ["src/auth.py", "tests/test_auth.py"] if agent.agent == "luna" else ["README.md", "config.json"]
        entries = [entry for number in range(1, 46) for entry in exchange(number, edits=edits)]
        agent.post(f"agents/{agent.agent}/transcript/", {"entries": entries})
    server.env["HCOM_NAME"] = "luna"
    server.env["PARENT"] = project.create()
    project.write({"bundle.json": JSON_WITH_A_COMMENT.replace("PARENT", server.env["PARENT"])})
    return server


def counts(server, bundle_id):
    shown = server.client().get(f"bundles/{bundle_id}/")
    return shown["event_count"], shown["file_count"], shown["exchange_count"]


def test_each_create_prints_only_the_id_of_a_bundle_that_holds_its_refs(team):
    for flags, expected in CREATES.items():
        result = team.shell(f"hcom bundle create {flags}")
        assert re.fullmatch(r"bundle:[a-f][0-9a-f]{7}\n", result.stdout) and not result.stderr, flags
        assert counts(team, result.stdout.strip()) == expected, flags
    assert team.json("bundle", "create", "title", "--description", "desc", "--json").keys() == {"bundle_id"}


def test_each_send_delivers_a_summary_of_its_bundle(team):
    for flags, expected in SENDS.items():
        result = team.shell(f"hcom send {flags}")
        bundle = result.stdout.splitlines()[-1].removeprefix("Bundle: ")
        assert counts(team, bundle) == expected, flags
        text = team.client(flags[1:5]).inbox()[-1]["text"]
        assert text.startswith(f"{flags.partition(' -- ')[2]}\n\n[Bundle {bundle}]\nTitle: ")
        assert text.endswith(f"\n\nView bundle:\n  hcom bundle cat {bundle}")
    assert team.json("send", "@nova", "--bundle", bundle, "--json", "--", "Again")["bundle_id"] == bundle


def test_list_show_and_cat(team):
    bundle = team.shell(f"hcom bundle create {next(iter(CREATES))}").stdout.strip()
    listed = team.json("bundle", "list", "--json")
    assert [one["bundle_id"] for one in listed] == [bundle, team.env["PARENT"]]
    for command in ("bundle", "bundle list", "bundle --last 10"):
        assert re.match(
            rf"BUNDLE_ID +TITLE +BY +AGE\n{bundle} +Auth Fix +luna +\d+s\n", team.hcom(*command.split()).stdout
        )
    assert len(team.json("bundle", "--last", 1, "--json")) == 1
    shown = f"Bundle: {bundle}\nTitle: Auth Fix\nBy: luna\nDescription: Fixed a bug\n\n"
    shown += "Events: 6 referenced\nFiles: 2 referenced\nTranscript: 1 ranges\n"
    for words in (["show", listed[0]["id"]], ["show", bundle], ["show", bundle[7:13]], [bundle]):
        assert team.hcom("bundle", *words).stdout.startswith(shown)
    assert team.json("bundle", bundle, "--json")["refs"]["transcript"] == [{"range": "15-20", "detail": "detailed"}]
    text = team.hcom("bundle", "cat", bundle).stdout
    in_order = [
        r"━\nFILES \(2\)\n━+\n\nsrc/auth.py \(2 lines, 8 B, modified \d+s ago\)",
        r"━\nTRANSCRIPT \(1 entries\)\n━+\n\n--- Transcript \[15-20\] \(detailed\) ---\n\n",
        r"#15\n  User: question 15\n  Action: answer 15\n  Tools: Bash\n",
        r'━\nEVENTS \(6\)\n━+\n\n\{\n  "id": 100,\n  "timestamp": ',
    ]
    assert re.search(".*".join(in_order), text, re.DOTALL)
    assert [event["id"] for event in team.json("bundle", "cat", bundle, "--json")["events"]] == list(range(100, 106))


def test_chained_context_and_script_usage(team):
    team.agent("manager")
    output = team.shell("""
        BUNDLE1=$(hcom bundle create "Investigation" --description "Found bug in auth.py line 45" \
          --transcript "1-5:normal")
        hcom bundle create "Fix Applied" --description "Fixed the bug, added tests" \
          --files "src/auth.py,tests/test_auth.py" --transcript "6-10:detailed" --extends "$BUNDLE1"
        BUNDLE_ID=$(hcom bundle create "Task Complete" --description "Task done" --events "100-105")
        hcom send @manager -- Task complete. Context: $BUNDLE_ID
        hcom bundle chain "$BUNDLE_ID"
    """).stdout.splitlines()
    last = team.client("manager").inbox()[0]["text"].removeprefix("Task complete. Context: ")
    assert output[-1] == f"→ {last}: Task Complete"
    child, parent = (one["bundle_id"] for one in team.json("bundle", "chain", output[0], "--json"))
    expected = f"Bundle chain (2 levels):\n→ {child}: Fix Applied\n  ↳ {parent}: Investigation\n"
    assert team.hcom("bundle", "chain", child).stdout == expected


def test_prepare_with_each_flag_and_the_command_that_it_prints(team):
    team.client("nova").send("can you help?", ["@luna"])
    text = team.hcom("bundle", "prepare").stdout
    in_order = [
        r"^\[Bundle Context: luna\]",
        "HOW TO USE",
        r"\nTRANSCRIPT\n\n#6 \| ",
        r'nova @ [\d :-]+ \| "can you help\?"',
    ]
    in_order += [r"--- File operations \(10 events\) ---", r"FILES \(2\)\n  src/auth.py\n", "\nCREATE:\n"]
    assert re.search(".*".join(in_order), text, re.DOTALL)
    assert counts(team, team.shell(text.partition("CREATE:\n")[2]).stdout.strip()) == (12, 2, 40)
    assert team.hcom("bundle", "prepare", "--for", "luna", "--name", "nova").stdout.startswith("[Bundle Context: luna]")
    assert "--transcript 26-45:normal" in team.hcom("bundle", "prepare", "--last-transcript", 20).stdout
    assert "File operations (20 events)" in team.hcom("bundle", "prepare", "--last-events", 20).stdout
    assert "HOW TO USE" not in team.hcom("bundle", "prepare", "--compact").stdout


def test_prepare_edit_create(team):
    team.shell("hcom bundle prepare --json > bundle_draft.json")
    path = team.cwd / "bundle_draft.json"
    draft = json.loads(path.read_text())
    draft["refs"] |= {"transcript": ["44-45:full"], "files": draft["files"][:1]}
    path.write_text(json.dumps(draft | {"title": "Edited", "description": "By its author"}))
    assert counts(team, team.hcom("bundle", "create", "--bundle-file", path.name).stdout.strip()) == (11, 1, 2)
