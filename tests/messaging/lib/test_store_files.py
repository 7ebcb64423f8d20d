import shutil

import pytest

from hcom_cli.errors import CliError
from tests.support.live import POSTGRES_URL

pytestmark = pytest.mark.skipif(bool(POSTGRES_URL), reason="PostgreSQL ends the connections to a dropped database.")


def replace_with_a_copy(database):
    shutil.copy(database, database.with_name("copy"))
    database.with_name("copy").replace(database)


DAMAGE = {
    "the folder is deleted": lambda database: shutil.rmtree(database.parent),
    "the database is deleted": lambda database: database.unlink(),
    "its log is deleted": lambda database: database.with_name(f"{database.name}-wal").unlink(),
    "the database is replaced": replace_with_a_copy,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_nothing_is_confirmed_once_the_stores_files_are_gone(server, damage):
    client = server.client(retry_seconds=0)
    client.send("Before")
    DAMAGE[damage](next(server.state.glob("*.sqlite3")))
    with pytest.raises(CliError, match="deleted or replaced") as refusal:
        client.send("After")
    assert (refusal.value.status, server.http("GET", "/healthz").status_code) == (503, 503)
