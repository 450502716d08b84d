"""A long bestiary slows neither launch nor a key: python -m tests.benchmarks.bestiary"""

import time
from statistics import median

from tests.benchmarks.screen import PAUSE_SECONDS, SIZE, launch, press
from tests.benchmarks.timing import RUNS, row, scratch_home
from tests.terminal import AFFRAY, Terminal

ENCOUNTER = 'ruleset = "{}"\ncombatant = [{{ from = "Goblin", count = 6, hp = 9000 }}]\n'
MEASURES = ("launch", "open the library", "type a letter in it")


def seconds_for_each(path):
    time.sleep(PAUSE_SECONDS)
    with Terminal(AFFRAY, path, size=SIZE) as terminal:
        return launch(terminal, b"/9000"), press(terminal, "n"), press(terminal, "g")


def main():
    with scratch_home() as folder:
        samples = {"basic": [], "odnd": []}
        for run in range(RUNS):
            for ruleset, times in samples.items():
                path = folder / f"{ruleset}-{run}.toml"
                path.write_text(ENCOUNTER.format(ruleset), encoding="utf-8")
                times.append(seconds_for_each(path))
        for index, measure in enumerate(MEASURES):
            medians = (median(one[index] for one in times) * 1000 for times in samples.values())
            row(f"{measure}, the Basic game's bestiary / D&D's", *medians, 1.2)


if __name__ == "__main__":
    main()
