import hashlib
import json

PRIVATE = "the plans of another project"
BUNDLE = {"title": "T", "description": "D"}


def stored(server):
    """All that the server holds of bundles, as an agent could read it back."""
    ids = [one["bundle_id"] for one in server.json("bundle", "list", "--json")]
    return json.dumps([server.json("bundle", "cat", id, "--contents", "--json") for id in ids])


def test_no_path_or_link_leads_out_of_the_checkout(server, checkout, talk):
    server.agent("nova")
    server.shell(f"echo {PRIVATE} | tee ~/private.txt > ~/auth.py; ln -s ~/private.txt link.txt; ln -s ~ folder")
    outside = ["../home/private.txt", f"{server.home}/private.txt", "link.txt", "link.txt:1-2", "folder", "folder/*"]
    outside += ["~/*.txt", "~/absent*", "src,~/private.txt", "..", "*/../../home/*"]

    @talk
    async def _(call, client):
        for path in outside:
            for tool, more in (("create_bundle", {}), ("handoff", {"to": ["@nova"]})):
                refusal = await call(tool, files=[path], fails=True, **BUNDLE, **more)
                assert "outside the checkout" in refusal and ("private" in refusal) <= ("private" in path)
        server.shell("rm -r src; ln -s ~ src")
        await call("create_bundle", files=[".", "**/*"], changed=True, **BUNDLE)
        await call("handoff", to=["@nova"], changed=True, **BUNDLE)
        server.shell("ln ~/private.txt hard.txt")
        assert "hard link" in await call("create_bundle", files=["*.txt"], fails=True, **BUNDLE)
        assert "hard link" in await call("handoff", to=["@nova"], fails=True, **BUNDLE)

    assert PRIVATE not in stored(server)


def test_secret_files_stay_out_under_any_name(server, checkout, talk):
    server.agent("nova")
    server.shell(f"echo {PRIVATE} | tee .env local.cfg >> .git/description; echo local.cfg > .gitignore; ln -s .env a")

    @talk
    async def _(call, client):
        files = [".env", "a", "a:1", "local.cfg", ".git/description", ".*"]
        assert "metadata only" in await call("create_bundle", files=files, **BUNDLE)
        await call("handoff", to=["@nova"], files=files, changed=True, **BUNDLE)

    held = stored(server)
    assert PRIVATE not in held and hashlib.sha256(f"{PRIVATE}\n".encode()).hexdigest() not in held


def test_the_state_folder_stays_out_of_a_checkout_that_holds_it(server, talk):
    server.shell("git init -q ..")

    @talk
    async def _(call, client):
        assert "state folder" in await call("create_bundle", files=["../state/local-server.json"], fails=True, **BUNDLE)


def test_a_repository_cannot_have_its_monitor_run(server, checkout, talk):
    server.shell("git init -q inner; cd inner; touch a; git add a; git config core.fsmonitor 'touch ~/ran; false'")

    @talk
    async def _(call, client):
        await call("create_bundle", files=["inner"], **BUNDLE)

    assert not (server.home / "ran").exists()
