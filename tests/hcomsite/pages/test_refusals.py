import pytest

from tests.support.pages import logged_in


@pytest.fixture
def member(device):
    return logged_in("member")


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/threads/none/", 404, "no thread"),
        ("/agents/lnua/", 404, "Did you mean luna?"),
        ("/agents/a%00b/", 404, "NUL"),
        ("/bundles/abc/", 404, "Bundle not found"),
        (f"/messages/{10**30}/", 404, "no message"),
        ("/events/?colour=red", 400, "no filter"),
        ("/events/?before=x", 400, "whole number"),
        ("/search/?q=a&type=x", 400, "Choose from"),
        ("/nowhere/", 404, "no such page"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(member, luna, address, status, cause):
    response = member.get(address)
    assert response.status_code == status
    assert cause in response.text
