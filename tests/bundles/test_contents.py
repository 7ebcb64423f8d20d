import base64
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone

from bundles.models import Content, Upload
from tests.bundles.making import GITHUB_TOKEN, create, expand, talk

TEXT = f"token = '{GITHUB_TOKEN}'\n"
HASH = sha256(TEXT.encode()).hexdigest()
BY_HASH = {"a.py": {"size": len(TEXT), "sha256": HASH, "diff_sha256": HASH}}


def upload(api, text=TEXT):
    return api.post("bundles/contents/", {"contents": [base64.b64encode(text.encode()).decode()]})["hashes"]


def missing(api, *hashes):
    return api.post("bundles/contents/missing/", {"hashes": hashes})["hashes"]


def test_equal_files_and_exchanges_are_stored_once(luna):
    talk(luna, 1, 1)
    for _ in range(2):
        create(luna, files={"a.py": "same", "b.py": "same"}, transcript=["1:full"])
    assert Content.objects.count() == 2


def test_what_a_bundle_holds_is_not_asked_for_again_from_any_device(luna, other_device):
    assert missing(luna, HASH) == upload(luna) == [HASH]
    create(luna, files=BY_HASH | {"b.py": "inline"})
    assert missing(other_device, HASH, sha256(b"inline").hexdigest()) == []
    file = expand(other_device, create(other_device, files=BY_HASH), contents=True)["files"][0]
    assert (file["text"], file["masked"]) == ("token = '[masked]'\n", 1)


def test_a_hash_does_not_open_or_confirm_another_devices_upload(luna, other_device):
    hashes = upload(luna) + upload(luna, "private")
    assert missing(other_device, *hashes) == hashes
    files = BY_HASH | {"b.py": {"size": 7, "sha256": hashes[1]}}
    seen = expand(other_device, create(other_device, files=files), contents=True)["files"]
    assert [(file["omitted"], file["diff_sha256"]) for file in seen] == [("unsent", None)] * 2


def test_an_upload_that_no_bundle_took_is_dropped_after_a_day(luna):
    upload(luna)
    create(luna, files=BY_HASH)
    unused = upload(luna, "never bundled")
    Upload.objects.exclude(unused_since=None).update(unused_since=timezone.now() - timedelta(days=2))
    upload(luna, "later")
    assert missing(luna, HASH, *unused) == unused
    assert not Content.objects.filter(pk__in=unused).exists()
