"""The benchmark: `make bench`, or `make bench ARGS='--sizes 1000 --databases sqlite --parts versus'`.

It prints Markdown tables, and fails on any wrong answer. It runs in a namespace that has only loopback, because the
original hcom would otherwise look for updates. Linux only, and root for PostgreSQL.
"""

import argparse
import os
import resource
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.benchmarks import extremes, peer, scaling, versus
from tests.benchmarks.ours import Ours
from tests.support.isolation import is_isolated, run_isolated
from tests.support.postgres import Cluster

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL"}
PARTS = ("versus", "scaling", "crowd", "extremes")


def _options(arguments):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000], help="events; 1000 or more")
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=list(DATABASES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", nargs="+", metavar="WORD", help="in scaling, the operations with these words")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args(arguments)


def _size_name(size):
    return f"{size // 10**6}M" if size >= 10**6 else f"{size // 1000}k"


def _measure(database, options, work):
    sizes, title = {_size_name(size): size for size in sorted(options.sizes)}, DATABASES[database]
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster()) if database == "postgres" else None
        stores, peers = {}, {}
        for name, size in sizes.items():
            print(f"Filling {name} events on {title}", file=sys.stderr)
            store = Ours(work / f"ours-{name}", options.seed, cluster and cluster.new_database())
            stores[name] = stack.enter_context(closing(store)).fill(size)
            if {"versus", "crowd"} & set(options.parts):
                peers[name] = peer.Peer(work / f"peer-{name}").fill(size, options.seed)
        os.sync()
        smallest, *_, largest = [*sizes, *sizes]
        # First, while the smallest store is still small.
        if "scaling" in options.parts:
            scaling.measure(f"{title}: each operation", stores, options.rounds, options.only)
        for name in sizes if "versus" in options.parts else ():
            versus.everyday(f"{title}, {name} events: sending", stores[name], peers[name], options.rounds)
            versus.old_history(
                f"{title}, {name} events: old history",
                stores[name],
                peers[name],
                options.rounds,
                has_targets=name == "1M",
            )
        if "crowd" in options.parts:
            versus.crowd(f"{title}, {smallest} events: 199 readers", stores[smallest], peers[smallest])
        if "extremes" in options.parts:
            extremes.measure(f"{title}, {largest} events: extremes", stores[largest])


def main(arguments):
    options = _options(arguments)
    if not is_isolated():
        peer.install()
        return run_isolated("tests.benchmarks.run", arguments)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    print(
        f"Seed {options.seed}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.2f}, the original hcom {peer.VERSION}"
    )
    for database in options.databases:
        # A hooked agent's watcher may write once more after its server has gone.
        with tempfile.TemporaryDirectory(prefix="hcom-bench-", ignore_cleanup_errors=True) as work:
            _measure(database, options, Path(work))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
