from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from hcomsite.login import throttle
from hcomsite.models import LoginAttempt
from messaging.models import OneTimeCode
from tests.support.pages import logged_in

PASSWORD = "a long made-up password"


@pytest.fixture
def member(db):
    return User.objects.create_user("member", password=PASSWORD)


def attempt(password, username="member", address="127.0.0.1", at="/login/", **more):
    return Client().post(at, {"username": username, "password": password, **more}, REMOTE_ADDR=address)


def test_a_link_logs_the_owner_in_once(device):
    link, first = device.post("login-links/")["url"], Client()
    assert first.head(link).status_code == 405
    assert "Logged in as <strong>owner" in first.get(link, follow=True).text
    assert first.get(link).url == "/"
    spent = Client().get(link)
    assert spent.status_code == 403
    assert "used or has expired" in spent.text


def test_an_old_link_is_refused(device):
    link = device.post("login-links/")["url"]
    OneTimeCode.objects.update(expires_at=timezone.now())
    assert Client().get(link).status_code == 403


def test_only_the_owners_device_gets_links(device, other_device):
    assert other_device.refused("login-links/", {})["status"] == 403
    assert logged_in("staff", is_staff=True).post("/api/v1/login-links/").status_code == 403


def test_a_password_leads_to_the_page_asked_for_but_never_to_another_site(member):
    assert Client().get("/threads/?before=3").url == "/login/?next=/threads/%3Fbefore%3D3"
    assert attempt(PASSWORD, next="/threads/").url == "/threads/"
    assert attempt(PASSWORD, next="https://example.com/").url == "/"


def test_failures_at_either_login_page_lock_that_account_from_that_address_for_a_while(member):
    for place in range(throttle.PER_ACCOUNT_AND_ADDRESS):
        assert attempt("wrong", at=("/login/", "/admin/login/")[place % 2]).status_code == 200
    for at in ("/login/", "/admin/login/"):
        refused = attempt(PASSWORD, at=at)
        assert refused.status_code == 429
        assert "Try again in 15 min" in refused.text
    assert attempt(PASSWORD, address="127.0.0.2").status_code == 302
    LoginAttempt.objects.update(at=timezone.now() - timedelta(minutes=15))
    assert attempt(PASSWORD).status_code == 302


def test_logging_in_is_never_itself_a_failure(member):
    assert {attempt(PASSWORD).status_code for _ in range(throttle.PER_ACCOUNT_AND_ADDRESS + 1)} == {302}


def test_one_address_cannot_try_many_accounts_nor_many_addresses_one_account(member):
    for number in range(throttle.PER_ADDRESS):
        attempt("wrong", f"guess{number}", "127.0.1.1")
    assert attempt(PASSWORD, address="127.0.1.1").status_code == 429
    for number in range(throttle.PER_ACCOUNT):
        attempt("wrong", address=f"127.0.2.{number}")
    assert attempt(PASSWORD, address="127.0.3.1").status_code == 429
    assert "guess" not in str(list(LoginAttempt.objects.values()))


def test_a_member_changes_their_password_and_logs_out(member):
    client = Client()
    client.force_login(member)
    new = {"new_password1": "another made-up one", "new_password2": "another made-up one"}
    assert "has been changed" in client.post("/password/", {"old_password": PASSWORD, **new}, follow=True).text
    client.post("/logout/")
    assert client.get("/").status_code == 302
    assert attempt("another made-up one").status_code == 302
