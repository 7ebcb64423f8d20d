import re
from pathlib import Path

import apprise
import pytest
from django.apps import apps

from hcomsite.models import Destination
from hcomsite.notifications.outlets import LOCAL_SERVICES, TEMPLATE_FILE_SERVICES
from messaging.models import IdempotencyRecord
from tests.support.pages import html_of, logged_in


def test_a_url_is_in_no_answer_page_or_column(device, service):
    staff, service.status = logged_in("staff", is_staff=True), 404
    added = device.post("notifications/", {"url": service.url}, **{"Idempotency-Key": "key"})
    trial = device.post(f"notifications/{added['id']}/test/")
    assert trial == {"sent": False, "error": "The service answered with HTTP status 404."}
    pages = ["notifications/", "hcomsite/destination/", f"hcomsite/destination/{added['id']}/change/"]
    seen = [added, device.get("notifications/"), *(html_of(staff, f"/admin/{page}") for page in pages)]
    assert all(added["label"] in str(one) for one in seen)
    seen += [list(model._base_manager.values_list()) for model in apps.get_models()]
    assert service.secret[:-3] not in str(seen) and not IdempotencyRecord.objects.exists()


def test_adding_a_url_again_sets_its_kinds(device, service):
    first = device.post("notifications/", {"url": service.url})
    again = device.post("notifications/", {"url": f" {service.url}\r\n", "kinds": ["Failed", "mail"]})
    assert first["kinds"] == ["mail", "blocked", "failed", "paused"]
    assert (again["id"], again["kinds"]) == (first["id"], ["mail", "failed"])


@pytest.mark.parametrize(
    "url, code",
    [
        ("", "bad_url"),
        ("heron", "bad_url"),
        ("nosuch://heron", "bad_url"),
        ("https://127.0.0.1/heron", "bad_url"),
        ("slack://heron", "bad_url"),
        ("json://127.0.0.1/heron json://127.0.0.1/b", "bad_url"),
        ("json://127.0.0.1/heron?method=heron", "bad_url"),
        *((f"{scheme}://", "local_service") for scheme in ("macosx", "swiftdialog", "SYSLOG", "dbus", "kde", "gio")),
        ("cups://heron", "local_service"),
        (f"discord://{'1' * 18}/{'a' * 64}?TEMPLATE=heron.json", "local_service"),
        ("fcm://project/device?keyfile=heron.json", "local_service"),
        ("mailto://me:pw@127.0.0.1?pgp%70ub=heron.asc", "local_service"),
    ],
)
def test_a_bad_or_local_url_is_refused_without_being_repeated(device, url, code):
    refusal = device.refused("notifications/", {"url": url})
    assert refusal["code"] == code and "heron" not in str(refusal)


def test_an_unknown_kind_is_refused(device, service):
    for kinds in ([], ["mail", service.url]):
        refusal = device.refused("notifications/", {"url": service.url, "kinds": kinds})
        assert refusal["code"] == "bad_kind" and service.secret not in str(refusal)


def test_the_refusals_cover_every_service_of_this_apprise_that_starts_a_process_or_reads_a_template():
    plugins = Path(apprise.__file__).parent / "plugins"

    def using(pattern):
        files = (path for path in plugins.rglob("*.py") if re.search(pattern, path.read_text()))
        return {path.relative_to(plugins).parts[0].removesuffix(".py") for path in files}

    assert {"macosx"} <= using(r"subprocess|os\.system|AF_UNIX|import (gi|hid|syslog|win32)") <= LOCAL_SERVICES
    assert {"slack"} <= using(r"self\.template = AppriseAttachment") <= TEMPLATE_FILE_SERVICES


def test_an_agent_of_the_owners_device_is_refused(luna, service):
    assert luna.refused("notifications/", {"url": service.url})["status"] == 403
    assert luna.refused("notifications/")["status"] == 403


def test_under_another_secret_key_a_destination_says_what_to_do(device, service, settings):
    added = device.post("notifications/", {"url": service.url})
    settings.SECRET_KEY = "another"
    assert "add it again" in device.get("notifications/")["results"][0]["error"]
    assert not device.post(f"notifications/{added['id']}/test/")["sent"] and not service.received


def test_staff_add_test_and_remove_in_the_admin(device, service):
    staff = logged_in("staff", is_staff=True)

    def submit(**form):
        return staff.post("/admin/notifications/", form, follow=True).text

    refused = submit(url=f"nosuch://{service.secret}", kinds="mail")
    assert "names no notification service" in refused and service.secret not in refused
    assert "on mail, failed" in submit(url=service.url, kinds=["mail", "failed"])
    number = Destination.objects.get().pk
    assert "took the test" in submit(test=number) and service.received[0]["title"] == "hcom: a test"
    assert "Nobody is notified" in submit(remove=number)
    assert "no such destination" in submit(remove="9" * 30)
