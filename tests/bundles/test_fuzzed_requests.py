from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from bundles.models import Bundle
from tests.bundles.fuzzing import fuzzing, spoil
from tests.bundles.making import body, cat, create, talk


def full_body(parent):
    facts = {"size": 4, "lines": 1, "modified_at": "2026-01-01T00:00:00Z", "sha256": "a" * 64, "lf_sha256": "b" * 64}
    files = {
        "a.py": {"text": "a\n", "diff": "+a", "line_ranges": [[1, 2]], "git_status": "modified", "given": "./a.py"},
        "b.py": {"base64": "Yg==", "executable": True, "ignored": False},
        "c.bin": {**facts, "binary": True},
    }
    checkout = {"commit": "a" * 40, "branch": "main", "ancestors": ["b" * 40], "remotes": ["c" * 64], "host": "h"}
    transcript = ["1:full", {"range": "2", "detail": "detailed"}]
    return body(
        events=["1-999999", 3], transcript=transcript, files=files, extends=parent, agent="luna", checkout=checkout
    )


@fuzzing
@given(data=st.data())
def test_what_is_accepted_can_be_read_exported_and_imported(luna, data):
    with transaction.atomic():
        talk(luna, 1, 2)
        request = full_body(create(luna))
        spoil(data, request)
        answer = luna.call("POST", "bundles/", request)
        assert answer.status_code in (201, 400, 404), answer.content
        if answer.status_code == 201:
            bundle = answer.json()["bundle_id"]
            cat(luna, bundle, contents=True, budget=300)
            export = luna.call("GET", f"bundles/{bundle}/export/").content
            assert luna.post("bundles/import/", export)["imported"] == []
        else:
            assert Bundle.objects.count() == 1
        transaction.set_rollback(True)
