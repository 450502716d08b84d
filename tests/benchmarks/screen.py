"""The installed product in a real pty, against a bare Textual app. Linux only, as it reads /proc."""

import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from affray.saves import open_session
from tests.benchmarks import timing
from tests.benchmarks.timing import RUNS
from tests.terminal import AFFRAY, Terminal

PRESSES = 8
QUIET_SECONDS = 0.15
IDLE_SECONDS = 10
PAUSE_SECONDS = 2  # before each start
SIZE = (120, 40)
BASELINE = (sys.executable, Path(__file__).with_name("baseline_app.py"))
ENCOUNTER = """ruleset = "ept"
seed = 1
options = {{ initiative = "listed" }}
combatant = [
  {{ name = "Hero", count = {half}, side = "party", profession = "warrior", level = 4, hp = 9000, ac = 4 }},
  {{ name = "Ssú", count = {half}, hd = "2+3", hp = 9000, ac = 2 }},
]
"""


def make_fight(folder, combatants, steps):
    """Everyone attacks on their turn, so the steps are half attacks and half turns."""
    path = folder / f"fight-{combatants}-{steps}.toml"
    path.write_text(ENCOUNTER.format(half=combatants // 2), encoding="utf-8")
    with open_session(path) as session:
        for step in range(steps):
            state = session.state
            if step % 2:
                foe = (state.turn - 1 + combatants // 2) % combatants + 1
                names = f'"{state.combatants[state.turn].name}" "{state.combatants[foe].name}"'
                session.run(f"attack {names} hit={step % 19 + 1}")  # no natural 20, so nobody dies
            else:
                session.run("next")
        session.save()
    return session.path


def launch(terminal, marker, settle=0.5):
    while marker not in terminal.output:
        assert terminal.read(60), terminal.text
    drawn = time.perf_counter() - terminal.started
    while terminal.read(settle):
        pass
    return drawn


def press(terminal, key):
    """Seconds from the key to the last byte before the screen goes quiet."""
    sent = time.perf_counter()
    terminal.send(key)
    assert terminal.read(10), f"{key!r} changed nothing:\n{terminal.text}"
    last = time.perf_counter()
    while terminal.read(QUIET_SECONDS):
        last = time.perf_counter()
    return last - sent


def affray(*arguments):
    subprocess.run([AFFRAY, *arguments], check=True, capture_output=True)


def key_time():
    """The baseline's, in milliseconds."""
    with Terminal(*BASELINE, size=SIZE) as terminal:
        launch(terminal, b"Row 5")
        return median(press(terminal, "x") for _ in range(10)) * 1000


def peak_memory(terminal):
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def cpu_seconds(terminal):
    tasks = Path(f"/proc/{terminal.process.pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def start_time(marker, *command):
    """As a user meets it: alone, on a machine that has been idle for a moment."""
    time.sleep(PAUSE_SECONDS)
    with Terminal(*command, size=SIZE) as terminal:
        return launch(terminal, marker, settle=0)


def time_baseline(samples):
    time.sleep(PAUSE_SECONDS)
    with Terminal(*BASELINE, size=SIZE) as terminal:
        launch(terminal, b"Row 5")
        samples["key"] += [press(terminal, "x") for _ in range(PRESSES)]
        samples["memory"].append(peak_memory(terminal))


def time_fight(samples, session):
    copy = shutil.copy(session, session.with_name("playing.session.toml"))
    time.sleep(PAUSE_SECONDS)
    with Terminal(AFFRAY, copy, size=SIZE) as terminal:
        launch(terminal, b"/9000")
        for _ in range(PRESSES):
            samples["next turn"].append(press(terminal, " "))
            samples["pick a target"].append(press(terminal, "a"))
            samples["attack"].append(press(terminal, "\r"))
        samples["undo"] += [press(terminal, "u") for _ in range(4)]
        press(terminal, ",t")
        press(terminal, "\x1b[F")
        samples["replay step"] += [press(terminal, "\x1b[D") for _ in range(PRESSES)]
        samples["memory"].append(peak_memory(terminal))


def after_a_pause(work):
    time.sleep(PAUSE_SECONDS)
    return timing.seconds(work)


def time_show(samples, session):
    samples["show"].append(after_a_pause(lambda: affray("show", session)))


def time_estimate(samples):
    """From `b` to the first figures of the forecast."""
    with Terminal(AFFRAY, "demo", "odnd", size=SIZE) as terminal:
        launch(terminal, b"Troll")
        sent, drawn = time.perf_counter(), len(terminal.output)
        terminal.send("b")
        while b"95% interval" not in terminal.output[drawn:]:
            assert terminal.read(10), terminal.text
        samples["estimate"].append(time.perf_counter() - sent)
        press(terminal, "\x1b")  # which stops its workers


def idle_share(session):
    with Terminal(AFFRAY, session, size=SIZE) as terminal:
        launch(terminal, b"/9000")
        before = cpu_seconds(terminal)
        time.sleep(IDLE_SECONDS)
        return (cpu_seconds(terminal) - before) / IDLE_SECONDS


def report(samples):
    def row(label, ours, theirs, target):
        unit, scale = ("MiB", 1) if ours[1] == "memory" else ("ms", 1000)
        value, base = (median(samples[name][measure]) * scale for name, measure in (ours, theirs))
        timing.row(label, value, base, target, unit)

    print("| Measure | Affray | Against | Ratio | Target |\n|---|--:|--:|--:|--:|")
    row("launch, 20 combatants / baseline start", ("new", "start"), ("base", "start"), 1.2)
    row("resume the long session / baseline start", ("long", "start"), ("base", "start"), 1.4)
    keys = ("next turn", "pick a target", "attack", "undo", "replay step")
    for key in keys:
        row(f"{key}, long session / baseline key", ("long", key), ("base", "key"), 0.15)
    row("first estimate of a forecast / baseline key", ("new", "estimate"), ("base", "key"), 2)
    row("peak memory, long session / baseline", ("long", "memory"), ("base", "memory"), 1.5)
    row("`affray show` / baseline start", ("new", "show"), ("base", "start"), 0.5)


def main():
    with TemporaryDirectory() as name:
        folder, os.environ["AFFRAY_HOME"] = Path(name), name
        sizes = {"new": (20, 0), "long": (200, 10_000)}
        fights = {label: make_fight(folder, *size) for label, size in sizes.items()}
        samples = defaultdict(lambda: defaultdict(list))
        for _ in range(RUNS):
            time_baseline(samples["base"])
            time_estimate(samples["new"])
            time_fight(samples["long"], fights["long"])
        for _ in range(4 * RUNS):
            samples["base"]["start"].append(start_time(b"Row 5", *BASELINE))
            for label in ("new", "long"):
                samples[label]["start"].append(start_time(b"/9000", AFFRAY, fights[label]))
            time_show(samples["new"], fights["new"])
        report(samples)
        print(f"\nThe long session is {fights['long'].stat().st_size / 2**20:.1f} MiB.")
        print(f"Idle, it uses {idle_share(fights['long']):.2%} of one core.")


if __name__ == "__main__":
    main()
