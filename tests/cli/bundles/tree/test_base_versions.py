def test_a_handoff_carries_what_its_edited_files_were_and_no_other_old_text(pair):
    author, _ = pair.start(
        {"a.py": "a at first\n", "b.py": "b at first\n", "gone.py": "all gone\n", ".env": "K=old key\n"}
    )
    (author.root / "gone.py").unlink()
    author.commit("Work", {"a.py": "a later\n", "new.py": "new\n", ".env": "K=new key\n"})
    author.write({"a.py": "a now\n", "b.py": "b now\n"})
    pair.hand_off()
    stored = pair.server.stored_bytes()
    assert b"a at first" in stored and b"b at first" in stored
    assert b"all gone" not in stored and b"old key" not in stored


def test_bundle_list_finds_a_handoff_by_a_file_of_its_commits(pair):
    author, _ = pair.start()
    author.commit("Work", {"lib/clock.py": "now\n"})
    pair.hand_off()
    assert pair.id in pair.server.hcom("bundle", "list", "--file", "clock.py").stdout
    assert pair.id not in pair.server.hcom("bundle", "list", "--file", "lock.py").stdout
