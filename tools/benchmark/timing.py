"""Timing rival jobs, and printing the lines of a table."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

Job = Callable[[], Any]
ROUNDS = 7
# A job that has taken this many seconds in all is not given more than three rounds.
PATIENCE = 10


def seconds(*jobs: Job, rounds: int = ROUNDS) -> list[float]:
    """Median time per call. The jobs take turns, so that a busy spell slows them all."""
    times: list[list[float]] = [[] for _ in jobs]
    began = time.perf_counter()
    for done in range(rounds):
        if done >= 3 and time.perf_counter() - began > PATIENCE:
            break
        for job, record in zip(jobs, times, strict=True):
            calls = 0
            start = time.perf_counter()
            while (elapsed := time.perf_counter() - start) < 0.2:
                job()
                calls += 1
            record.append(elapsed / calls)
    return [statistics.median(record) for record in times]


def peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def line(*cells: str, met: bool = True) -> bool:
    print(f"| {' | '.join(cells)}{'' if met else ' MISSED'} |", flush=True)
    return met


def milliseconds(elapsed: float) -> str:
    return f"{elapsed * 1e3:,.0f} ms" if elapsed >= 0.1 else f"{elapsed * 1e3:.3g} ms"


def race(name: str, peer: Job, ours: Job, target: float) -> bool:
    """Print both times and their ratio, and say whether it reaches the target."""
    theirs, own = seconds(peer, ours)
    speed = theirs / own
    shown = f"{speed:,.0f}×" if speed >= 10 else f"{speed:.2f}×"
    return line(
        name,
        milliseconds(theirs),
        milliseconds(own),
        shown,
        f"{target:g}×",
        met=speed >= target,
    )
