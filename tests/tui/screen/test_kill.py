"""SIGKILL at random moments while the app is saving."""

import os
import re
import time
from random import Random

import pytest

from affray.saves import open_session
from affray.saves.sessions.opening import read_fight
from affray.saves.sessions.store import DRAFT_FROM_BYTES
from tests.fights import creature, named, warrior, write_encounter
from tests.terminal import AFFRAY, Terminal

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="needs a pty")]
FULL = 90_000


@pytest.mark.parametrize("seed", range(2))
def test_25_kills_lose_no_step_that_the_screen_had_shown(seed):
    random, path = Random(seed), write_encounter("ept", warrior(hp=FULL), creature())
    with open_session(path) as session:
        while seed % 2 and len(session.history.text) < DRAFT_FROM_BYTES:  # long sessions save another way
            session.run("note " + "x" * 9_000)
        session.save()
    hp = FULL
    for _ in range(25):
        with Terminal(AFFRAY, path) as terminal:
            terminal.wait_for(f"{hp}/{FULL}")
            terminal.send("d1\r")
            terminal.wait_for(f"{hp - 1}/{FULL}")
            time.sleep(random.choice((0, 0.07)))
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
