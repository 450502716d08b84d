"""Gear, in a fight and between fights."""

import json
from pathlib import Path

from affray.rules.dice.sources import SeededDice
from tests.fights import WR, creature, hero, warrior, write, write_encounter


def party(camp, ruleset="odnd", **fields):
    member = hero if ruleset == WR else warrior
    return camp.begin(ruleset, member(**fields), member("Bor"))


def test_a_wand_keeps_its_charges_in_other_hands(camp):
    party(camp, gear=["Wand of Fear (12 charges)"]).do(
        "use ana wand bor save=20", "give bor wand from=ana", "rest 3"
    )
    assert (camp["Ana"]["gear"], camp["Bor"]["charges"]) == ({}, {"Wand of Fear": 11})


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


def test_a_rolled_hoards_things_wait_under_plain_names_and_an_identified_one_stays_so(camp, monkeypatch):
    monkeypatch.setattr(SeededDice, "_face", lambda *_: 1)
    camp.begin("basic", warrior())
    camp("adventure", write("key.md", "## 1. Vault\nIt holds a sword +1."))
    camp.do("go 1", "loot", "identify sword")
    told = camp.do("loot type N").out
    assert "To be shared out: Potion of Diminution ×2 (known as a potion), Sword +1." in told


def test_a_hidden_foe_makes_no_difference_to_the_players_chronicle(camp):
    chronicles = []
    for foes in ([creature()], [creature(), creature("Ogre", hidden=True)]):
        camp.file = Path(f"{len(foes)}/camp.toml")
        camp.begin("odnd", warrior())("fight", write_encounter("odnd", *foes, file=f"{len(foes)}/lair.toml"))
        camp.play("start", "damage thug 99", "round")
        camp("settle")
        chronicles.append(camp("log", "--players").out)
    assert chronicles[0] == chronicles[1]
