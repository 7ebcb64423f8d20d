import pytest

from tests.support.live import Server
from tests.support.postgres import Cluster, programs_folder


@pytest.mark.skipif(not programs_folder(), reason="PostgreSQL's server programs are not installed.")
def test_a_start_on_postgresql_with_locale_c_says_what_search_will_miss(tmp_path):
    with Cluster(fsync="off") as cluster, Server(tmp_path) as server:
        server.env["HCOM_DATABASE_URL"] = cluster.new_database("TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'")
        start = "from hcomsite.ops.first_start import migrate; migrate()"
        assert "has the locale C, so search misses" in server.manage("shell", "-c", start).stderr
