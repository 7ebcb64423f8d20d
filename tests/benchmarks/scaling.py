"""Each operation on stores of every size, and commands beside Python's import of requests."""

from functools import partial

from tests.benchmarks import operations
from tests.benchmarks.timing import heading, medians, row, verdict

# For a page, and for a search.
LIMIT_MS = 100


def measure(title, stores, rounds, only=None):
    """`stores` maps a size's name to its store, smallest first."""
    heading(title, "Operation, ms", *stores, "Largest / smallest", "Of `import requests`", "")
    smallest, *_, largest = [*stores, *stores]
    for store in stores.values():
        operations.join(store)
    for interface, table in operations.INTERFACES.items():
        for name, operation in table.items():
            label = f"{interface}: {name}"
            if only and not any(word.lower() in label.lower() for word in only):
                continue
            is_command = interface in ("CLI", "Hook")
            trials = {size: partial(operation, store) for size, store in stores.items()}
            baseline = {"python": stores[largest].import_requests} if is_command else {}
            times = medians(trials | baseline, rounds // 2 if is_command else rounds)
            growth = times[largest] / times[smallest]
            is_met = times[largest] < LIMIT_MS if "search" in name and not is_command else growth <= 1.5
            is_met &= interface not in ("Page", "Admin") or times[largest] < LIMIT_MS
            share = times[largest] / times["python"] if is_command else 0
            is_met &= share <= (0.4 if name == "not joined" else 1.25)
            row(
                label,
                *(times[size] for size in stores),
                f"{growth:.2f}x",
                f"{share:.2f}x" if share else "",
                verdict(is_met),
            )
    for store in stores.values():
        store.rest(f"agents/{operations.HOOKED}/stop/", {})
