import pytest

from tests.real_tools.desk import Desk
from tests.support.isolation import is_isolated


@pytest.fixture
def desk(tmp_path_factory):
    if not is_isolated():
        pytest.fail("Real coding tools run only where they cannot reach the network: use `make test-agents`.")
    # A short path, because sockets are made inside it.
    desk = Desk(tmp_path_factory.mktemp("desk"))
    yield desk
    desk.close()
