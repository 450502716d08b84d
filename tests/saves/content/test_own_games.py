"""Games made from data alone. samples/own-game has ascending armour, one save and individual initiative."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.content.games.finding import find_game
from tests.fights import RULESETS, SAMPLES, write
from tests.pace import first_quick
from tests.tui.screen.playing import playing

ENCOUNTER = """ruleset = "lanterns"
seed = 1
combatant = [
    { name = "Ana", side = "party", class = "warden", level = 1, hp = 9, aac = 12 },
    { from = "Moth" },
]
"""


@pytest.fixture
def folder(home):
    write("fight.toml", ENCOUNTER)
    return shutil.copytree(SAMPLES / "own-game", home / "games" / "lanterns")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new, 1))


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
def test_a_copy_is_the_same_game_under_another_name(cli, ruleset):
    cli("games", "--copy", ruleset, "My Game")
    copy, original = Rulebook(find_game("my game")), Rulebook(game_named(ruleset))
    assert (copy.game.id, copy.options, copy.tables) == ("my-game", original.options, original.tables)
    assert set(map(copy.power, copy.power_names())) == set(map(original.power, original.power_names()))
    listed = cli("games")
    assert f"based on {ruleset}" in listed.out and not listed.err
    cli("adventure", "--ruleset", "my-game")
    assert "already" in cli("games", "--copy", ruleset, "mygame", expect=1).err


def test_what_the_gm_changes_is_marked_as_theirs(cli, home):
    cli("games", "--copy", "basic", "mine")
    edit(home / "games/mine/classes.toml", "[2000, 19]", "[1999, 19]")
    edit(home / "games/mine/powers.toml", '"2d8"', '"d8"')
    rules = Rulebook(find_game("mine"))
    origins = (
        rules.tables["fighter_levels"],
        rules.power("Sleep"),
        rules.tables["elf_levels"],
        rules.power("Web"),
    )
    assert [one.origin for one in origins] == ["house", "house", "transcribed", "transcribed"]


@pytest.mark.parametrize("fights", first_quick([200, 3000]))
def test_play_odds_and_simulation_follow(cli, folder, fights):
    assert not cli("games").err
    assert "35.0% to hurt" in cli("odds", "fight.toml", "ana", "moth").out
    alone, shared = (
        json.loads(cli("sim", "fight.toml", "--fights", fights, "--seed", 1, "--jobs", jobs, "--json").out)[
            "wins"
        ]
        for jobs in (1, 2)
    )
    assert alone == shared and alone["party"] > 0
    told = cli("do", "fight.toml", "start ana=9 moth=10", "attack moth ana hit=10 damage=1 save=10").out
    assert "Moth is up" in told and "10 + 2 = 12, needing 12" in told and "luck: 10, needing 11" in told


def test_import_follows(cli, folder):
    text = "Vel: AC 16, Warden 2, hp 11, Save 9\n\nGrue: AC 12, HD 1, SV D12 W13 P14 B15 S16 (1)"
    vel, grue = tomllib.loads(cli("import", write("a.txt", text), "--ruleset", "lanterns").out)["combatant"]
    assert (vel["profession"], vel["ac"], vel["saves"]) == ("warden", 3, [9])
    assert "saves" not in grue and "12,13,14,15,16" in grue["notes"]


async def test_keys_and_forms_follow(folder):
    async with playing("fight.toml") as screen:
        assert " 15 " in screen.pane("roster")
        await screen.press("v")
        assert "luck" in screen.text and "breath" not in screen.text
        await screen.press("⎋/moth⏎=")
        assert [line for line in screen.text.splitlines() if "Ascending AC" in line and "15" in line]


def test_a_session_and_a_campaign_stand_alone(cli, folder):
    cli("do", "fight.toml", "start")
    cli("campaign", "new", "c.toml", "--ruleset", "lanterns")
    cli("campaign", "do", "c.toml", "add Ana: warden 1; AC 12; hp 9")
    shutil.rmtree(folder)
    cli("do", "fight.toml", "add moth", "save ana luck")
    cli("check", "fight.session.toml")
    cli("do", "fight.toml", "--fresh", "start")
    cli("campaign", "do", "c.toml", "depth 1", "wait 2 check=6")
    cli("campaign", "fight", "c.toml")
    cli(
        "do",
        json.loads(cli("campaign", "show", "c.toml", "--json").out)["session"],
        "start",
        "damage @foes 99",
    )
    cli("campaign", "settle", "c.toml", "--treasure", "30")
    cli("campaign", "advance", "c.toml", "ana")
    (ana,) = json.loads(cli("campaign", "show", "c.toml", "--json").out)["party"]
    assert (ana["xp"], ana["level"]) == (100, 2)


def test_a_game_with_its_own_bestiary_meets_none_of_its_bases_outdoors(cli, folder):
    cli("campaign", "new", "c.toml", "--ruleset", "lanterns")
    told = cli("campaign", "do", "c.toml", "add Ana: warden 1; AC 12; hp 9", "travel 1 forest check=6").out
    assert "this terrain has no table" in told
    tables = (folder / "tables.toml").read_text("utf-8")
    write(folder / "tables.toml", tables + '[tables.outdoor_lists]\nreplace = true\nforest = "Moth; Mothh"\n')
    assert 'outdoor_lists: "Mothh" is not in the bestiary' in cli("games").err


@pytest.mark.parametrize("mistake", ['surprises = "often"', "from = 3"])
def test_a_meeting_with_a_monster_whose_entry_has_a_mistake_is_refused(cli, folder, mistake):
    edit(folder / "library.toml", 'name = "Moth"', f'name = "Moth", {mistake}')
    cli("campaign", "new", "c.toml", "--ruleset", "lanterns")
    assert "Moth" in cli("campaign", "do", "c.toml", "wander table=1 row=1", expect=1).err


def test_a_session_takes_what_its_game_gains_and_keeps_what_it_loses(cli, folder):
    cli("do", "fight.toml", "start")
    new = '[[class]]\nname = "tinker"\nhit_die = 4\nlevels = { "1" = [0, 19] }\nsaves = { "1" = [9] }\n\n'
    edit(folder / "classes.toml", "[[class]]", new + "[[class]]")
    cli("do", "fight.toml", "add Tam: tinker 1")
    edit(folder / "classes.toml", new, "")
    assert "needing 9" in cli("do", "fight.toml", "save tam luck").out
    write(folder / "game.toml", "title = ")
    cli("check", "fight.session.toml")


@pytest.mark.parametrize(
    "file, old, new, told",
    [
        ("game.toml", "basic", "basik", "Did you mean basic?"),
        ("game.toml", '"ascending"', "ascending", "line 5: armour_class: put the value in quotes"),
        ("game.toml", "initiative_die", "initiative_dye", "Did you mean initiative_die?"),
        ("classes.toml", "hit_die", "hit_dye", 'class 1 ("warden"): unknown key "hit_dye"'),
        ("classes.toml", "[11]", "[11, 12]", 'saves: row "1-2": expected 1 cells (luck), not 2'),
        ("classes.toml", "[100, 16]", "[0, 16]", "no more experience than the level before"),
        ("classes.toml", "[100, 16]", "[1,000, 16]", "a number has no commas. Write 1000."),
        ("powers.toml", 'name = "Dust"', 'name = "Dust"\nlevels = ["mage 1"]', 'the spell list "mage"'),
        ("classes.toml", '"3+"', '"4+"', "no row covers 3"),
        ("powers.toml", "poison", "lick", 'power 1 ("Dust"): save: "lick" is unknown. Did you mean luck?'),
        ("tables.toml", "monsters_2", "monster_2", "Did you mean monsters_2?"),
        ("tables.toml", "2 Moth", "2 Mith", '"Mith" is not in the bestiary. Did you mean Moth?'),
        ("library.toml", "aac", "ac", "If it ascends, give it as aac"),
        ("library.toml", "Dust", "Dusk", "Did you mean Dust?"),
    ],
)
def test_a_mistake_is_named_and_stops_only_its_game(cli, folder, file, old, new, told):
    edit(folder / file, old, new)
    listed = cli("games")
    assert [line for line in listed.err.splitlines() if str(folder / file) in line and told in line], (
        listed.err
    )
    cli("tables", "basic")


async def test_the_start_screen_offers_own_games_last_and_tells_of_a_broken_one(folder):
    write(folder.with_name("broken") / "game.toml", "")
    async with playing() as screen:
        await screen.press(";n")
        assert "broken is left out" in screen.text
        await screen.press("lant⏎⏎")
        assert screen.state.rules.game.title == "Lanterns"


def test_another_game_starts_without_loading_these(folder):
    write("other.toml", 'ruleset = "ept"')
    code = "import sys; from affray.tui.cli import main; main(['check', 'other.toml']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "games.ept" in loaded and "games.basic" not in loaded
