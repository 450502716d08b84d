import json

import pytest

from affray.rules.registry import GAMES
from tests.fights import ROOT, seeded_demo, write
from tests.tui.screen.playing import playing


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(GAMES, "pillows", "tests.fourth_game")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # for the simulation's workers


def test_every_command_serves_it(cli):
    path = seeded_demo("pillows")
    assert "d6 (3) + 1 = 4. Bor has 2 left" in cli("do", path, "attack ana bor swing=3", "add bolster").out
    assert "Fluff" in cli("show", path).out
    assert "Ana whacks Bor. Bor is hurt." in cli("log", path, "--players").out
    assert "OK" in cli("check", "demo.session.toml").out
    assert json.loads(cli("odds", path, "bor", "ana", "--json").out)["damage"] == {"0": 0.5, "2": 0.5}
    assert sum(json.loads(cli("sim", path, "--fights=20", "--json").out)["wins"].values()) == 20
    assert "[tables.feathers]" in cli("tables", "pillows", "--export").out
    assert "fluff = 2" in cli("import", write("a.csv", "Name,HP,Fluff\nCai,3,2"), "--ruleset=pillows").out


async def test_the_screen_serves_it():
    async with playing() as screen:
        await screen.press(";5 =⇥⇥⇥⇥9⏎")
        assert "a Swing Bor" in screen.text
        await screen.press("a")
        assert "100.0% to hurt" in screen.text
        await screen.press("⏎")
        assert screen["Bor"].hp == 2


def test_it_has_saving_throws_and_turn_hooks_by_declaring_them(cli):
    told = cli("do", seeded_demo("pillows"), "start", "save ana giggles roll=9 mod=1", "next").out
    assert (
        "Ana yawns.\nAna saves against giggles: 9 + 1 = 10, needing 10.\nAna sighs.\nBor is up.\nBor yawns."
        in told
    )


def test_a_session_of_a_game_that_has_gone_is_not_called_damaged(cli, monkeypatch):
    cli("do", seeded_demo("pillows"), "start")
    monkeypatch.delitem(GAMES, "pillows")
    told = cli("do", "demo.session.toml", "next", expect=1).err
    assert (
        '"pillows", isn\'t installed' in told and "ept, wizards-realm, odnd" in told and "damaged" not in told
    )
