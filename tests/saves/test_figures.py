"""Figures as a GM writes them, on both sides of each limit."""

import pytest

from affray.saves.sessions.reading import read_any
from tests.fights import creature, named, warrior, write, write_encounter
from tests.shell import Camp


def ana(camp):
    return named(read_any(camp.file)[0].history.state, "Ana")


@pytest.fixture
def camp(cli):
    return Camp(cli).begin("odnd", warrior())


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("roll 3d6x10 roll=1,2,3", "3d6 (1, 2, 3)×10 = 60"),
        ("roll 3D6 × 1,000 roll=7", "3d6 (total 7)×1000 = 7000"),
        ("roll (d6+1)*10 roll=2", "d6 (2)×10 + 10 = 30"),
        ("roll d6+1000 roll=2", "= 1002"),
        ("roll d6-1000 roll=2", "= -998"),
        ("damage ana d6x2 damage=3", "14 left"),
        ("option check_chance=6", "6"),
        ("option check_chance=9 check_die=10", "9"),
    ],
)
def test_accepted(camp, line, told):
    assert told in camp.do(line).out


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("roll d6+1001", "at most 1,000"),
        ("roll d6-600-401", "at most 1,000"),
        ("damage ana d6+1001", "at most 1,000"),
        ("effect ana fire each_round=d6+1001", "at most 1,000"),
        ("set ana damage=d6+1001", "at most 1,000"),
        ("roll 3d6x0", "multiply by"),
        ("roll 3d6x1,5", "multiply by"),
        ("roll 3d6x100001", "multiply by"),
        ("option check_chance=7", "a d6 has no 7 faces"),
        ("option check_chance=3 check_die=2", "a d2 has no 3 faces"),
        ("effect ana blessed turns=6", 'rounds=6 or for="6 turns"'),
        ("effect ana blessed Turns=d4", 'rounds=6 or for="6 turns"'),
        ('add Bor hp=3 hd=1 effects="blessed turns=6"', 'rounds=6 or for="6 turns"'),
    ],
)
def test_refused(camp, line, told):
    assert told in camp.do(line, expect=1).err


def test_a_file_is_held_to_its_check_die_too(cli):
    path = write_encounter("odnd", warrior(), check_chance=7)
    assert "a d6 has no 7 faces" in cli("check", path, expect=1).err


@pytest.mark.parametrize(("length", "rounds"), [("rounds=6", 6), ('for="6 turns"', 60)])
def test_an_effects_length_between_fights(camp, length, rounds):
    camp.do(f"effect ana blessed {length}")
    assert ana(camp).effects[0].rounds == rounds


@pytest.mark.parametrize("key", ["rounds", "turns"])
def test_in_a_fight_both_words_count_rounds(fight, key):
    table = fight("odnd", warrior(), creature())
    table.do(f"effect thug blessed {key}=6")
    assert table["Thug"].effects[0].rounds == 6


@pytest.mark.parametrize(
    ("line", "xp"),
    [("set ana xp=4,200", 4200), ("set ana xp=+1,200", 1200), ("add Bor: fighter 3; hp 9; xp 4,200", 4200)],
)
def test_thousands_in_a_command(camp, line, xp):
    camp.do(line)
    assert camp["party"][-1]["xp"] == xp


def test_thousands_in_a_party_sheet(cli):
    sheet = write("party.csv", 'Name,Class,Level,HP,XP\nAna,fighter,3,14,"4,200"\n')
    assert "xp = 4200" in cli("import", sheet, "--ruleset", "odnd").out
    write(sheet, 'Name,Class,Level,HP,XP\nAna,fighter,3,14,"4,20"\n')
    assert "not a whole number" in cli("import", sheet, "--ruleset", "odnd", expect=1).err


@pytest.mark.parametrize(
    ("line", "is_good"),
    [
        ("2 Orcs: AC 6; HD 1; hp 100000, 4", True),
        ("2 Orcs: AC 6; HD 1; hp 100001, 4", False),
        ("2 Orcs: AC 6; HD 1; hp 299999, 4", False),
        ("Orc: AC 6; HD 1; hp 299999", False),
        (f'Name,HD,HP\n{"O" * 98},1,"3, 4"', True),
        (f'Name,HD,HP\n{"O" * 99},1,"3, 4"', False),
    ],
)
def test_an_import_writes_only_what_check_accepts(cli, line, is_good):
    cli("import", write("in.txt", line), "--ruleset", "odnd", "-o", "out.toml", expect=0 if is_good else 1)
    assert ("no such file" in cli("check", "out.toml", expect=0 if is_good else 1).err) != is_good


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("Orc", "orcs"),
        ("Wolf", "wolves"),
        ("Zombie", "zombies"),
        ("Harpy", "Harpies"),
        ("Lizard man", "lizardmen"),
    ],
)
def test_the_defeated_may_be_named_in_the_plural(camp, kind, typed):
    camp("fight", write_encounter("odnd", creature(kind, count=2)))
    camp.play("start", "set @foes status=fled")
    camp.do(f"settle defeated={typed}")
    assert ana(camp).sheet["xp"] > 0
