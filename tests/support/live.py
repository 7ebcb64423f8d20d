"""A real server and the real `hcom` command, each in its own process and on a scratch HOME."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import requests

BIN = Path(sys.executable).parent
ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
POSTGRES_URL = os.environ.get("HCOM_TEST_DATABASE_URL")


def eventually(look, seconds=15):
    """Returns what `look` gives once that is true."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.02)
    return seen


def postgres_execute(sql):
    import psycopg

    with psycopg.connect(POSTGRES_URL, autocommit=True) as connection:
        connection.execute(sql)


class Machine:
    """A HOME, a state folder and a working folder."""

    def __init__(self, root, *, commands=BIN, **variables):
        self.root, self.commands = Path(root), commands
        self.home, self.state, self.cwd = self.root / "home", self.root / "state", self.root / "work"
        for folder in (self.home, self.cwd):
            folder.mkdir(parents=True, exist_ok=True)
        self.env = {
            "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.home),
            "HCOM_DIR": str(self.state),
            "HCOM_DEBUG": "1",
            "LANG": "C.UTF-8",
            "USER": "tester",
            **variables,
        }

    def run(self, command, *, input=b"", cwd=None, env=None, status=0, timeout=90):
        """Insists on the exit status unless that is None. The result's stdout and stderr are text."""
        result = subprocess.run(
            list(map(os.fspath, command)),
            input=input.encode() if isinstance(input, str) else input,
            capture_output=True,
            cwd=cwd or self.cwd,
            env={**self.env, **(env or {})},
            timeout=timeout,
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert status in (None, result.returncode), f"{command}: {result.returncode}\n{result.stdout}{result.stderr}"
        assert "Traceback (most recent call last)" not in result.stderr, result.stderr
        return result

    def hcom(self, *arguments, **options):
        return self.run([self.commands / "hcom", *map(_word, arguments)], **options)

    def json(self, *arguments, **options):
        return json.loads(self.hcom(*arguments, **options).stdout)

    def lines(self, *arguments, **options):
        """The JSON lines that a command prints."""
        return [json.loads(line) for line in self.hcom(*arguments, **options).stdout.split("\n") if line]

    def shell(self, script, **options):
        return self.run(["bash", "-euo", "pipefail", "-c", script], **options)

    def spawn(self, *arguments, env=None, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [self.commands / "hcom", *map(_word, arguments)]
        return subprocess.Popen(command, cwd=self.cwd, env={**self.env, **(env or {})}, **{**pipes, **options})


def _word(argument):
    return str(argument) if isinstance(argument, int) else argument


class Server(Machine):
    """A machine that also serves, from a store of its own: PostgreSQL if the suite runs on that, else SQLite."""

    def __init__(self, root, *, postgres=bool(POSTGRES_URL), template=None, **variables):
        """`template` is a stopped `Server`, whose migrated store this one starts as a copy of."""
        super().__init__(root, **{"HCOM_RATE_LIMIT": "0", **variables})
        self.process, self.port, self.log = None, 0, self.root / "server.log"
        self.database = f"hcom_{secrets.token_hex(6)}" if postgres else None
        if postgres:
            postgres_execute(
                f"CREATE DATABASE {self.database}" + (f" TEMPLATE {template.database}" if template else "")
            )
            self.env["HCOM_DATABASE_URL"] = urlsplit(POSTGRES_URL)._replace(path=f"/{self.database}").geturl()
        if template:
            shutil.copytree(template.state, self.state)

    def manage(self, *arguments, **options):
        return self.run([self.commands / "hcom-server", *map(_word, arguments)], **options)

    def start(self, *arguments):
        """After the first start, it keeps its port."""
        command = [self.commands / "hcom-server", "serve", "--port", str(self.port), *arguments]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                command, cwd=self.cwd, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True, umask=0o022
            )
        with self.process.stdout as banner:
            assert banner.readline(), self.log.read_text()
            return self._once_up(banner.readline())

    def start_by_fork(self, forker):
        """The same in a fraction of the time, for a test that does not look at how a server starts or exits."""
        output = self.root / "server.out"
        output.touch()
        arguments = ["serve", "--port", str(self.port)]
        self.process = forker.start(arguments, cwd=self.cwd, env=self.env, output=output, log=self.log)
        eventually(lambda: output.read_text().count("\n") >= 2 or not self.process.is_running(), seconds=60)
        assert self.process.is_running(), self.log.read_text()
        return self._once_up(output.read_text().splitlines()[1])

    def _once_up(self, login_line):
        self.login_link = login_line.split()[-1]
        recorded = json.loads((self.state / "local-server.json").read_text())
        self.url, self.token, self.port = recorded["url"], recorded["token"], urlsplit(recorded["url"]).port
        assert self.http("GET", "/healthz", timeout=60).ok, self.log.read_text()
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)

    def close(self):
        self.stop()
        if self.database:
            postgres_execute(f"DROP DATABASE {self.database} WITH (FORCE)")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def stored_bytes(self):
        """All that the store holds, to look for a text in."""
        if not self.database:
            return b"".join(file.read_bytes() for file in self.state.glob("*.sqlite3*"))
        import psycopg

        with psycopg.connect(self.env["HCOM_DATABASE_URL"]) as connection:
            tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
            values = [value for (table,) in tables for row in connection.execute(f"TABLE {table}") for value in row]
        return b"\n".join(value if isinstance(value, bytes) else str(value).encode() for value in values)

    def http(self, method, path, **options):
        """A request with no credential."""
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, **{"timeout": 30, **options})

    def client(self, agent=None, **options):
        from hcom_cli.client import Client

        return Client(self.url, self.token, agent=agent, **options)

    def agent(self, name, **fields):
        """Starts an agent, and returns a Python client that acts as it."""
        client = self.client()
        client.start(name, **fields)
        return client
