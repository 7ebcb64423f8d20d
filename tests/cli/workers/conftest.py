import pytest

from tests.cli.workers.crew import Crew


@pytest.fixture
def crew(server):
    crew = Crew(server)
    yield crew
    crew.close()
    for log in server.state.glob("workers/*.log"):
        assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def checkout(server):
    server.shell(
        "git config --global user.name Ada; git config --global user.email ada@example.com; git init -q\n"
        "echo one > a.txt; git add .; git commit -qm Start"
    )
    return server.cwd
