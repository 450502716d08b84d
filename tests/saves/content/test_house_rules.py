from pathlib import Path

import pytest

from affray.rules import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.saves.content.house_rules import read_house_rules
from tests.fights import RULESETS, WR, creature, hero, orc, warrior, write, write_encounter


@pytest.mark.parametrize("ruleset", RULESETS)
def test_an_export_reads_back_as_the_same_rules(cli, ruleset):
    text = cli("tables", ruleset, "--export").out
    assert read_house_rules(Path("house.toml"), text.encode()) == Rulebook(game_named(ruleset))
    assert "OK" in cli("check", write("house.toml", text)).out


def test_an_edited_export_rules_one_encounter_and_is_copied_into_its_session(cli):
    cli("tables", "ept", "--export", "house.toml")
    write("house.toml", Path("house.toml").read_text("utf-8").replace("1-3 = [11,", "1-3 = [5,"))
    path = write_encounter("ept", warrior(), creature())
    write(path, 'house_rules = "house.toml"\n' + path.read_text("utf-8"))
    assert "with house tables character_attack." in cli("check", path).out
    cli("do", path, "start")
    Path("house.toml").unlink()
    assert "5, needing 5" in cli("do", path, "attack ana thug hit=5").out


def test_default_house_rules_lie_under_an_encounters_own(cli, home, fight):
    cli("tables", "ept", "--export", "--default")
    default = home / "house-rules/ept.toml"
    assert "--force" in cli("tables", "ept", "--export", "--default", expect=1).err
    write(default, 'ruleset = "ept"\n[tables.character_attack]\n"1-3" = { ac9 = 5, ac8 = 6 }')
    assert "(character_attack) [house]" in cli("tables", "ept").out
    table = fight(
        "ept", warrior(), creature(), creature("Cur", ac=8), tables={"character_attack": {"1-3": {"AC9": 2}}}
    )
    assert "needing 2" in table.do("attack ana thug hit=1")
    assert "needing 6" in table.do("attack ana cur hit=1 force")


def test_a_house_table_loses_the_stand_in_mark(fight):
    tables = {"light_wounds": {"replace": True, "1-5": ["nothing", 0], "6": ["stunned", "2"]}}
    table = fight(WR, hero(), orc(), tables=tables)
    assert "†" not in table.do("damage ana 5", "round wound=6")
    assert table.effects("Ana") == {"stunned": 2}


@pytest.mark.parametrize(
    "tables, message",
    [
        (
            {"light_wounds": {"replace": True, "1-2": ["nothing", 0], "4-6": ["nothing", 0]}},
            "no row covers 3",
        ),
        ({"light_wounds": {"2-3": ["nothing", 0]}}, "overlap"),
        ({"light_wounds": {"replace": True, "1-5": ["nothing", 0]}}, "rows end at 5"),
        ({"light_wounds": {"4": {"result": "disarmd"}}}, "Did you mean disarmed?"),
        ({"light_wound": {}}, "Did you mean light_wounds?"),
        ({"helms": {"huge": 3}}, "no such row"),
        ({"range": {"long": [1, 2]}}, "expected 1 cells"),
    ],
)
def test_tables_are_validated(fight, tables, message):
    with pytest.raises(AffrayError) as refusal:
        fight(WR, hero(), tables=tables)
    assert message in str(refusal.value)


def test_named_gear_supplies_the_ratings(fight):
    tables = {
        "weapons": {"Spear": {"damage_rating": [4, 5, 7], "weapon_defense": 1, "missile_damage": [6, 4, 2]}},
        "shields": {"buckler": {"shield_defense": [2, 3]}},
        "armour": {"mail": 8},
    }
    guard = orc(armour="Mail", shield="buckler", shield_skill=1)
    table = fight(WR, hero(weapon="spear", weapon_skill=2), guard, tables=tables)
    assert "10 + 33 + 7 + 2 = 52 against 1 + 33 + 3 + 1 + 8 = 46" in table.do(
        "attack ana orc attack=10 defense=1"
    )
    assert "d20 (20) + 2 - 8 - 11 = 3" in table.do("shoot ana orc range=long aim=1 attack=20 force")
    table.refuse("set orc armour=male", "Did you mean mail?")


def test_a_new_petal_throne_weapon(fight):
    table = fight(
        "ept", warrior(weapon="war club"), creature(), tables={"weapons": {"war club": {"damage": "d8+1"}}}
    )
    assert "d8 (8) + 1 = 9" in table.do("attack ana thug hit=19 damage=8")
