"""An adventure's rooms, and what they remember."""

import json
from pathlib import Path

import pytest

from tests.fights import warrior, write

KEY = """# The Pit

## 1. Gate
Secret text. 3 goblins (AC 6, HD 1-1, hp 3, 4, 5) guard 20 gp and a potion of healing.

## 2. Hall
An urn holds 100 sp.

## 3. Den
d4 orcs.

## Wandering monsters
| d6 | Met |
|---|---|
| 1-3 | 2d4 goblins |
| 4-5 | A cold wind |
| 6 | 3 zorgs |
"""


@pytest.fixture
def pit(camp):
    camp.begin("odnd", warrior())("adventure", write("pit.md", KEY))
    return camp


def foes_points(camp):
    camp("fight")
    return [
        one["hp"] for one in json.loads(camp.cli("show", camp["session"], "--json").out)["combatants"][1:]
    ]


def test_a_room_is_fought_looted_and_stays_cleared(pit):
    pit.do("go 1")
    assert (pit["room"], pit["meeting"]["monsters"]) == ("1", [{"name": "Goblin", "count": 3}])
    assert foes_points(pit) == [3, 4, 5]
    pit.play("start", "damage goblin* 9")
    pit("settle")
    assert (pit["treasure"], pit["found"]) == (20, ["Potion of Healing"])
    write("pit.md", KEY.replace("3 goblins", "A new first line.\n3 goblins"))
    pit.do("go 2", "loot", "go 1")
    assert (pit["meeting"], pit["treasure"]) == (None, 30)
    assert "already" in pit.do("loot", expect=1).err and "OK" in pit.cli("check", pit.file).out


def test_a_room_that_was_fled_from_keeps_its_survivors_and_its_treasure(pit):
    pit.do("go 1")
    pit("fight")
    pit.play("start", "damage goblin1 9", "damage goblin3 4", "set ana status=fled")
    pit("settle")
    pit.do("go 2", "go 1")
    assert pit["rooms"]["1"] == {"state": "fled from", "looted": False} and pit["treasure"] == 0
    assert foes_points(pit) == [4, 1]
    pit.do("undo", "meeting 3 goblins")
    assert foes_points(pit)[:2] == [4, 1]


def test_a_key_that_has_moved_is_named_and_the_rest_goes_on(pit):
    pit.do("go 2", "loot")
    Path("pit.md").rename("moved.md")
    assert "pit.md" in pit("show").err and "pit.md" in pit.do("go 1", expect=1).err
    pit.do("wait check=1")
    pit("adventure", "moved.md")
    assert pit["rooms"]["2"]["looted"]


def test_none_of_the_key_reaches_the_players(pit):
    pit.do("go 2", "go 1")
    pit("fight")
    fight = pit["session"]
    pit.play("start", "damage goblin* 9")
    pit("settle")
    logs = (("campaign", "log", pit.file), ("log", pit.file), ("log", fight))
    told = "".join(pit.cli(*call, "--players").out for call in logs)
    assert "Goblin" in told and [word for word in ("Secret", "Gate", "Hall", "Pit") if word in told] == []


def test_a_room_with_coins_and_no_gear_fills_in_the_settlement(camp):
    camp.begin("odnd", warrior())("adventure", write("den.md", "1. Den. 2 orcs guard 35 sp.\n2. End."))
    camp.do("go 1")
    camp("fight")
    camp.play("start", "damage orc* 99")
    assert "35 silver (3.5)" in camp("settle").out and camp["treasure"] == 3.5


@pytest.mark.parametrize("correction", ["drop 2", "amend 2 go 3 count=1"])
def test_a_room_that_was_never_entered_is_not_looted(pit, correction):
    pit.do("go 2", "loot")
    assert "not in room 2" in pit.do(correction).out
    assert pit["treasure"] == 0 and "2" not in pit["rooms"]


def test_a_correction_does_not_give_a_rooms_treasure_twice(pit):
    pit.do("go 1", "note they look round")
    pit("fight")
    pit.play("start", "damage goblin* 9")
    pit.do("settle", "amend 3 loot")
    assert pit["treasure"] == 20


def test_gear_that_nobody_took_outlasts_the_next_fight(pit):
    pit.do("go 1", "loot", "go 3 count=1")
    pit("fight")
    pit.play("start", "damage orc 99")
    pit("settle")
    assert pit["found"] == ["Potion of Healing"]


@pytest.mark.parametrize("correction", ["drop 2", "amend 2 note nothing"])
def test_a_correction_keeps_later_wanderers_on_the_keys_table(pit, correction):
    pit.do("table wandering roll=4", "wander row=2 count=5", correction)
    assert pit["meeting"]["monsters"] == [{"name": "Goblin", "count": 5}]


def test_a_turn_that_is_corrected_into_the_dungeon_uses_the_keys_table(pit):
    pit.do("note they go down", "wait check=6 row=2 count=5", "amend 2 depth 1")
    assert pit["meeting"]["monsters"] == [{"name": "Goblin", "count": 5}]


def test_the_players_chronicle_does_not_name_monsters_who_were_never_fought(pit):
    pit.do("go 1", "fight", "settle treasure=7")
    told = pit("log", "--players").out
    assert "Goblin" in pit("log").out and "Goblin" not in told and "Treasure: 7." in told


def test_a_fight_is_with_the_monsters_of_the_room_that_a_correction_leads_to(pit):
    pit.do("go 1")
    step = pit["steps"]
    pit("fight")
    pit.play("start", "damage goblin* 9")
    pit("settle")
    pit.do(f"amend {step} go 3")
    assert list(pit["rooms"]) == ["3"] and "Orc" in pit["fights"][0] and pit["present"] is None


def test_a_sum_or_a_sword_that_could_be_mistaken_for_another_is_not(pit):
    assert "Is that 1,500 or two sums" in pit.do("loot 1, 500 gp", expect=1).err
    pit.do("give ana Sword -1", "give ana Sword 1")
    assert pit["Ana"]["gear"] == {"Sword -1": 1, "Sword 1": 1}


def test_foes_who_are_counted_as_beaten_are_not_there_to_be_beaten_again(pit):
    pit.do("go 1")
    pit("fight")
    pit.play("start", "effect goblin1,goblin2 asleep", "set ana status=fled")
    pit("settle", "--defeated", "goblins")
    pit.do("go 2", "go 1")
    assert (pit["Ana"]["xp"], pit["meeting"]["monsters"]) == (200, [{"name": "Goblin", "count": 1}])
