import pytest

from tests.support.pages import logged_in


@pytest.fixture
def member(device):
    return logged_in("member")
