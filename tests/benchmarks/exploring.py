"""Each step of exploring is as quick as any other key. Linux only."""

from statistics import median

from affray.saves.sessions.opening import open_campaign
from tests.benchmarks.screen import SIZE, affray, key_time, launch, press
from tests.benchmarks.timing import RUNS, row, scratch_home
from tests.fights import write
from tests.terminal import AFFRAY, Terminal

CLASSES = {"Ana": "fighter", "Bor": "dwarf", "Cleo": "cleric", "Wat": "thief", "Mira": "magic user"}
ROOMS = 100
# The last of its keys takes the step, and is the one that is timed.
STEPS = {
    "pass a turn": [" "],
    "move to a room": ["\r", "\r"],
    "search": ["1", "\r"],
    "listen": ["2", "\r"],
    "force a door": ["3", "\r"],
    "spring a trap": ["4", "\r", "\r"],
    "change the marching order": ["Jm", "wat mira", "\r"],
    "travel three days": ["Jt", "\r", "3\t1,1,1", "\r"],
    "travel to a meeting, with its odds": ["Jt", "\r", "3\t1,6", "\r"],
}


def in_a_dungeon(home):
    """Five characters with a lantern, where each turn has a check that almost never comes up."""
    path = home / "band.toml"
    key = write(home / "key.md", "".join(f"{number}. Cell. Dust.\n" for number in range(1, ROOMS + 1)))
    affray("campaign", "new", path, "--ruleset", "basic")
    with open_campaign(path) as session:
        for name, profession in CLASSES.items():
            session.run(f"add {name}: {profession} 3; hp 900; gear 14 rations, lantern, oil")
        for line in (f'adventure "{key}"', "checks every turn, 1 in 1000", "go 1", "use ana lantern"):
            session.run(line)
        session.save()
    return path


def step_time(terminal, keys):
    *_, taken = [press(terminal, key) for key in keys]
    press(terminal, "u")
    assert "Undone" in terminal.text and "06:00" in terminal.text, terminal.text
    return taken


def main():
    with scratch_home() as home, Terminal(AFFRAY, in_a_dungeon(home), size=SIZE) as terminal:
        launch(terminal, b"/900", settle=1)
        for name, keys in STEPS.items():
            taken = median(step_time(terminal, keys) for _ in range(3 * RUNS)) * 1000
            row(f"{name} / baseline key", taken, key_time(), 0.15)


if __name__ == "__main__":
    main()
