"""Two pieces of work, timed turn about, as a row of the table in docs/dev/benchmarks.md."""

import os
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

RUNS = int(os.environ.get("AFFRAY_BENCHMARK_RUNS", 5))


@contextmanager
def scratch_home():
    with TemporaryDirectory() as name:
        os.environ["AFFRAY_HOME"] = name
        yield Path(name)


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def row(label, ours, theirs, target, unit="ms"):
    verdict = " MISSED" * (ours / theirs > target)
    print(
        f"| {label} | {ours:.1f} {unit} | {theirs:.1f} {unit} | {ours / theirs:.2f}{verdict} | {target} |",
        flush=True,
    )


def compare(label, ours, theirs, target):
    pairs = [(seconds(ours), seconds(theirs)) for _ in range(RUNS)]
    row(label, *(median(column) * 1000 for column in zip(*pairs, strict=True)), target)
