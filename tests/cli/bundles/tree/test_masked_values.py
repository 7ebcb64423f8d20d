from tests.bundles.making import GITHUB_TOKEN
from tests.cli.bundles.tree.pair import head, read, working_tree

CONF = "debug = False\npassword = 'swordfish'\nport = 1\n"


def test_a_masked_line_that_did_not_change_stays_as_the_reader_has_it(pair):
    author, reader = pair.start({"conf.py": CONF + "\n" * 9, "old.py": CONF})
    author.commit("Debug", {"conf.py": "# top\n" + CONF + "\n" * 9})
    author.git("mv", "old.py", "new.py")
    author.write({"conf.py": "# top\n" + CONF + "\n" * 9 + "end = 1\n", "new.py": CONF + "more = 1\n"})
    pair.hand_off_and_leave()
    assert "complete, but for masked values" in pair.cat()
    assert not pair.apply().masked
    assert (head(reader), working_tree(reader)) == (head(pair.author), working_tree(pair.author))
    pair.reader = pair.origin.clone("third")
    pair.reader.commit("Rotate", {"conf.py": CONF.replace("swordfish", "marlin77") + "\n" * 9})
    assert not pair.apply().needs_attention
    assert "marlin77" in read(pair.reader, "conf.py")


def test_a_new_value_comes_from_the_authors_checkout_on_this_machine(pair):
    author, reader = pair.start()
    author.commit(f"Use {GITHUB_TOKEN}", {"conf.py": CONF})
    author.write({"conf.py": CONF.replace("swordfish", "marlin77")})
    pair.hand_off()
    assert not pair.apply().masked
    assert (head(reader), working_tree(reader)) == (head(author), working_tree(author))
    author.write({"conf.py": CONF.replace("swordfish", "changed-since9")})
    pair.reader = pair.origin.clone("third")
    assert pair.apply().masked == ["conf.py:2"]
    assert read(pair.reader, "conf.py") == CONF


def test_elsewhere_a_new_value_is_named_by_file_and_line(pair):
    author, reader = pair.start({"conf.py": CONF})
    author.commit(f"Use {GITHUB_TOKEN}", {"gone.py": CONF.replace("swordfish", "marlin77")})
    (author.root / "gone.py").unlink()
    author.write({"conf.py": f"{CONF}token = '{GITHUB_TOKEN}'\n"})
    pair.hand_off_and_leave()
    told = reader.hcom("bundle", "apply", pair.id, status=1).stderr
    short = head(reader)[:7]
    assert f"the message of commit {short}; gone.py:2 in commit {short}; conf.py:4." in told
    assert read(reader, "conf.py") == f"{CONF}token = '[masked]'\n"
    assert reader.git("log", "-1", "--format=%s") == "Use [masked]\n"
