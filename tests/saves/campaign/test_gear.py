"""Gear, in a fight and between fights."""

import json
from pathlib import Path

import pytest

from affray.rules.dice.sources import SeededDice
from tests.fights import RULESETS, WR, creature, hero, orc, warrior, write, write_encounter


def party(camp, ruleset="odnd", **fields):
    member = hero if ruleset == WR else warrior
    return camp.begin(ruleset, member(**fields), member("Bor"))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_torch_burns_for_six_turns_and_is_gone(camp, ruleset):
    party(camp, ruleset, gear=["6 torches", "rope"]).do("use ana torch", "wait")
    assert camp["Ana"]["gear"] == {"Torch": 5, "rope": 1}
    assert camp["Ana"]["minutes_left"] == {"torch": 50}
    camp.do("wait 5")
    assert camp["Ana"]["effects"] == []


def test_a_lantern_keeps_its_oil_while_it_is_out(camp):
    party(camp, gear=["Lantern", "2 Oil"]).do("use ana lantern", "wait 4", "use ana lantern", "wait 9")
    assert camp["Ana"]["effects"] == []
    camp.do("use ana lantern", "give bor lantern from=ana")
    assert (camp["Bor"]["minutes_left"], camp["Ana"]["gear"]) == ({"lantern": 200}, {"Oil": 1})


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_potion_is_drunk_once(camp, ruleset):
    party(camp, ruleset, gear=["Potion of Healing"], hp=5, max_hp=20).do("use ana potion heal=4")
    assert camp["Ana"]["hp"] >= 9 and camp["Ana"]["gear"] == {}
    assert "Potion of Healing" in camp.do("use ana Potion of Healing", expect=1).err


def test_a_wand_keeps_its_charges_in_other_hands(camp):
    party(camp, gear=["Wand of Fear (12 charges)"]).do(
        "use ana wand bor save=20", "give bor wand from=ana", "rest 3"
    )
    assert (camp["Ana"]["gear"], camp["Bor"]["charges"]) == ({}, {"Wand of Fear": 11})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("give bor 7 Torch from=ana", "only Torch ×6"),
        ("give bor rope from=ana", "has no"),
        ("lose ana 0 Torch", "1 to"),
        ("give ana -3 Torch", "1 to"),
        ("give ana 12", "names no thing"),
    ],
)
def test_a_wrong_number_of_things_is_refused(camp, line, cause):
    party(camp, gear=["6 Torch"])
    assert cause in camp.do(line, expect=1).err and camp["Ana"]["gear"] == {"Torch": 6}


def hp_after(cli, ruleset, attacker, target, line):
    path = write_encounter(ruleset, attacker, target, file=f"{len(list(Path().glob('*.toml')))}.toml")
    cli("do", path, line)
    return json.loads(cli("show", path, "--json").out)["combatants"][1]["hp"]


@pytest.mark.parametrize(("ruleset", "needed"), [("odnd", 10), ("ept", 11)])
def test_a_magic_sword_adds_its_plus_and_counts_as_magic(cli, ruleset, needed):
    wight, blow = creature(harmed_only_by=["magic"]), "attack ana thug hit={} damage=3"
    assert hp_after(cli, ruleset, warrior(), wight, blow.format(19)) == 20
    assert hp_after(cli, ruleset, warrior(gear=["+1 sword"]), wight, blow.format(needed - 1)) == 16
    assert hp_after(cli, ruleset, warrior(gear=["Sword +1"]), wight, blow.format(needed - 2)) == 20
    assert hp_after(cli, ruleset, warrior(gear=["Sword +1"]), wight, "shoot ana thug hit=19 damage=3") == 20


@pytest.mark.parametrize("ruleset", ["odnd", "ept", "basic"])
def test_magic_armour_and_a_shield_make_their_holder_harder_to_hit(cli, ruleset):
    attacker = warrior(hit_bonus=1 if ruleset == "ept" else 0)  # its table asks 1 more
    armoured = creature(ac=2, gear=["Plate +1", "Shield +1"])
    assert hp_after(cli, ruleset, attacker, armoured, "attack ana thug hit=18 damage=3") == 20
    assert hp_after(cli, ruleset, attacker, armoured, "attack ana thug hit=19 damage=3") == 17


def test_magic_arms_add_to_the_ratings_in_wizards_realm(cli):
    blow = "attack ana orc attack=15 defense=10"
    assert hp_after(cli, WR, hero(), orc(), blow) == 15
    assert hp_after(cli, WR, hero(gear=["Sword +2"]), orc(gear=["Shield +1"]), blow) == 14


def test_a_scroll_holds_any_spell_and_the_gm_defines_gear(cli):
    text = """
ruleset = "odnd"
power = [{ name = "Zap", damage = "3" }]
combatant = [
  { name = "Ana", side = "party", class = "fighter", level = 1, hp = 9, gear = ["Scroll of Zap", "2 Bomb"] },
  { name = "Orc", hd = 1, hp = 20 },
]
[[gear]]
name = "Bomb"
damage = "5"
"""
    cli("do", write("own.toml", text), "use ana scroll orc", "use ana bomb orc force")
    ana, target = json.loads(cli("show", "own.toml", "--json").out)["combatants"]
    assert (ana["gear"], target["hp"]) == ({"Bomb": 1}, 12)


def test_what_the_fallen_carried_is_found_and_what_was_drunk_is_gone(camp):
    party(camp, gear=["2 Potion of Healing"])
    camp("fight", write_encounter("odnd", creature(gear=["Wand of Fear (3 charges)", "key"])))
    camp.play("use ana potion", "damage thug 20")
    assert "Wand of Fear (3 charges) (known as a wand), key" in camp("settle").out
    camp.do("give bor Wand of Fear")
    assert (camp["Ana"]["gear"], camp["Bor"]["charges"]) == ({"Potion of Healing": 1}, {"Wand of Fear": 3})
    assert camp["found"] == ["key"]


@pytest.mark.parametrize(
    ("typed", "worth"),
    [
        ("22gp 60sp", 28),
        ("1,200 GP, 100 cp", 1202),
        ("3 gems at 50", 150),
        ("a ruby worth 500 gp and 20 silver pieces", 502),
        ("400", 400),
        ("one ruby at 50, a pair of earrings worth 70", 120),
    ],
)
def test_treasure_as_gms_write_it(camp, typed, worth):
    party(camp).do(f"loot {typed}")
    assert (camp["treasure"], camp["Ana"]["xp"]) == (worth, worth // 2)


@pytest.mark.parametrize(
    "typed", ["-20", "22 60", "1.5", "3 gems", "20 zorkmids", "12gp or so", "3 gems worth 50"]
)
def test_what_is_not_treasure_is_refused(camp, typed):
    party(camp).do(f"loot {typed}", expect=1)
    assert camp["treasure"] == 0


@pytest.mark.parametrize(
    ("typed", "gear"),
    [
        ("10 foot pole", {"10 foot pole": 1}),
        ("50 ft. rope", {"50 ft. rope": 1}),
        ("2 50 feet of rope", {"50 feet of rope": 2}),
        ("100 gp gem", {"100 gp gem": 1}),
        ("2 handed sword", {"2 handed sword": 1}),
        ("3 footstools", {"footstools": 3}),
        ("foot of a hare x2", {"foot of a hare": 2}),
        ("30 gp", {"gp": 30}),
    ],
)
def test_a_measure_is_not_a_number_of_things(camp, typed, gear):
    party(camp).do(f"give ana {typed}")
    assert camp["Ana"]["gear"] == gear


@pytest.mark.parametrize(
    "typed",
    ["two gems at 50", "a dozen gems at 50", "20gp, twenty-five pearls worth 10", "gems worth 50 each"],
)
def test_valuables_with_no_number_in_figures_are_not_counted_as_one(camp, typed):
    assert "in figures" in party(camp).do(f"loot {typed}", expect=1).err


def test_a_rolled_hoards_things_wait_under_plain_names_and_an_identified_one_stays_so(camp, monkeypatch):
    monkeypatch.setattr(SeededDice, "_face", lambda *_: 1)
    camp.begin("basic", warrior())
    camp("adventure", write("key.md", "## 1. Vault\nIt holds a sword +1."))
    camp.do("go 1", "loot", "identify sword")
    told = camp.do("loot type N").out
    assert "To be shared out: Sword +1, potions ×2 (known as a potion)." in told


def test_a_hidden_foe_makes_no_difference_to_the_players_chronicle(camp):
    chronicles = []
    for foes in ([creature()], [creature(), creature("Ogre", hidden=True)]):
        camp.file = Path(f"{len(foes)}/camp.toml")
        camp.begin("odnd", warrior())("fight", write_encounter("odnd", *foes, file=f"{len(foes)}/lair.toml"))
        camp.play("start", "damage thug 99", "round")
        camp("settle")
        chronicles.append(camp("log", "--players").out)
    assert chronicles[0] == chronicles[1]
