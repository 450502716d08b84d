"""The marching order, tasks, traps and travel, by keys."""

import re

import pytest

from affray.tui.screen.play.campaign.tasks import trap_figures
from tests.fights import write
from tests.tui.screen.playing import playing

KEY = """Check for wandering monsters every 20 turns, 2 in 6.

1. HALL. Dust.
2. CORRIDOR. A pit (opens 2 in 6, 1d6). Chest with poison needle (save or die).
"""
PARTY = ("Mira: magic user 1; hp 4", "Ana: fighter 1; hp 8; Str 16; gear 7 rations", "Wat: thief 1; hp 4")


@pytest.fixture
def path(cli):
    cli("campaign", "new", "c.toml", "--ruleset", "basic")
    cli("do", "c.toml", *(f"add {line}" for line in PARTY))
    return "c.toml"


async def test_each_task_is_one_key_and_enter(path):
    write("key.txt", KEY)
    async with playing(path) as screen:
        await screen.press("Jmana,wat mira⏎#o⏎key.txt⏎")
        assert re.search(r"Wat +1 .*\n.*Mira +2 ", screen.pane("roster"))
        assert "Checks › every 20 turns, 2 in 6" in screen.text and "A guess, from" in screen.text
        await screen.press("⏎⏎⏎1⏎3")
        assert "[Ana 4 in 6]" in screen.text and "Day 1, 06:20" in screen.text
        await screen.press("4⏎2⏎2" + "2 mi⏎")
        log = screen.pane("log")
        assert "Ana tries to force a door, and succeeds: 4" in log and "Wat tries to listen" in log
        assert "Mira tries to listen, and fails (secret): 2" in log
        await screen.press("⏎⏎")
        if screen.view.prompt:
            await screen.press("⎋")
        await screen.press("/wat⏎4needle⏎⇥⇥⇥poison,1⏎")
        assert screen["Wat"].status == "dead"


async def test_a_journey_that_is_stopped_goes_on_with_enter(path):
    async with playing(path) as screen:
        await screen.press("Jtwood⏎3⇥1,6⇥6,1⏎#a⏎")
        assert "forest, 16 miles a day" in screen.text and "food for 5 days" in screen.text
        assert "1 day to go" in screen.pane("controller") and "lost" in screen.pane("controller")
        await screen.press("⏎⇥1⇥6⏎")
        assert "Day 4, 06:00 · forest" in screen.text and "lost" not in screen.pane("controller")
        assert "48 miles so far" in screen.text
        await screen.press("Jr⏎")
        assert "so far" not in screen.text


@pytest.mark.parametrize(
    "sentence, figures",
    [
        ("10' pit (opens 2 in 6, 1d6).", ("2 in 6", "1d6")),
        ("A blade trap springs on 1-2 on d6 for 2-8 damage.", ("1-2 on d6", "2-8")),
        ("Poison needle (save or die), 300 gp.", ("always", "0", "dead")),
        ("There is a 2 in 6 chance of 1d6 rats.", ()),
        ("The pit is dry.", ()),
    ],
)
def test_a_traps_figures_come_from_its_sentence(sentence, figures):
    assert tuple(trap_figures(sentence).values()) == figures
