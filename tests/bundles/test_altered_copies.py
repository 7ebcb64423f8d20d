"""Importing a bundle from which one of the two servers takes something out."""

import pytest

from bundles.models import Bundle, Content
from bundles.services.contents import replace_content
from messaging.models import Fingerprint, Step
from tests.bundles.making import create, is_stored_anywhere
from tests.hcomsite.moderation.test_removal import export, move_to_another_server, remove, run
from tests.support.pages import logged_in


@pytest.mark.parametrize(
    "files", [{}, {"a.txt": "walrus-tusk\n"}, {"a.txt": {"text": "clean\n", "diff": "-walrus-tusk\n+clean\n"}}]
)
def test_an_export_made_after_a_removal_is_the_same_bundle_where_the_original_is(luna, files):
    run(luna, "echo walrus-tusk")
    bundle = create(luna, "A walrus-tusk", events=["1-999999"], transcript=["1:detailed"], files=files)
    original = export(luna, bundle)
    remove(logged_in("staff", is_staff=True), "walrus-tusk")
    cleaned = export(luna, bundle)
    for model in (Fingerprint, Bundle, Content):
        model.objects.all().delete()
    luna.post("bundles/import/", original)
    assert luna.post("bundles/import/", cleaned)["already_there"] == [bundle]


def test_an_imported_exchange_loses_what_it_holds_of_secret_files(luna):
    for number, command in enumerate(["cat .env", "ls", "grep -r A .", "true"], 1):
        run(luna, command, str(number))
    # As the first release stored them.
    steps = list(Step.objects.order_by("id"))
    steps[0].output, steps[0].is_error = "A=walrus", True
    steps[1].command, steps[1].input, steps[1].output = "", '{"path": ".dev.vars"}', "A=walrus"
    steps[1].edits = [{"file": "x.auto.tfvars", "diff": "+a = walrus"}]
    steps[2].output = "./.env:A=walrus\n./a.py:A = heron"
    steps[3].command = "sed -i 's/A=.*/A=walrus/' .env"
    for step in steps:
        step.save()
    bundle = create(luna, transcript=["1-4:detailed"])
    original = move_to_another_server(luna, bundle)
    assert not is_stored_anywhere("walrus") and is_stored_anywhere("heron")
    assert luna.post("bundles/import/", original)["already_there"] == [bundle]


def test_a_bundle_whose_exchange_differs_without_a_mark_still_clashes(luna):
    run(luna, "echo walrus")
    bundle = create(luna, transcript=["1:detailed"])
    original, content = export(luna, bundle), Content.objects.get()
    replace_content(content.pk, bytes(content.data).replace(b"walrus", b"heron"), 0)
    assert luna.call("POST", "bundles/import/", original).status_code == 409
