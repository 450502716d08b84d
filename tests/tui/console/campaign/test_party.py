"""Characters, hirelings, absent players and experience."""

import json

import pytest

from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.syntax.character_line import read_character_line
from tests.fights import RULESETS, creature, write_encounter

BORIN = "add Borin: dwarf fighter 1; AC 4; hp 8; Str 16"


@pytest.fixture
def empty(camp):
    camp("new", "--ruleset", "odnd")
    return camp


@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_games_example_makes_a_character(camp, ruleset):
    camp("new", "--ruleset", ruleset)
    camp.do(f"add {game_named(ruleset).character_example}")
    assert [(one["level"], one["gear"]) for one in camp["party"]] == [(1, {"Torch": 6})]


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("A: F3; AC4, 17hp", {"profession": "fighter", "level": "3", "ac": "4", "hp": "17"}),
        (
            "A: 2nd level Cleric; plate and shield; hp 5/9",
            {"armour": "plate", "shield": "yes", "max_hp": "9"},
        ),
        ("A: elf fighter/magic-user 2/1; hp 7", {"race": "elf", "level": "2", "other_level": "1"}),
        ("A: elf fighter 2/magic-user 1; hp 7", {"profession": "fighter", "level": "2", "other_level": "1"}),
        ("A: fighter 1; hp 5; half share", {"share": "0.5"}),
        ("A: torchbearer; level 0; hp 3", {"share": "0.5"}),
        ("A: hireling; level 0; hp 3", {"share": "0.5", "level": "0"}),
    ],
)
def test_a_character_as_gms_write_one(line, fields):
    assert fields.items() <= read_character_line(Rulebook(game_named("odnd")), line)[1].items()


def test_a_word_that_is_not_understood_adds_nobody(empty):
    assert "figther" in empty.do("add Borin: dwarf figther 1; hp 8", expect=1).err
    assert empty["party"] == []


def test_shares_the_absent_and_the_prime_score(empty):
    empty.do(
        BORIN,
        "add Pip: level 0; hp 3; share 0.5",
        "add Zed: MU1; hp 2; gear torch",
        "use zed torch",
        "set zed absent=true",
    )
    assert "Zed" not in empty("fight", write_encounter("odnd", creature(hd=3))).out
    empty.play("start", "damage thug 20")
    assert "200 for foes + 20 for treasure, +10%" in empty("settle", "--treasure", "300 sp").out
    assert [one["xp"] for one in empty["party"]] == [242, 110, 0]
    assert empty["Zed"]["minutes_left"] == {"torch": 60}


@pytest.mark.parametrize(("flags", "earned"), [((), 0), (("--defeated",), 200)])
def test_foes_who_were_overcome_earn_experience_if_the_gm_says(empty, flags, earned):
    empty.do("add Ana: F1; hp 8")
    empty("fight", write_encounter("odnd", creature(), creature("Imp")))
    empty.play("start", "effect thug asleep", "set imp status=fled")
    empty("settle", *flags)
    assert empty["Ana"]["xp"] == earned


def test_dexterity_adds_to_missiles_alone(cli):
    archer = {
        "name": "Ana",
        "side": "party",
        "class": "fighter",
        "level": 1,
        "hp": 9,
        "dex": 13,
        "attacks": 2,
    }
    path = write_encounter("odnd", archer, creature())
    cli("do", path, "attack ana thug hit=9 damage=1", "shoot ana thug range=long hit=9 damage=2")
    assert json.loads(cli("show", path, "--json").out)["combatants"][1]["hp"] == 18


def test_an_elf_has_two_professions_and_a_dwarf_a_cap(empty):
    assert "not a" not in empty.do("add Ell: elf fighter 2; hp 9; xp 2100; powers Sleep").out
    empty.do("switch ell", "award 50")
    assert (empty["Ell"]["level"], empty["Ell"]["xp"]) == (1, 50)
    empty.do("switch ell")
    assert (empty["Ell"]["level"], empty["Ell"]["xp"]) == (2, 2100)
    assert "highest level" in empty.do("add Dur: dwarf fighter 7; hp 30").out


def test_an_elfs_spells_go_by_their_level_as_a_magic_user(empty):
    assert "5d6" in empty.do("add Ell: elf fighter/MU 2/5; hp 90; powers Fire Ball", "cast ell fire ell").out


def test_a_line_of_many_commas_is_read_or_refused(empty):
    empty.do("add Ana: fighter 1; hp 3; " + "a," * 1_100)
    assert "over the limit" in empty.do("add Bo: fighter 1; hp 3; " + "a," * 50_000, expect=1).err
    assert [one["name"] for one in empty["party"]] == ["Ana"]


def test_a_characters_line_and_a_find_may_be_in_quotes(empty):
    empty.do('add "Ana: fighter 1; AC 4; hp 8"', 'loot "22gp 60sp"')
    assert (empty["Ana"]["hp"], empty["treasure"]) == (8, 28)


def test_a_characters_name_is_no_abbreviation_of_a_monsters(empty):
    assert 'called "Ho"' in empty.do("add Ho: AC 3", expect=1).err
    assert "Blorp" in empty.do("add Fi: cleric 2; powers Blorp", expect=1).err
    empty.do("add Hobgoblin: AC 3", "add ogr side=party")
    assert [one["name"] for one in empty["party"]] == ["Hobgoblin", "Ogre"]


def test_whoever_joins_has_the_experience_of_their_level(empty):
    empty.do("add Ann profession=fighter level=3 hp=9", "add Bo profession=fighter level=3 hp=9 xp=7")
    assert [one["xp"] for one in empty["party"]] == [4000, 7]


def test_a_refused_character_is_told_only_what_helps(empty):
    assert "professions are fighter" in empty.do("add A: paladin 3; hp 9", expect=1).err
    assert "library" not in empty.do("add A: MU 3; hp 9; spells zap", expect=1).err
