def test_an_agent_is_followed_step_by_step_until_it_stops(server):
    luna = server.agent("luna")

    def upload(**entry):
        luna.upload_transcript("luna", {"entries": [{"exchange": "1", **entry}]})

    upload(key="p", kind="prompt", text="Fix the cart")
    watching = server.spawn("watch", "luna")
    assert watching.stdout.readline() == "prompt   | Fix the cart\n"
    upload(key="t", kind="text", text="Looking")
    assert watching.stdout.readline() == "says     | Looking\n"
    upload(key="t", kind="text", text="Looking\nstatus   | \x1b[2Jfake")
    assert watching.stdout.readline() == "         | status   | \\x1b[2Jfake\n"
    upload(key="c", kind="tool", tool="Bash", command="make")
    assert watching.stdout.readline() == "runs     | Bash make\n"
    upload(key="c", kind="tool", output="No rule", is_error=True, exit_code=2)
    luna.stop("luna", "Done")
    assert watching.communicate(timeout=30)[0].splitlines() == [
        "         | No rule",
        "         | (failed, exit code 2)",
        "status   | stopped by luna: Done",
    ]
