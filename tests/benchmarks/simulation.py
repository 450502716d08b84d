"""The whole `affray sim` process, against bare loops of the same fights."""

import subprocess
from functools import partial
from random import randint, random

from tests.benchmarks.timing import compare, scratch_home
from tests.fights import ROOT
from tests.terminal import AFFRAY

FIGHTS = 10_000
TWINS, ORCS = (ROOT / "examples" / name for name in ("twins.toml", "fighters-and-orcs.toml"))
DEMO = ROOT / "rules/games/odnd/demo.toml"  # spells, riders, turning undead and a troll


def bare_duels():
    for _ in range(FIGHTS):
        struck = striker = 22
        while striker > 0:
            struck -= max(0, randint(1, 20) - randint(1, 20))
            struck, striker = striker, struck


def bare_fight():
    fighters = [sum(int(random() * 6) + 1 for _ in range(3)) for _ in range(4)]
    sides, turn = [fighters, [int(random() * 6) + 1 for _ in range(8)]], int(random() * 2)
    while sides[0] and sides[1]:
        foes, chance = sides[1 - turn], (0.5, 0.3)[turn]
        for _ in sides[turn]:
            if foes and random() < chance:
                target = int(random() * len(foes))
                foes[target] -= int(random() * 6) + 1
                if foes[target] <= 0:
                    del foes[target]
        turn = 1 - turn


def bare_fights():
    for _ in range(FIGHTS):
        bare_fight()


def sim(path, jobs=1, fights=FIGHTS):
    command = [AFFRAY, "sim", path, f"--fights={fights}", f"--jobs={jobs}"]
    return partial(subprocess.run, command, check=True, capture_output=True)


def main():
    with scratch_home() as home:
        crowd = home / "crowd.toml"
        crowd.write_text(
            ORCS.read_text().replace("count = 4", "count = 40").replace("count = 8", "count = 80")
        )
        compare("fighters and orcs, one core / bare loop", sim(ORCS), bare_fights, 10)
        compare("the D&D demo, one core / bare loop", sim(DEMO), bare_fights, 40)
        compare("twins, one core / bare loop", sim(TWINS), bare_duels, 10)
        compare("ten times the fighters and orcs", sim(crowd, fights=3000), sim(ORCS, fights=3000), 12)


if __name__ == "__main__":
    main()
