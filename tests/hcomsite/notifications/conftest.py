import pytest

from tests.support.mock_service import MockService


@pytest.fixture
def service(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with MockService() as running:
        yield running
