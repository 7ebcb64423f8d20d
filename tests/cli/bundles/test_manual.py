import re
import sys

from tests.support.live import ROOT


def example(language):
    (block,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "bundles.md").read_text(), re.DOTALL)
    return block


def test_the_curl_calls(server):
    server.agent("luna")
    nova = server.agent("nova")
    output = server.shell(example("bash"), env={"HCOM_URL": server.url}).stdout
    bundle = nova.inbox()[0]["bundle_id"]
    for shown in (f"=== Bundle: {bundle} ===", "def valid(token): ...\n", f'"already_there":["{bundle}"]'):
        assert shown in output


def test_the_python_calls(server, project):
    server.agent("luna")
    project.write({"NOTES.md": "more notes\n"})
    assert "+more notes" in server.run([sys.executable, "-c", example("python")]).stdout
