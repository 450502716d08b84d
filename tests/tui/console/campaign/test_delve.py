"""Turns, lights, wanderers, meetings, pursuit and rolled treasure."""

import json

import pytest

from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import for_a_band, parse_treasure
from affray.rules.registry import game_named
from affray.rules.rolling.of_the_game import game_table
from affray.saves.content.library import Library
from tests.fights import WR, hero, warrior, write

CALM = "surprise=4,4 distance=4"


def delving(camp, ruleset="odnd", members=1, **more):
    member = hero if ruleset == WR else warrior
    camp.begin(
        ruleset, *(member(name, gear=["6 Torch"]) for name in ("Ana", "Bo", "Cy", "Di")[:members]), **more
    )
    camp.do("depth 1")
    return camp


def test_a_wait_stops_at_the_check_that_comes_up(camp):
    delving(camp).do(f"wait 2 hours check=1,5,6 table=1 row=3 count=6 {CALM}")
    assert camp["minutes"] == 30
    assert camp["meeting"] == {
        "monsters": [{"name": "Skeleton", "count": 6}],
        "distance": 40,
        "surprised": [],
        "reaction": None,
    }
    camp.do("wait check=1")
    assert camp["meeting"] is None and "avoids Skeleton ×6" in camp("log").out


def test_a_wait_with_too_many_checks_is_refused(camp):
    assert "limit" in delving(camp, check_every=999, check_die=1000).do("wait 90 days", expect=1).err
    assert camp["minutes"] == 0


def test_pursuers_keep_their_wounds(camp):
    delving(camp).do("meeting 2 Ogre")
    camp("fight")
    camp.play("start", "set ogre1 hp=3", "damage ogre2 99", "set ana status=fled")
    assert "may give chase: Ogre." in camp("settle").out and "fled" in camp("log").out
    assert "keep coming" in camp.do("pursuit roll=2").out
    camp("fight")
    assert json.loads(camp.cli("show", camp["session"], "--json").out)["combatants"][1]["hp"] == 3
    camp("undo")
    assert "give up" in camp.do("pursuit a secret door roll=2").out and camp["pursuers"] is None


def test_a_meeting_is_not_amended_to_an_unknown_monster(camp):
    delving(camp).do("meeting 3 orcs")
    before = camp.now
    assert "Zorg" in camp.do(f"amend {before['steps']} meeting 3 Zorg", expect=1).err
    assert camp.now == before


def test_wizards_realm_takes_the_gms_own_tables(camp, home):
    assert "no table" in delving(camp, WR).do("wander", expect=1).err
    write(home / "library" / "beasts.toml", f'ruleset = "{WR}"\ncombatant = [{{ name = "Boggart", hp = 9 }}]')
    write(home / "library" / "t.md", "# Wandering monsters\n\n| d4 | Met |\n|-|-|\n| 1-4 | 3 boggarts |\n")
    camp.do("wait check=6")
    assert camp["meeting"]["monsters"] == [{"name": "Boggart", "count": 3}]
    (home / "library" / "t.md").unlink()
    assert "OK" in camp.cli("check", camp.file).out


def test_no_title_tells_the_players_of_one_who_stayed_hidden(camp):
    camp("new", "--ruleset", "odnd")
    camp("do", "add Ana: fighter 3; hp 17", "meeting 3 orcs and a ghoul")
    camp("fight")
    camp.do("set ghoul hidden=true", "set orc3 hidden=true", "start", "damage orc1,orc2 99")
    camp("settle")
    for told in (camp("log", "--players").out, camp.cli("log", camp.file, "--players").out):
        assert "Orc" in told and "Ghoul" not in told and "×3" not in told
    assert "Orc ×3, Ghoul" in camp("log").out


def test_the_players_hear_of_no_check_table_or_meeting(camp):
    delving(camp).do("wait check=6 table=1 row=3 reaction=2", "leave avoided", "table monsters 1 roll=4")
    told = camp("log", "--players").out + camp.cli("log", camp.file, "--players").out
    assert "Time passes" in told
    assert [
        word for word in ("Skeleton", "Orc", "ander", "meeting", "avoid", "eaction") if word in told
    ] == []


def test_undo_and_amend_reach_through_a_meeting(camp):
    delving(camp).do("use ana torch", "wait 3 check=1,6 table=1 row=1")
    met = camp.now
    camp.do("amend 3 wait 3 check=1,1,1")
    assert (camp["meeting"], camp["minutes"]) == (None, 30)
    camp("undo")
    assert camp.now == met


@pytest.mark.parametrize("ruleset", ["odnd", "ept", "basic"])
def test_every_row_of_the_games_tables_can_be_fought_and_looted(ruleset):
    rules = Rulebook(game_named(ruleset))
    known = {source.name: source.entries[0] for source in Library(rules.game).sources()}
    tables = [game_table(rules, f"monsters_{number}") for number in range(1, 7)]
    named = {group.name for table in tables for row in table.rows for group in row.monsters}
    assert len(named) > 20 and named - known.keys() == set()
    hoards = [entry[field] for entry in known.values() for field in ("hoard", "carries") if field in entry]
    assert len(hoards) > 20 and all(parse_treasure(rules, for_a_band(text, 3)) for text in hoards)


@pytest.mark.parametrize("ruleset", ["odnd", "ept", "basic"])
def test_a_treasure_type_is_rolled_within_its_range(camp, ruleset):
    types = Rulebook(game_named(ruleset)).tables["treasure_types"].rows
    delving(camp, ruleset).do(*(f"loot type {letter}" for letter in types))
    assert camp["treasure"] > 0
    assert "no treasure type" in camp.do("loot type Z", expect=1).err


def test_a_typed_reaction_survives_a_check_and_a_correction(camp):
    delving(camp).do("damage ana 1", f"wander table=1 row=3 count=6 {CALM} reaction=12")
    assert "OK" in camp.cli("check", camp.file).out
    camp.do("drop 2")
    assert camp["meeting"]["reaction"] == "friendly"


def test_an_emptied_table_of_pursuit_is_named(camp):
    delving(camp, tables={"pursuit": {"replace": True}})
    assert "no rows" in camp.do("pursuit", expect=1).err
