"""The whole `affray sim` process on 10,000 twin duels, against a bare loop of the same duels."""

import os
import subprocess
import time
from pathlib import Path
from random import randint
from statistics import median
from tempfile import TemporaryDirectory

from tests.terminal import AFFRAY

FIGHTS = 10_000
RUNS = 7
TWINS = Path(__file__).parents[2] / "examples" / "twins.toml"


def bare_loop():
    for _ in range(FIGHTS):
        struck = striker = 22
        while striker > 0:
            struck -= max(0, randint(1, 20) - randint(1, 20))
            struck, striker = striker, struck


def affray_sim():
    subprocess.run([AFFRAY, "sim", TWINS, f"--fights={FIGHTS}", "--jobs=2"], check=True, capture_output=True)


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    with TemporaryDirectory() as home:
        os.environ["AFFRAY_HOME"] = home
        pairs = [(seconds(affray_sim), seconds(bare_loop)) for _ in range(RUNS)]
    ours, bare = (median(column) * 1000 for column in zip(*pairs, strict=True))
    print(f"| `affray sim` / bare loop | {ours:.1f} ms | {bare:.1f} ms | {ours / bare:.2f} | 25 |")


if __name__ == "__main__":
    main()
