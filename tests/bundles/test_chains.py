from tests.bundles.making import cat, create, exchange, talk


def test_the_lineage_is_oldest_first_and_says_each_thing_once(luna, nova):
    talk(luna, 1, 2)
    event = luna.send("@nova", "a message")["event_id"]
    shared = {"events": [event], "files": {"same.py": "constant", "edited.py": "first draft"}}
    parent = create(luna, "Parent", transcript=["1:detailed", "2:normal"], **shared)
    shared["files"]["edited.py"] = "second draft"
    text = cat(
        luna,
        create(luna, "Child", transcript=["1:normal", "2:detailed"], extends=parent, **shared),
        chain=True,
        contents=True,
    )
    assert (
        text.index("Title: Parent")
        < text.index("first draft")
        < text.index("Title: Child")
        < text.index("second draft")
    )
    for said in ("User: question 1", "output 1", "User: question 2", "output 2", "a message", "constant"):
        assert text.count(said) == 1, said


def test_an_exchange_that_went_on_is_shown_finished(luna):
    luna.upload(*exchange(1)[:2])
    parent = create(luna, transcript=["1:full"])
    luna.upload(*exchange(1))
    text = cat(luna, create(luna, transcript=["1:full"], extends=parent), chain=True)
    assert (text.count("User: question 1"), text.count("Action: answer 1")) == (1, 1)


def test_two_agents_exchanges_of_one_number_are_both_shown(luna, nova):
    talk(luna, 1, 1, answer="from luna")
    talk(nova, 1, 1, answer="from nova")
    text = cat(luna, create(nova, transcript=["1:full"], extends=create(luna, transcript=["1:full"])), chain=True)
    assert "from luna" in text and "from nova" in text
