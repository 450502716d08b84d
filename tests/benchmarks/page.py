"""The players' page with 20 viewers, shared from the app and by `affray watch --web`. Linux only."""

import subprocess
import time
from contextlib import ExitStack
from statistics import median

from tests.benchmarks.screen import PRESSES, QUIET_SECONDS, SIZE, launch, make_fight, press
from tests.benchmarks.timing import RUNS, row, scratch_home
from tests.fights import write
from tests.terminal import AFFRAY, Terminal
from tests.tui.web.viewing import get

VIEWERS = 20


def receive(streams):
    """Each one's next message, to its last byte. Decoding it is the work of the viewer's own device."""
    for stream in streams:
        while not (line := stream.readline()).startswith(b'data: {"'):
            assert line, "the stream ended"


def with_viewers(terminal, address, keys, reached):
    with ExitStack() as stack:
        streams = [stack.enter_context(get(address, "events")) for _ in range(VIEWERS)]
        receive(streams)
        while terminal.read(QUIET_SECONDS):
            pass
        for _ in range(PRESSES):
            keys.append(press(terminal, " "))
            receive(streams)
            sent = time.perf_counter()
            terminal.send(" ")
            receive(streams)
            reached.append(time.perf_counter() - sent)
            while terminal.read(QUIET_SECONDS):
                pass


def from_the_app(terminal, _, keys, reached):
    terminal.send(",V")
    terminal.wait_for("http://")
    address = next(word for word in terminal.text.split() if word.startswith("http://"))
    press(terminal, "\x1b")
    with_viewers(terminal, address, keys, reached)
    press(terminal, ",V")


def from_the_shell(terminal, session, keys, reached):
    command = [AFFRAY, "watch", session, "--web"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as watcher:
        try:
            with_viewers(terminal, watcher.stdout.readline().strip(), keys, reached)
        finally:
            watcher.kill()


def main():
    ways = {"shared from the app": from_the_app, "`watch --web`": from_the_shell}
    alone, samples = [], {label: ([], []) for label in ways}
    with scratch_home() as home:
        write(home / "settings.toml", 'page_host = "127.0.0.1"\npage_port = 0')
        session = make_fight(home, 200, 10_000)
        with Terminal(AFFRAY, session, size=SIZE) as terminal:
            launch(terminal, b"/9000")
            for _ in range(RUNS):
                alone += [press(terminal, " ") for _ in range(PRESSES)]
                for label, share in ways.items():
                    share(terminal, session, *samples[label])
    for label, (keys, reached) in samples.items():
        row(
            f"{label}: next turn with {VIEWERS} viewers / with none",
            median(keys) * 1000,
            median(alone) * 1000,
            1.2,
        )
        for name, figure in (("median", median(reached)), ("at worst", max(reached))):
            row(f"{label}: key to the last of {VIEWERS} viewers, {name} / 100 ms", figure * 1000, 100, 1)


if __name__ == "__main__":
    main()
