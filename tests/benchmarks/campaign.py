"""A campaign with years of play behind it. Linux only."""

import shutil
from functools import partial
from pathlib import Path
from statistics import median

from affray.saves.sessions.opening import open_campaign
from tests.benchmarks.screen import BASELINE, SIZE, affray, key_time, launch, peak_memory, press, start_time
from tests.benchmarks.timing import RUNS, row, scratch_home, seconds
from tests.fights import warrior, write, write_encounter
from tests.terminal import AFFRAY, Terminal

STEPS_A_FIGHT = 70
BETWEEN_FIGHTS = ["wait", "save A poison", "damage A d6", "heal A d6", 'effect B blessed for="2 turns"']


def new_campaign(home, name):
    path, party = home / f"{name}.toml", [warrior(letter, hp=9000) for letter in "ABCDE"]
    affray("campaign", "new", path, "--from", write_encounter("ept", *party, file=home / "party.toml"))
    return path


def with_fights(home, fights):
    """In each, five characters and five monsters trade blows for 30 turns."""
    with open_campaign(new_campaign(home, f"fights-{fights}")) as session:
        for _ in range(fights):
            for line in ("meeting 5 ssu", "fight", "set @foes hp=900"):
                session.run(line)
            for turn in range(30):
                session.run("next")
                attacker = session.state.combatants[session.state.turn]
                target = f"ssu{turn % 5 + 1}" if attacker.side == "party" else "ABCDE"[turn % 5]
                session.run(f'attack "{attacker.name}" {target} hit={turn % 19 + 1}')  # so nobody dies of it
            for line in ("damage @foes 9000 by=A", "settle treasure=10", *BETWEEN_FIGHTS):
                session.run(line)
        session.save()
        assert session.history.position == fights * STEPS_A_FIGHT
    return session.path


def with_rooms(home, rooms):
    key = write(home / f"{rooms}.md", "".join(f"{number}. Cell. Dust.\n" for number in range(1, rooms + 1)))
    with open_campaign(new_campaign(home, f"rooms-{rooms}")) as session:
        session.run(f'adventure "{key}"')
        for number in range(1, rooms + 1):
            session.run(f"go {number}")
            session.run("room cleared")
        session.save()
    return session.path


def copy_of(path):
    return Path(shutil.copy(path, path.with_name("playing.toml")))


def step_time(path, lines):
    """In milliseconds, with the save."""
    with open_campaign(copy_of(path)) as session:
        return median(seconds(partial(session.do, line)) for line in lines * 20) * 1000


def growth(what, small, large, lines):
    sizes = (path.stat().st_size / 1024 for path in (large, small))
    row(f"a campaign's file, ten times the {what}", *sizes, 12, "KiB")
    pairs = [(step_time(large, lines), step_time(small, lines)) for _ in range(RUNS)]
    row(f"a step, ten times the {what}", *map(median, zip(*pairs, strict=True)), 1.5)


def on_screen(path):
    """Returns the baseline's start, in milliseconds."""
    pairs = [(start_time(b"/9000", AFFRAY, path), start_time(b"Row 5", *BASELINE)) for _ in range(2 * RUNS)]
    ours, theirs = (median(column) * 1000 for column in zip(*pairs, strict=True))
    row("open the long campaign / baseline start", ours, theirs, 1.25)
    with Terminal(AFFRAY, copy_of(path), size=SIZE) as terminal:
        launch(terminal, b"/9000", settle=1)
        taken = {key: median(press(terminal, key) for _ in range(4 * RUNS)) * 1000 for key in " u"}
        memory = peak_memory(terminal)
    with Terminal(*BASELINE, size=SIZE) as terminal:
        launch(terminal, b"Row 5")
        row("peak memory, long campaign / baseline", memory, peak_memory(terminal), 1.5, "MiB")
    baseline = key_time()
    row("pass a turn, long campaign / baseline key", taken[" "], baseline, 0.15)
    row("undo, long campaign / baseline key", taken["u"], baseline, 0.15)
    return theirs


def correction(path, baseline_start):
    """The wound that it changes is never healed, so every later step is run again."""
    taken = []
    for _ in range(RUNS):
        with open_campaign(copy_of(path)) as session:
            number = session.history.position - 1000
            while not session.history.step(number).command.startswith("attack"):
                number -= 1
            taken.append(seconds(partial(session.do, f"amend {number} damage A,B,C,D,E 3")) * 1000)
    row("amend 1,000 steps back, long campaign / baseline start", median(taken), baseline_start, 1)


def main():
    with scratch_home() as home:
        long = with_fights(home, 500)
        correction(long, on_screen(long))
        growth("fights", with_fights(home, 50), long, ["wait", "damage A 1"])
        growth(
            "rooms", with_rooms(home, 100), with_rooms(home, 1000), ["go 1", "room looted", "room untouched"]
        )


if __name__ == "__main__":
    main()
