"""Timing rivals in turn, so that a busy moment of the machine costs each of them the same."""

import random
import statistics
import time


class Measured(float):
    """Milliseconds that a trial measured itself, leaving out its own set-up."""


def since(began):
    return Measured((time.perf_counter() - began) * 1000)


def interleave(trials, rounds, *, block=1):
    """Each trial's times in milliseconds. The first round warms up, and is left out."""
    times = {name: [] for name in trials}
    order, rng = list(trials), random.Random(0)
    for _ in range(rounds + 1):
        rng.shuffle(order)
        for name in order:
            for _ in range(block):
                began = time.perf_counter()
                outcome = trials[name]()
                times[name].append(outcome if isinstance(outcome, Measured) else since(began))
    return {name: values[block:] for name, values in times.items()}


def medians(trials, rounds, **options):
    return {name: statistics.median(times) for name, times in interleave(trials, rounds, **options).items()}


def percentile(times, share):
    return sorted(times)[min(len(times) - 1, int(len(times) * share))]


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def verdict(is_met):
    return "met" if is_met else "**missed**"


def heading(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells):
    print(f"| {' | '.join(figure(cell) if isinstance(cell, float) else str(cell) for cell in cells)} |", flush=True)
