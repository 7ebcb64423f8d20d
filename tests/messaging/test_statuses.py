from django.contrib.auth.models import User

from tests.bundles.making import GITHUB_TOKEN


def logged(agent, status):
    return [event["data"]["detail"] for event in agent.get("events/", type="status", status=status)["results"]]


def place(agent):
    shown = agent.get(f"agents/{agent.name}/")
    return shown["directory"], shown["branch"]


def test_each_new_question_or_failure_reaches_the_log_and_no_renewal_does(luna):
    for status in ("blocked", "failed"):
        for detail in ("first", "first", "", "second"):
            luna.report(status, detail=detail)
        assert logged(luna, status) == ["first", "second"]
    luna.report("failed")
    assert luna.get("agents/", status="failed")["results"][0]["status_detail"] == "second"


def test_a_report_moves_the_folder_and_branch_only_if_it_names_them(device):
    luna = device.start("luna", directory="/work/shop", branch="main")
    luna.report("active")
    assert place(luna) == ("/work/shop", "main")
    luna.report("active", branch="fix")
    assert place(luna) == ("/work/shop", "fix")
    luna.report("active", branch="")
    assert place(luna) == ("/work/shop", "")
    luna.report("active", branch="fix")
    luna.report("active", directory="/work/notes")
    assert place(luna) == ("/work/notes", "")


def test_a_credential_in_a_failure_or_a_place_is_masked_everywhere(luna, nova):
    luna.send("@nova", intent="request")
    nova.report("failed", detail=f"bad key {GITHUB_TOKEN}", directory=f"/w/{GITHUB_TOKEN}", branch=GITHUB_TOKEN)
    seen = str([luna.get("agents/"), luna.get("events/"), luna.inbox(), luna.send("@nova")])
    assert "bad key" in seen
    assert GITHUB_TOKEN not in seen


def test_the_pages_say_what_the_list_says(client, luna):
    luna.report("failed", detail="rate limit", directory="/work/shop", branch="fix-cart", wakeable=False)
    client.force_login(User.objects.create_user("ada"))
    for address in ("/", "/agents/", "/agents/luna/"):
        page = client.get(address).text
        assert all(words in page for words in ("failed", "rate limit", "/work/shop", "fix-cart", "mail cannot wake it"))
