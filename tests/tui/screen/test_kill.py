"""SIGKILL at random moments while the app is saving."""

import os
import re
import time
from random import Random

import pytest

from affray.saves.sessions.reading import read_fight
from tests.fights import creature, named, warrior, write_encounter
from tests.terminal import AFFRAY, Terminal

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs a pty")]
FULL = 90_000


@pytest.mark.parametrize("seed", range(2))
def test_25_kills_lose_no_step_that_the_screen_had_shown(seed):
    random, path = Random(seed), write_encounter("ept", warrior(hp=FULL), creature())
    hp = FULL
    for _ in range(25):
        with Terminal(AFFRAY, path) as terminal:
            terminal.wait_for(f"{hp}/{FULL}")
            terminal.send("d1\r")
            terminal.wait_for(f"{hp - 1}/{FULL}")
            deadline = time.monotonic() + random.uniform(0, 0.03)
            while time.monotonic() < deadline:
                terminal.send("d1\r")
                terminal.read(0.002)
            terminal.process.kill()
            terminal.finish()
        lowest_shown = min(map(int, re.findall(rb"(\d{5})/%d" % FULL, terminal.output)))
        saved, warnings = read_fight(path)
        hp = named(saved.history.state, "Ana").hp
        assert hp <= lowest_shown and not warnings
