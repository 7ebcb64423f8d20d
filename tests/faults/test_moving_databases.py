import pytest

from tests.support.history import check_round_trip


@pytest.mark.parametrize(("source", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_backup_of_one_kind_restores_into_the_other(new_server, source, target):
    check_round_trip(new_server(source).start(), new_server(target))
