def test_search_marks_its_matches_and_keeps_a_terminal_safe(server):
    server.agent("nova")
    luna = server.agent("luna")
    sent = luna.send("The walrus\x1b]0;title\x07 is\nloose", ["@nova"], thread="zoo")["event_id"]
    made = luna.post("bundles/", {"title": "Walrus plan", "description": "Catch it"})["bundle_id"]
    printed = server.hcom("search", "walrus").stdout.splitlines()
    assert printed[0].startswith(f"{made} Walrus plan, luna, ")
    assert printed[2].startswith(f"message #{sent} in zoo, luna, ")
    assert printed[3] == r"  The «walrus»\x1b]0;title\x07 is loose"
    assert [hit["bundle_id"] for hit in server.json("search", "catch", "--type", "bundle", "--json")] == [made]
    assert len(server.json("search", '"walrus plan"', "--after", "1h", "--json")) == 1
    assert server.json("search", "walrus", "--before", "1h", "--json") == []
    nothing = server.hcom("search", "heron")
    assert (nothing.stdout, nothing.stderr) == ("", "Nothing matches.\n")


def test_open_hands_a_working_link_to_the_browser_or_prints_it(server):
    browser = server.cwd / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser.chmod(0o700)
    assert server.hcom("open", env={"BROWSER": str(browser)}).stdout == ""
    for link in ((server.cwd / "opened").read_text(), server.hcom("open", "--print").stdout):
        assert "Logged in as" in server.http("GET", link.strip().removeprefix(server.url)).text
