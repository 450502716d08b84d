"""Only what is in hand or worn counts, by each game's rule for magic arms."""

import pytest

FIGHTER = "Ana: fighter 1; hp 30"
WARRIOR = "Ana: warrior 1; hp 30"
SOME_FOE = {"odnd": "Wolf", "basic": "Wolf", "ept": "Mrúr"}


def fight_with(expedition, ruleset, line, foe, script=""):
    trip = expedition(line, ruleset=ruleset)
    trip.do(script, f"meeting {SOME_FOE[ruleset]} | fight", f"add {foe}")
    return trip


@pytest.mark.parametrize(
    ("line", "script", "equipped"),
    [
        (FIGHTER, "give ana sword", ["sword"]),
        (f"{FIGHTER}; sword", "give ana Sword +1", ["Sword +1"]),
        (f"{FIGHTER}; sword", "give ana Sword -1", ["sword"]),
        (f"{FIGHTER}; sword", "give ana Dagger +3", ["sword"]),
        (f"{FIGHTER}; sword", "give ana Dagger +3 | equip ana dagger", ["Dagger +3"]),
        (f"{FIGHTER}; sword", "give ana Dagger +3 | equip ana dagger | equip ana sword", ["sword"]),
        (f"{FIGHTER}; sword", "give ana Dagger +3 | lose ana sword", ["Dagger +3"]),
        (f"{FIGHTER}; sword", "give ana Dagger +3 | equip ana dagger | set ana weapon=mace", ["mace"]),
        (f"{FIGHTER}; sword", "give ana long bow", ["sword", "long bow"]),
        (f"{FIGHTER}; chain", "give ana plate mail", ["plate mail"]),
        (f"{FIGHTER}; chain", "give ana Leather +2", ["Leather +2"]),
        (f"{FIGHTER}; chain", "give ana Leather +1", ["chain"]),
        (f"{FIGHTER}; chain", "equip ana chain off", []),
        (FIGHTER, "give ana gold chain, sword belt, silver plate, leather boots", []),
        (f"{FIGHTER}; shield", "give ana two-handed sword", ["shield"]),
        (f"{FIGHTER}; shield", "give ana two-handed sword | equip ana two", ["two-handed sword"]),
        (
            f"{FIGHTER}; mace; shield",
            "give ana pole arm | equip ana pole | equip ana mace",
            ["mace", "shield"],
        ),
        (f"{FIGHTER}; two-handed sword; shield", "", ["two-handed sword"]),
        (FIGHTER, "give ana red ring | give ana blue ring | give ana green ring", ["red ring", "blue ring"]),
        ("Ana: cleric 1; hp 5", "give ana Sword +1", []),
        ("Ana: cleric 1; hp 5", "give ana Sword +1 | equip ana sword force", ["Sword +1"]),
        ("Ana: cleric 1; hp 5", "give ana Mace +1", ["Mace +1"]),
        ("Ana: thief 1; hp 5", "give ana chain mail, shield, leather armour", ["leather armour"]),
        ("Ana: magic user 1; hp 5", "give ana leather armour, dagger", ["dagger"]),
    ],
)
def test_what_is_in_use(expedition, line, script, equipped):
    trip = expedition(line, ruleset="basic")
    trip.do(script)
    assert trip["Ana"].equipped == equipped


@pytest.mark.parametrize(
    ("ruleset", "named", "foes", "others"),
    [
        ("odnd", "lycanthropes", ["Werewolf", "Werebear", "Werefox hd=2"], ["Wolf"]),
        ("basic", "Lycanthropes", ["Wererat", "Werewolf"], ["Giant Rat"]),
        ("odnd", "magic users and the enchanted", ["Conjurer", "Djinn"], ["Orc", "Odo: cleric 4; hp 9"]),
        ("basic", "magic-users", ["Medium", "Odo: magic user 1; hp 9"], ["Acolyte"]),
        ("odnd", "spell users", ["Wizard", "Odo: cleric 2; hp 9"], ["Odo: cleric 1; hp 9", "Medusa"]),
        ("basic", "Spell Users", ["Medium", "Elf", "Odo: elf 1; hp 9", "Hag hd=3 powers=Sleep"], ["Harpy"]),
        ("basic", "spellcasters", ["Odo: cleric 2; hp 9"], ["Odo: thief 2; hp 9"]),
        ("odnd", "regenerating creatures", ["Troll", "Vampire"], ["Ogre"]),
        ("basic", "regenerating monsters", ["Troll", "Thoul"], ["Ghoul"]),
        ("odnd", "enchanted creatures", ["Invisible Stalker", "Fire Elemental"], ["Unicorn"]),
        ("basic", "enchanted creatures", ["Gargoyle", "Shadow"], ["Ogre"]),
        ("odnd", "undead", ["Skeleton", "Vampire"], ["Orc"]),
        ("basic", "the undead", ["Zombie", "Wraith"], ["Shadow"]),
        ("odnd", "dragons", ["White Dragon", "Golden Dragon"], ["Wyvern"]),
        ("basic", "Dragons", ["Red Dragon"], ["Draco Lizard"]),
        ("odnd", "trolls", ["Troll", '"Troll Chief" hd=8'], ["Ogre"]),
        ("basic", "giants", ["Hill Giant"], ["Giant Rat"]),
    ],
)
def test_a_weapon_gains_against_the_foes_that_it_names(expedition, ruleset, named, foes, others):
    trip = expedition(f"{FIGHTER}; gear Sword +1, +3 against {named}", ruleset=ruleset)
    trip.do("meeting Wolf | fight | damage wolf 99")
    for foe in (*foes, *others):
        before = set(trip.names)
        trip.do(f"add {foe} side=foes" if ":" not in foe else f"add {foe}; side foes")
        (name,) = set(trip.names) - before
        told = trip.do(f'attack ana "{name}" hit=2 force')
        assert ("2 + 1 + 2 = 5" in told) == (foe in foes), told
        trip.do("undo | undo")


def test_a_mule_wears_nothing_that_it_carries(expedition):
    trip = expedition(ruleset="odnd")
    trip.do("add Mule", "give mule Plate +1, Sword +1")
    assert trip["Mule"].equipped == []


@pytest.mark.parametrize(
    ("ruleset", "line", "thing", "reason"),
    [
        ("basic", "Ana: cleric 1; hp 5", "sword", "is a cleric, and may use only"),
        ("odnd", "Ana: magic user 1; hp 5", "plate mail", "may use no armour"),
        ("ept", "Ana: priest 1; hp 5", "spear", "is a priest"),
        ("ept", "Ana: warrior 1; hp 5; Str 80", "mace", "is too weak"),
        ("basic", FIGHTER, "rope", "so it is only carried"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_reason(expedition, ruleset, line, thing, reason):
    trip = expedition(line, ruleset=ruleset)
    trip.do(f"give ana {thing}")
    trip.refuse(f"equip ana {thing}", reason)


@pytest.mark.parametrize(
    ("ruleset", "line", "foe", "needs", "damage"),
    [
        ("basic", f"{FIGHTER}; gear Sword +1", "Foe hd=1 hp=20", 9, 4),
        ("odnd", f"{FIGHTER}; gear Sword +1", "Foe hd=1 hp=20", 9, 3),
        ("odnd", f"{FIGHTER}; gear Mace +2", "Foe hd=1 hp=20", 8, 5),
        ("ept", f"{WARRIOR}; gear Sword +1", "Foe hd=1 hp=20", 10, 3),
        ("ept", f"{WARRIOR}; gear Sword +2/+1", "Foe hd=1 hp=20", 9, 4),
        ("basic", f"{FIGHTER}; two-handed sword; gear Dagger +1", "Foe hd=1 hp=20", 10, 3),
        (
            "basic",
            f"{FIGHTER}; two-handed sword; gear Dagger +1",
            "Foe hd=1 hp=20 harmed_only_by=magic",
            10,
            0,
        ),
        ("basic", f"{FIGHTER}; gear Sword +1, +3 vs undead", "Foe hd=1 hp=20", 9, 4),
        ("basic", f"{FIGHTER}; gear Sword +1, +3 vs undead", "Foe hd=1 hp=20 tags=undead", 7, 6),
        ("basic", f"{FIGHTER}; gear Sword +1/+3 vs undead", "Foe hd=1 hp=20", 9, 4),
        ("odnd", f"{FIGHTER}; gear Sword +1, +3 vs trolls and foes", "Foe hd=1 hp=20", 7, 6),
        ("ept", f"{WARRIOR}; gear Sword +1, +2 vs undead", "Foe hd=1 hp=20 tags=undead", 9, 5),
        ("basic", f"{FIGHTER}; weapon silver dagger", "Foe hd=1 hp=20 harmed_only_by=silver", 10, 3),
        ("basic", f"{FIGHTER}; gear silver dagger", "Foe hd=1 hp=20 harmed_only_by=silver", 10, 3),
        ("basic", f"{FIGHTER}; sword; gear silver dagger", "Foe hd=1 hp=20 harmed_only_by=silver", 10, 0),
        ("odnd", FIGHTER, 'Foe hd=1 hp=20 gear="Plate +1, Shield +1"', 18, 3),
        ("odnd", FIGHTER, 'Foe hd=1 hp=20 gear="Plate +1, Shield +2"', 19, 3),
        ("basic", FIGHTER, 'Foe hd=1 hp=20 gear="Plate +1, Shield +1"', 19, 3),
        ("basic", FIGHTER, 'Foe hd=1 hp=20 ac=7 gear="plate mail"', 12, 3),
    ],
)
def test_a_blow(expedition, ruleset, line, foe, needs, damage):
    trip = fight_with(expedition, ruleset, line, foe)
    assert "misses" in trip.do(f"attack ana foe hit={needs - 1}")
    assert "hits" in trip.do("undo", f"attack ana foe hit={needs} damage=3")
    assert trip["Foe"].hp == 20 - damage


@pytest.mark.parametrize(
    ("line", "script", "needs"),
    [
        (FIGHTER, "", 10),
        (FIGHTER, "give ana Ring of Protection +1", 11),
        (FIGHTER, "give ana Ring of Protection", 11),
        (FIGHTER, "give ana Ring of Protection | equip ana ring off", 10),
        (FIGHTER, "give ana Ring of Warmth", 10),
        (FIGHTER, "give ana plate mail", 16),
        (f"{FIGHTER}; AC 9", "give ana shield", 11),
        (f"{FIGHTER}; AC 4", "give ana plate mail", 16),
        (f"{FIGHTER}; AC 4", "give ana leather armour", 15),
        (f"{FIGHTER}; AC 4", "give ana Shield +1", 16),
        (f"{FIGHTER}; chain", "give ana Armour +1", 15),
        (f"{FIGHTER}; plate; shield", "lose ana shield", 16),
        (f"{FIGHTER}; plate; shield; two-handed sword", "", 16),
    ],
)
def test_what_an_orc_needs(expedition, line, script, needs):
    trip = fight_with(expedition, "basic", line, "Orc", script)
    assert "misses" in trip.do(f"attack orc ana hit={needs - 1}")
    assert "hits" in trip.do("undo", f"attack orc ana hit={needs}")


def test_a_ring_of_protection_helps_a_save(expedition):
    trip = expedition(FIGHTER, ruleset="basic")
    assert "fails" in trip.do("save ana death roll=11")
    assert "fails" not in trip.do("give ana Ring of Protection", "save ana death roll=11")


@pytest.mark.parametrize(
    ("thing", "left"),
    [
        ("Sword +1, cursed", "what “cursed” does"),
        ("Dancing Sword +2", "what “Dancing” does"),
        ("Sword +1, +3 vs chaotics and undead", "which foes are “chaotics”"),
        ("Sword +1, +2 against magic users and the enchanted", ""),
        ("Sword +1, +3 against regenerating creatures", ""),
        ("Bag of Winds", "what Bag of Winds does"),
        ("Ring of Warmth", "what Ring of Warmth does"),
        ("Flaming Two-handed Sword +1, +3 vs undead", ""),
        ("Ring of Protection +1", ""),
        ("Chain Mail +1", ""),
        ("Potion of Healing", ""),
        ("rope", ""),
    ],
)
def test_the_log_names_what_is_left_to_the_gm(expedition, thing, left):
    told = expedition(FIGHTER, ruleset="basic").do(f"give ana {thing}")
    assert f"For you to rule: {left}" in told if left else "to rule" not in told


def test_the_arms_on_a_sheet_change_hands_like_any_thing(expedition):
    trip = expedition(f"{FIGHTER}; sword; chain", "Bor: fighter 1; hp 5", ruleset="basic")
    trip.do("give bor sword, chain from=ana")
    assert trip.each("equipped") == [[], ["sword", "chain"]]
    trip.do("undo")
    assert trip.each("equipped") == [["sword", "chain"], []]


def test_wizards_realm_rates_a_new_weapon_by_the_house_table(expedition):
    tables = {"weapons": {"axe": {"damage_rating": 9}}}
    trip = expedition(
        "Ana: degree 1; SP 20; weapon club; damage rating 2", ruleset="wizards-realm", tables=tables
    )
    assert "to rule" not in trip.do("give ana axe, sword", "equip ana axe")
    assert "no house table rates sword" in trip.do("equip ana sword")


def test_one_magic_arrow_is_of_a_kind_with_several(expedition):
    trip = expedition(FIGHTER, "Bor: fighter 1; hp 5", ruleset="basic")
    trip.do("give ana 3 arrows +1", "equip ana arrows off")
    assert "Ana takes up" not in trip.do("give bor 2 arrows +1 from=ana")
    trip.do("give bor arrows +1 from=ana")
    assert trip.each("gear") == [{}, {"Arrows +1": 3}]


def test_a_characters_line_takes_listed_equipment_with_no_word_gear(expedition):
    trip = expedition(f"{FIGHTER}; sword; chain; 6 torches, Dagger +1; gear a map", ruleset="odnd")
    assert trip["Ana"].gear == {"sword": 1, "Torch": 6, "Dagger +1": 1, "map": 1}
    trip.refuse("add Bor: fighter 1; hp 5; swrod", "is not understood")


def test_a_light_is_not_given_from_nowhere_nor_called_empty_while_it_burns(expedition):
    trip = expedition(f"{FIGHTER}; gear lantern", "Bor: fighter 1; hp 5", ruleset="basic")
    trip.refuse("give ana lit torch", "give an unlit one and use it")
    assert "Ana hands Lantern to Bor." in trip.do("use ana lantern", "give bor lantern from=ana")


def test_an_unknown_profession_is_not_taken_for_a_misspelt_field(expedition):
    expedition(ruleset="wizards-realm").refuse("add Tom: warrior; Str 15; Con 14", "after the word class")
