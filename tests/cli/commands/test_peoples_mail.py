def test_a_person_reads_waits_for_and_answers_their_mail_in_a_terminal(server):
    luna, as_luna = server.agent("luna"), {"HCOM_NAME": "luna"}
    request = luna.send("May I?", ["@bigboss"], intent="request")["event_id"]
    assert "-> bigboss:\n| May I?" in server.hcom("inbox", "-b").stdout
    assert "Only a person" in server.hcom("listen", "-b", env=as_luna, status=1).stderr
    assert [mail["text"] for mail in server.lines("listen", "-b", "--json")] == ["May I?"]
    listening = server.spawn("listen", "-b", 60)
    assert "Listening" in listening.stderr.readline()
    luna.send("Well?", ["@bigboss"])
    assert listening.communicate(timeout=30)[0].endswith(":\n| Well?\n")
    assert server.hcom("inbox", "-b").stdout == ""
    assert len(server.json("requests", "-b", "--json", env=as_luna)["owed"]) == 1
    server.hcom("send", "-b", "--reply-to", request, "--", "Yes")
    assert server.json("requests", "-b", "--json")["owed"] == []
