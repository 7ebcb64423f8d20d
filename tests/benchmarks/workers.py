"""What a worker's runner costs, with the scripted agent: `python -m tests.benchmarks.workers`."""

import statistics
import tempfile
import time

from tests.cli.workers.crew import Crew
from tests.support.live import Server

SENDS, IDLE_SECONDS = 40, 60


def milliseconds_to_prompt(crew):
    """From before the sender's request until the agent has read its prompt, and the part after the send returned."""
    began = time.time()
    request = crew.ask("luna", "Hello")
    returned = time.time()
    time.sleep(0.3)
    crew.answer_to(request)
    prompted = crew.log("luna", "session/prompt")[-1]["at"]
    crew.wait_for_status("luna", "listening")
    time.sleep(0.3)
    return (prompted - began) * 1000, (prompted - returned) * 1000


def main():
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        crew = Crew(server.start())
        try:
            crew.spawn("luna")
            whole, after = zip(*[milliseconds_to_prompt(crew) for _ in range(SENDS + 2)][2:], strict=True)
            for label, times in (("send to prompt", whole), ("after the send returned", after)):
                print(f"{label}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")
            runner = crew.runner()
            before = sum(runner.cpu_times()[:2])
            time.sleep(IDLE_SECONDS)
            print(f"idle: {sum(runner.cpu_times()[:2]) - before:.2f} s of CPU in {IDLE_SECONDS} s")
            print(f"resident: runner {runner.memory_info().rss / 1e6:.1f} MB")
            print(f"resident: guard {runner.parent().memory_info().rss / 1e6:.1f} MB")
        finally:
            crew.close()


if __name__ == "__main__":
    main()
