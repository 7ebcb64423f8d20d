"""A private PostgreSQL cluster on a loopback port.

`python -m tests.support.postgres COMMAND...` runs a command with HCOM_TEST_DATABASE_URL set to one, then removes it.
"""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

# PostgreSQL refuses to run as root.
_ACCOUNT = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}


def programs_folder():
    """Where `initdb` is, or None. Debian keeps it off the PATH."""
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = shutil.which("initdb") or (debians and debians[-1])
    return Path(found).resolve().parent if found else None


def free_port():
    """Below the range of outgoing connections, one of which could otherwise take the port during a restart."""
    for port in random.SystemRandom().sample(range(20000, 32000), 100):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("No loopback port is free.")


class Cluster:
    def __init__(self, **settings):
        self.folder = Path(tempfile.mkdtemp(prefix="hcom-postgres-"))
        self.data, self.log, self.port = self.folder / "data", self.folder / "log", free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self.settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "port": self.port, **settings}

    def __enter__(self):
        try:
            self.give(self.folder)
            self._run("initdb", "--username=postgres", "--auth=trust", "--locale=C.UTF-8", "--no-sync")
            with (self.data / "postgresql.conf").open("a") as file:
                file.writelines(f"{name} = '{value}'\n" for name, value in self.settings.items())
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if (self.data / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def give(self, folder):
        """Lets the cluster write to a folder."""
        if _ACCOUNT:
            shutil.chown(folder, "postgres")

    def execute(self, sql):
        import psycopg

        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(sql)

    def new_database(self, options=""):
        """Its address, for an owner with no other rights, as docs/operations.md has it."""
        name = f"hcom_{os.urandom(6).hex()}"
        self.execute(f"CREATE USER {name}")
        self.execute(f"CREATE DATABASE {name} OWNER {name} {options}")
        return f"postgresql://{name}@127.0.0.1:{self.port}/{name}"

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--timeout=120", f"--log={self.log}")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--timeout=120", "--mode=fast")

    def crash(self):
        """Ends it with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--timeout=120", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [programs_folder() / program, f"--pgdata={self.data}", *arguments]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **_ACCOUNT)
        assert result.returncode == 0, result.stderr + (self.log.read_text() if self.log.exists() else "")


def main(command):
    if not command:
        return "usage: python -m tests.support.postgres COMMAND..."
    if not programs_folder():
        return "PostgreSQL's server programs are not installed. On Debian: apt-get install postgresql"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The suite makes a database for each live server, and none of them has to outlast a power cut.
    with Cluster(fsync="off", max_connections=300) as cluster:
        return subprocess.run(command, env={**os.environ, "HCOM_TEST_DATABASE_URL": cluster.url}).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
