import pytest

from hcom_cli.bundles.api import Bundles
from hcom_cli.errors import CliError
from tests.cli.bundles.tree.pair import everything, read, working_tree

BUNDLE = {"title": "More", "description": "Further"}


def hand_back(pair):
    """The reader hands off in turn, as an extension of the author's handoff."""
    pair.client.start("nova", directory=str(pair.reader.root))
    return Bundles(pair.client, pair.reader.root).hand_off({**BUNDLE, "extends": pair.id})["bundle_id"]


def test_work_goes_back_to_the_clone_that_still_has_the_first_handoffs_changes(pair):
    author, reader = pair.start()
    author.write({"auth.py": "first\n", "NOTES.md": "dropped\n", "new.py": "first\n", "scrap.py": "scrap\n"})
    author.git("add", "auth.py", "scrap.py")
    pair.hand_off()
    pair.apply()
    reader.write({"auth.py": "second\n", "new.py": "second\n"})
    reader.git("checkout", "NOTES.md")
    reader.git("rm", "-f", "scrap.py")
    reader.git("commit", "-m", "Half", "auth.py")

    Bundles(pair.client, author.root).apply(hand_back(pair))

    assert working_tree(author) == working_tree(reader)
    assert author.git("status", "--short") == reader.git("status", "--short")


def test_a_second_handoff_replaces_the_first_ones_changes_though_the_reader_had_moved_on(pair):
    author, reader = pair.start()
    original = read(author, "auth.py")
    reader.commit("Mine", {"auth.py": f"mine\n{original}"})
    for text in ("first\n", "second\n"):
        author.write({"auth.py": original + text})
        pair.hand_off()
        pair.apply()
    assert read(reader, "auth.py") == f"mine\n{original}second\n"


def test_what_the_user_has_changed_since_the_first_handoff_is_still_theirs(pair):
    author, reader = pair.start()
    author.write({"auth.py": "first\n", "NOTES.md": "first\n"})
    pair.hand_off()
    pair.apply()
    reader.write({"auth.py": "second\n"})
    reader.git("checkout", "NOTES.md")
    author.write({"auth.py": "by hand\n", "NOTES.md": "by hand\n"})
    second = hand_back(pair)

    with pytest.raises(CliError, match=r"in the way, at auth\.py\."):
        Bundles(pair.client, author.root).apply(second)
    author.write({"auth.py": "first\n"})
    Bundles(pair.client, author.root).apply(second)

    assert (read(author, "auth.py"), read(author, "NOTES.md")) == ("second\n", "by hand\n")


def test_a_handoff_whose_author_never_had_the_first_ones_changes_does_not_replace_them(pair):
    author, reader = pair.start()
    author.write({"auth.py": "first\n"})
    pair.hand_off()
    reader.write({"auth.py": "unrelated\n"})
    before = everything(author)

    with pytest.raises(CliError, match="in the way"):
        Bundles(pair.client, author.root).apply(hand_back(pair))

    assert everything(author) == before
