import shutil

from tests.bundles.making import GITHUB_TOKEN


def test_the_rules_are_compiled_into_the_state_folder_when_a_send_first_needs_them(server):
    shutil.rmtree(cache := server.state / "scanner-cache")
    luna = server.agent("luna")
    assert luna.send(text=f"Use {GITHUB_TOKEN}.", to=[])["masked"] == 1
    assert [file.stat().st_mode & 0o777 for file in cache.glob("*/*")] == [0o600]
    assert list(server.home.iterdir()) == []
