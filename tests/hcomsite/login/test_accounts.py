import pytest
from django.contrib.auth.models import User
from django.test import Client

from hcomsite.ops.first_start import login_link, owner_account
from tests.support.pages import logged_in

BOXES = ("is_active", "is_staff", "is_superuser")


@pytest.fixture
def owner(device):
    client = Client()
    client.force_login(owner_account())
    return client


def change(owner, name, **changes):
    account = User.objects.get(username=name)
    fields = {"username": name, "date_joined_0": "2026-01-01", "date_joined_1": "00:00"}
    fields |= {box: getattr(account, box) for box in BOXES} | changes
    return owner.post(f"/admin/auth/user/{account.pk}/change/", {key: value for key, value in fields.items() if value})


@pytest.mark.parametrize("box", BOXES)
def test_the_owner_cannot_shut_themselves_out(owner, box):
    assert "It must keep this" in change(owner, "owner", **{box: False}).text
    assert getattr(User.objects.get(), box)


def test_the_owners_account_cannot_be_deleted(owner):
    key = User.objects.get().pk
    assert owner.post(f"/admin/auth/user/{key}/delete/", {"post": "yes"}).status_code == 403
    owner.post("/admin/auth/user/", {"action": "delete_selected", "_selected_action": key, "post": "yes"})
    assert User.objects.exists()


def test_a_link_to_a_store_with_no_active_owner_says_what_to_do(owner):
    User.objects.update(is_active=False)
    assert "createsuperuser" in Client().get(login_link("")).text


def test_old_logins_stay_ended_when_an_account_is_reactivated(owner):
    member, other = logged_in("member"), logged_in("other")
    for is_active in (False, True):
        assert change(owner, "member", is_active=is_active).status_code == 302
    assert (member.get("/").status_code, other.get("/").status_code) == (302, 200)


@pytest.mark.parametrize(("name", "cause"), [("BigBoss", "is reserved"), ("hcom", "is reserved"), ("Luna", "an agent")])
def test_an_account_cannot_take_a_reserved_name_or_an_agents(owner, luna, name, cause):
    assert owner.post("/admin/auth/user/add/", {"username": "ada", "usable_password": "false"}).status_code == 302
    assert cause in owner.post("/admin/auth/user/add/", {"username": name, "usable_password": "false"}).text
    assert cause in change(owner, "ada", username=name).text
    assert not User.objects.filter(username=name).exists()
