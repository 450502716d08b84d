"""Prep, powers and corrections. Linux only."""

import shutil
import subprocess
from functools import partial
from statistics import median

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves import open_session
from affray.saves.readers.importer import read_text
from tests.benchmarks.screen import BASELINE, SIZE, launch, make_fight, press
from tests.benchmarks.timing import RUNS, compare, row, scratch_home, seconds
from tests.fights import creature, warrior, write_encounter
from tests.terminal import AFFRAY, Terminal


def affray(*arguments, **more):
    subprocess.run([AFFRAY, *arguments], check=True, capture_output=True, **more)


def key_time():
    with Terminal(*BASELINE, size=SIZE) as terminal:
        launch(terminal, b"Row 5")
        return median(press(terminal, "x") for _ in range(10)) * 1000


def prep():
    def reading(text):
        return partial(read_text, text, Rulebook(game_named("odnd")), "T")

    def rows(count):
        return reading("Name,HD,AC,Dmg\n" + "".join(f"Beast {n},{n % 9 + 1},6,1-6\n" for n in range(count)))

    def lines(count):
        return reading("".join(f"Beast{n}: AC 6; HD 1; hp 4; #AT 1; Dmg 1-6; ML 8\n" for n in range(count)))

    compare("import 5,000 rows / 500", rows(5000), rows(500), 12)
    compare("read 2,000 stat lines / 200", lines(2000), lines(200), 12)


def powers(home):
    mage = warrior(profession="magic-user", level=9, hp=9000, powers=["Fire Ball"])
    with open_session(
        write_encounter("odnd", mage, creature(count=50, hp=900), file=home / "cast.toml")
    ) as session:
        session.run("start")

        def step(line):
            return lambda: [(session.run(line), session.run("undo")) for _ in range(20)]

        compare(
            "20 casts on 50 targets / 20 attacks by 50",
            step("cast ana fireball @foes"),
            step("attack @foes ana"),
            2,
        )


def piped_notes(home):
    path = write_encounter("ept", warrior(), file=home / "notes.toml")

    def piping(count):
        def run():
            path.with_name("notes.session.toml").unlink(missing_ok=True)
            affray("do", path, input=(f"note {'x' * 2000}\n" * count).encode())

        return run

    compare("5,000 long notes piped to `affray do` / 500", piping(5000), piping(500), 12)


def correction(long):
    with open_session(shutil.copy(long, long.with_name("amended.session.toml"))) as session:
        line = f"amend 9900 {session.history.step(9900).command} mod=20"
        taken = []
        for _ in range(RUNS):
            taken.append(seconds(partial(session.do, line)) * 1000)
            session.do("undo")
    row("amend 100 steps back in the long session / baseline key", median(taken), key_time(), 2)


def main():
    with scratch_home() as home:
        long = make_fight(home, 200, 10_000)
        prep()
        powers(home)
        piped_notes(home)
        correction(long)


if __name__ == "__main__":
    main()
