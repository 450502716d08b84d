import re
from pathlib import Path

import pytest

from affray.rules.history.playback import PlayersPlayback
from affray.saves.sessions.opening import open_session
from affray.saves.sessions.reading import read_fight
from affray.tui.screen.app import AffrayApp
from affray.tui.screen.replay import ReplayView
from affray.tui.screen.watch import WatchView
from tests.fights import creature, warrior, write_encounter
from tests.tui.screen.playing import playing

SECRETS = re.compile("Zyzzyx|4321|salt|vault|987|981|487")


@pytest.fixture
def path(cli):
    lurker = creature("Zyzzyx", hp=4321, hidden=True, notes="salt")
    path = write_encounter("ept", warrior(), lurker, creature("Ogre", hp=987), creature("Rat"))
    cli("do", path, "start", "attack ana ogre hit=19 damage=6", "next", "note the vault", "round")
    cli("do", path, "damage rat 99", "attack zyzzyx ana hit=1", "round", "damage ogre 494")
    return path


async def test_moving_about_a_replay(path):
    async with playing(path) as screen:
        before = Path("fight.session.toml").read_bytes()
        await screen.press(",t")
        for keys, position in [("→→", 2), ("←", 1), ("↓", 5), ("↓", 8), ("↑↑", 1), ("⇥", 6), ("/vault⏎", 4)]:
            await screen.press(keys)
            assert screen.view.position == position
        assert "981/987" in screen.pane("roster") and "Rat dies" not in screen.text
        await screen.press("", "end")
        assert re.search(r"foes .*▇.* 4808", screen.pane("controller"))
        await screen.press("++++ ", "home")
        await screen.wait_for("step 9 of 9 · paused")
        await screen.press("⎋")
        assert screen.steps == 9 and Path("fight.session.toml").read_bytes() == before


async def test_play_on_from_here_leaves_the_original_alone(path):
    async with playing(path) as screen:
        before = Path("fight.session.toml").read_bytes()
        await screen.press(",t↓↓*d3⏎")
        assert (screen.steps, screen["Rat"].status, screen.on_disk) == (6, "active", screen.state)
        assert screen.view.session.path.name == "fight.branch-1.session.toml"
        assert Path("fight.session.toml").read_bytes() == before


async def test_the_players_replay_holds_no_secret_at_any_step(path):
    saved, _ = read_fight(path)
    app = AffrayApp(lambda host: ReplayView(host, saved.path, saved.heading, PlayersPlayback(saved.history)))
    async with playing(app, size=(120, 40)) as screen:
        for _ in range(10):
            assert "Ogre" in screen.text and not SECRETS.search(screen.text)
            await screen.press("→")
        await screen.press("/vault⏎")
        assert "not in the log" in screen.text


def do(path, *lines):
    with open_session(path) as session:
        for line in lines:
            session.do(line)


async def test_watch_follows_the_fight_undo_included(path):
    async with playing(AffrayApp(lambda host: WatchView(host, path))) as screen:
        assert re.search("Ogre .* badly hurt", screen.text) and "20/20" in screen.text
        do(path, "undo", "next")
        await screen.wait_for("       hurt")
        assert "▸ Ana" in screen.text and not SECRETS.search(screen.text)
        do(path, "set zyzzyx hidden=false")
        await screen.wait_for("Zyzzyx appears")
