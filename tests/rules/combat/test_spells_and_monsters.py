"""The built-in spells and monsters against their sources. The right values are model-labelled."""

import pytest

from tests.fights import creature, named, warrior


def member(name, profession, level=1, **fields):
    return {"name": name, "side": "party", "profession": profession, "level": level, "hp": 30} | fields


def ana(**fields):
    return member("Ana", "fighter", **fields)


def zed(*powers, level=1, **fields):
    return member("Zed", "magic user", level, powers=powers, **fields)


def cle(*powers, level=9, **fields):
    return member("Cle", "cleric", level, powers=powers, **fields)


def foe(kind, **fields):
    return {"from": kind, "name": "Foe", "hp": 30} | fields


def play(table, script):
    return table.do(*script.split(" | "))


def effects_of(table, name):
    return [effect.name for effect in table[name].effects]


@pytest.mark.parametrize(
    "fields, blow, status",
    [
        ({}, "attack ana foe", "dead"),
        ({"weapon": "dagger"}, "attack ana foe", "dead"),
        ({"weapon": "battle axe"}, "attack ana foe", "dead"),
        ({"weapon": "mace"}, "attack ana foe", "active"),
        ({"weapon": "unarmed"}, "attack ana foe", "active"),
        ({"profession": "cleric"}, "attack ana foe", "active"),
        ({"missile": "short bow"}, "shoot ana foe hit=19", "active"),
    ],
)
def test_a_blade_kills_a_magical_sleeper_and_anything_else_wakes_them(fight, fields, blow, status):
    table = fight("basic", zed("Sleep"), ana() | fields, foe("Ogre"))
    play(table, f"cast zed sleep foe | {blow} damage=2")
    assert (table["Foe"].status, effects_of(table, "Foe")) == (status, [])


@pytest.mark.parametrize("kind, status", [("Orc", "dead"), ("Ogre", "active"), ("Wolf", "active")])
def test_only_an_armed_monster_slays_a_sleeper_outright(fight, kind, status):
    table = fight("basic", zed("Sleep", side="foes"), ana(), foe(kind))
    play(table, "cast zed sleep ana | attack foe ana damage=2")
    assert table["Ana"].status == status


@pytest.mark.parametrize(
    "armour, verb, needed",
    [
        ({}, "attack", 15),
        ({}, "shoot", 17),
        ({"armour": "plate"}, "attack", 16),
        ({"armour": "plate"}, "shoot", 17),
        ({"ac": 0}, "shoot", 19),
    ],
)
def test_shield_gives_its_class_unless_their_own_is_better(fight, armour, verb, needed):
    table = fight("basic", zed("Shield", **armour), foe("Orc"))
    play(
        table,
        f"cast zed shield | {verb} foe zed hit={needed - 1} | {verb} foe zed force hit={needed} damage=2",
    )
    assert table["Zed"].hp == 28


@pytest.mark.parametrize("level, missiles", [(5, 1), (6, 3), (10, 3), (11, 5)])
def test_magic_missiles_come_with_the_level(fight, level, missiles):
    table = fight("basic", zed("Magic Missile", level=level), foe("Ogre"))
    table.do(f"cast zed magic foe damage={','.join('2' * missiles)}")
    assert table["Foe"].hp == 30 - 3 * missiles


@pytest.mark.parametrize(
    "ruleset, caster, spell, turns",
    [
        ("basic", zed(level=5), "Hold Person", 5),
        ("basic", cle(), "Hold Person", 9),
        ("basic", zed(level=11), "Hold Monster", 17),
        ("basic", zed(level=2), "Light", 8),
        ("basic", cle(), "Protection from Evil", 12),
        ("odnd", zed(level=5), "Hold Person", 11),
    ],
)
def test_a_spell_lasts_by_its_casters_class_and_level(fight, ruleset, caster, spell, turns):
    table = fight(ruleset, caster | {"powers": [spell]}, foe("Orc"), rounds_per_turn=10)
    table.do(f'cast {caster["name"]} "{spell}" foe save=1')
    assert list(table.effects("Foe").values()) == [10 * turns]


@pytest.mark.parametrize(
    "spell, victim, is_taken",
    [
        ("Hold Person", {"hd": "4+1", "tags": ["person"]}, True),
        ("Hold Person", {"hd": "4+2", "tags": ["person"]}, False),
        ("Charm Person", {"hd": 8, "tags": ["person"]}, False),
        ("Charm Person", {"hd": 8, "tags": ["person", "human"]}, True),
        ("Charm Person", {"profession": "fighter", "level": 6}, True),
        ("Feeblemind", {"profession": "elf", "level": 2}, True),
        ("Feeblemind", {"profession": "cleric", "level": 2}, False),
        ("Ghoul's Touch", {"from": "Ogre"}, True),
        ("Ghoul's Touch", {"from": "Hill Giant"}, False),
        ("Hold Monster", {"from": "Hill Giant"}, True),
        ("Hold Monster", {"from": "Bone Golem"}, False),
        ("Snake Charm", {"from": "Pit Viper"}, True),
        ("Snake Charm", {"from": "Wolf"}, False),
    ],
)
def test_limits_by_size_and_kind(fight, spell, victim, is_taken):
    table = fight("basic", zed(spell), {"name": "Foe", "hp": 30} | victim)
    table.do(f'cast zed "{spell}" foe save=1')
    assert bool(table["Foe"].effects) == is_taken


@pytest.mark.parametrize(
    "kind, line, damage",
    [
        ("Gargoyle", "oil foe hit=19 damage=5", 0),
        ("Wight", "oil foe hit=19 damage=5", 0),
        ("Wight", "holy foe hit=19 damage=5", 5),
        ("Fire Elemental", "oil foe hit=19 damage=5", 0),
        ("Mummy", "oil foe hit=19 damage=6", 3),
        ("Mummy", "fire foe damage=4,4,4,4,4 save=1", 10),
        ("Mummy", "fire foe damage=4,4,4,4,4 save=20", 5),
        ("Mummy", "magic foe damage=5", 3),
        ("Gargoyle", "magic foe damage=5", 6),
        ("Black Pudding", "magic foe damage=5", 0),
        ("Black Pudding", "fire foe damage=4,4,4,4,4 save=1", 20),
        ("Red Dragon", "fire foe damage=4,4,4,4,4 save=1", 10),
        ("White Dragon", "fire foe damage=4,4,4,4,4 save=1", 20),
        ("Red Dragon", "oil foe hit=20 damage=5", 0),
    ],
)
def test_what_harms_each_monster(fight, kind, line, damage):
    table = fight("basic", zed("Fire Ball", "Magic Missile", level=5, gear=["Oil", "Holy Water"]), foe(kind))
    table.do(f"use zed {line}")
    assert table["Foe"].hp == 30 - damage


@pytest.mark.parametrize(
    "spell, faces, save, damage",
    [
        ("Resist Fire", "4,4,4,4,4", 13, 15),
        ("Resist Fire", "4,4,4,4,4", 14, 7),
        ("Resist Fire", "1,1,1,1,2", 1, 5),
        ("Resist Cold", "4,4,4,4,4", 15, 20),
    ],
)
def test_resistance_betters_the_save_and_takes_1_from_each_die(fight, spell, faces, save, damage):
    table = fight("basic", cle(spell), ana(), zed("Fire Ball", level=5, side="foes"))
    play(table, f"cast cle resist ana | cast zed fire ana damage={faces} save={save}")
    assert table["Ana"].hp == 30 - damage


@pytest.mark.parametrize(
    "script, hp",
    [
        ("attack foe cle", 30),
        ("shoot foe cle", 28),
        ("shoot cle foe hit=2 | attack foe cle", 30),
        ("attack cle thug hit=2 | attack foe cle", 30),
        ("attack cle foe hit=2 | attack foe cle", 28),
    ],
)
def test_a_ward_holds_in_melee_until_its_bearer_strikes(fight, script, hp):
    table = fight("basic", cle("Protection from Evil"), foe("Gargoyle"), creature())
    play(table, f"cast cle prot | round | {script} hit=19 damage=2")
    assert table["Cle"].hp == hp
    assert [(effect.defense, effect.saves) for effect in table["Cle"].effects] == [(1, 1)]


def test_striking_adds_a_die_and_counts_as_magic(fight):
    table = fight("basic", cle("Striking"), ana(), foe("Gargoyle"))
    play(table, "cast cle striking ana | attack ana foe hit=19 damage=2 extra=5")
    assert table["Foe"].hp == 23


def test_each_attack_takes_one_mirror_image(fight):
    table = fight("basic", zed("Mirror Image"), foe("Orc", attacks=3))
    play(table, "cast zed mirror count=2 | attack foe zed hit=1 | attack foe zed hit=20")
    assert (table["Zed"].hp, effects_of(table, "Zed")) == (30, [])
    table.do("attack foe zed hit=20 damage=2")
    assert table["Zed"].hp == 28
    table.refuse("attack foe zed", "no attack left")


@pytest.mark.parametrize("ruleset, left", [("basic", ["protected"]), ("odnd", ["invisible", "protected"])])
def test_any_spell_ends_invisibility_only_in_the_basic_game(fight, ruleset, left):
    table = fight(ruleset, zed("Invisibility", "Protection from Evil", level=3), creature())
    play(table, "cast zed invis zed | round | cast zed prot zed")
    assert effects_of(table, "Zed") == left


def test_the_silenced_neither_cast_nor_read(fight):
    table = fight("basic", cle("Silence"), zed("Sleep", gear=["Scroll of Web", "Wand of Cold"], side="foes"))
    table.do("cast cle silence zed")
    table.refuse("cast zed sleep cle", "is silenced")
    table.refuse("use zed scroll cle", "is silenced")
    assert "Wand of Cold" in table.do("use zed wand cle")


@pytest.mark.parametrize(
    "profession, thing, may",
    [
        ("fighter", "Wand of Cold", False),
        ("cleric", "Wand of Cold", False),
        ("elf", "Wand of Cold", True),
        ("fighter", "Scroll of Sleep", False),
        ("cleric", "Scroll of Sleep", False),
        ("cleric", "Scroll of Light", True),
        ("elf", "Scroll of Sleep", True),
        ("fighter", "Scroll of Protection from Undead", True),
    ],
)
def test_who_may_use_wands_and_scrolls(fight, profession, thing, may):
    table = fight("basic", member("Ana", profession, gear=[thing]), creature())
    line = f'use ana "{thing}" thug'
    if not may:
        table.refuse(line, f"is of a class ({profession})")
    assert thing in table.do(line if may else f"{line} force")


@pytest.mark.parametrize(
    "power, roll, is_saved",
    [
        ("Flesh to Stone", 11, True),
        ("Flesh to Stone", 10, False),
        ("Paralysis", 13, False),
    ],
)
def test_wisdom_counts_against_magic_whatever_the_save(fight, power, roll, is_saved):
    table = fight("basic", ana(wisdom=18), zed(power, side="foes"))
    table.do(f'cast zed "{power}" ana save={roll}')
    assert (not table["Ana"].effects) == is_saved


@pytest.mark.parametrize("first, effects", [(20, []), (1, ["charmed"])])
def test_one_save_against_the_harpies_lasts_the_fight(fight, first, effects):
    table = fight("basic", ana(), {"from": "Harpy", "count": 2})
    play(table, f"use harpy1 charm ana save={first} | use harpy2 charm ana save=1")
    assert set(effects_of(table, "Ana")) == set(effects)


@pytest.mark.parametrize("shield, roll, hp", [(True, 10, 14), (True, 9, 20), (False, 10, 14), (False, 9, 20)])
def test_a_backstab_ignores_the_shield(fight, shield, roll, hp):
    guard = member("Guard", "fighter", side="foes", hp=20, armour="chain", shield=shield)
    table = fight("basic", member("Wick", "thief"), guard)
    table.do(f"attack wick guard backstab hit={roll} damage=3")
    assert table["Guard"].hp == hp


@pytest.mark.parametrize(
    "script, status",
    [
        ("attack foe ana hit=19 damage=1 save=1", "active"),
        ("attack foe ana hit=19 damage=1 save=1" + " | round" * 9, "active"),
        ("attack foe ana hit=19 damage=1 save=1" + " | round" * 11, "dead"),
        ("effect ana poisoned rounds=1 then=dead type=poison | round", "active"),
        ("damage ana 30", "dead"),
    ],
)
def test_neutralize_poison_revives_only_those_just_dead_of_it(fight, script, status):
    table = fight("basic", cle("Neutralize Poison"), ana(), foe("Pit Viper"))
    play(table, script)
    assert table["Ana"].status == "dead"
    table.do("cast cle neut ana")
    assert (table["Ana"].status, effects_of(table, "Ana")) == (status, [])


@pytest.mark.parametrize(
    "patient, harm, hp",
    [
        (foe("Zombie"), "", 25),
        (foe("Orc"), "", 29),
        (foe("Orc"), 'use cle "Mummy Rot" foe force | round | ', 25),
    ],
)
def test_a_cure_heals_neither_the_undead_nor_the_rotting(fight, patient, harm, hp):
    table = fight("basic", cle("Cure Light Wounds"), patient)
    play(table, f"damage foe 5 | {harm}cast cle cure foe heal=3")
    assert table["Foe"].hp == hp


@pytest.mark.parametrize(
    "ruleset, spell, days", [("basic", "Raise Dead", 14), ("odnd", "Raise Dead", 14), ("ept", "Revivify", 7)]
)
def test_the_raised_cannot_fight_until_they_have_rested(fight, ruleset, spell, days):
    priest = warrior("Cle", profession="priest" if ruleset == "ept" else "cleric", level=9, powers=[spell])
    table = fight(ruleset, priest, warrior(), creature(), rounds_per_turn=1)
    play(table, f'damage ana 20 | cast cle "{spell}" ana' + " constitution=1" * (ruleset == "ept"))
    assert table.effects("Ana") == {"recovering": days * 144}
    table.refuse("attack ana thug", "is recovering")


@pytest.mark.parametrize(
    "constitution, toll, status, left", [(50, 90, "active", 45), (50, 91, "active", 50), (5, 90, "dead", 5)]
)
def test_a_revival_costs_constitution(fight, constitution, toll, status, left):
    priest = warrior("Cle", profession="priest", level=9, powers=["Revivify"])
    table = fight("ept", priest, warrior(constitution=constitution), creature())
    play(table, f"damage ana 20 | cast cle reviv ana constitution=1 toll={toll}")
    assert (table["Ana"].status, table["Ana"].sheet["constitution"]) == (status, left)


@pytest.mark.parametrize(
    "dexterity, roll, victim",
    [(20, 20, "Bor"), (20, 21, "Thug"), (40, 10, "Bor"), (21, 11, "Thug"), (41, 1, "Thug")],
)
def test_the_clumsy_may_strike_the_wrong_victim(fight, dexterity, roll, victim):
    table = fight("ept", warrior(dexterity=dexterity), warrior("Bor"), creature())
    table.do(f"attack ana thug stray={roll} hit=19 damage=4")
    assert [name for name in table.order if table[name].hp < 20] == [victim]


def test_a_stray_never_finds_the_hidden_and_a_spell_strays_too(fight):
    caster = warrior(profession="magic user", level=9, dexterity=10, powers=["The Grey Hand"])
    table = fight("ept", caster, creature(), creature("Lurker", hidden=True))
    assert "strays wide" in table.do("cast ana grey thug stray=1 hit=20")
    assert [named(table.state, name).status for name in table.order] == ["active"] * 3


@pytest.mark.parametrize("weapon, damage", [("club", 3), ("two-handed broadsword", 6)])
def test_petal_throne_knows_these_weapons(fight, weapon, damage):
    table = fight("ept", warrior(weapon=weapon, strength=90 if damage > 3 else 50), creature())
    table.do("attack ana thug hit=15 damage=3")
    assert table["Thug"].hp == 20 - damage


def test_the_amulet_drives_off_the_undead(fight):
    wearer = warrior(profession="magic user", gear=["Amulet of Power Over the Undead"])
    table = fight("ept", wearer, foe("Mrúr"))
    table.do("use ana amulet foe chance=81")
    assert table["Foe"].status == "active"
    play(table, "round | use ana amulet foe chance=80")
    assert table["Foe"].status == "fled"


@pytest.mark.parametrize("ruleset", ["basic", "odnd"])
def test_a_troll_waits_three_rounds_to_mend(fight, ruleset):
    table = fight(ruleset, ana(), foe("Troll"))
    play(table, "damage foe 10 | round | round")
    assert table["Foe"].hp == 20
    play(table, "round | round")
    assert table["Foe"].hp == 26


@pytest.mark.parametrize("wounds, bites", [(7, 5), (8, 4), (39, 1)])
def test_a_hydra_loses_a_head_for_each_8_points(fight, wounds, bites):
    table = fight("basic", ana(), {"from": "Five-Headed Hydra", "name": "Foe"})
    table.do(f"damage foe {wounds}", *["attack foe ana hit=1"] * bites)
    table.refuse("attack foe ana", "no attack left")


@pytest.mark.parametrize("sleepers, is_due", [("orc1", False), ("orc1,orc2", True), ("orc*", False)])
def test_half_a_band_asleep_brings_a_morale_check(fight, sleepers, is_due):
    table = fight("basic", zed("Sleep"), {"from": "Orc", "count": 4})
    assert ("morale check is due" in table.do(f"cast zed sleep {sleepers} targets=8,8")) == is_due


@pytest.mark.parametrize(
    "ruleset, kind, rolls, surprised",
    [
        ("basic", "Bugbear", "party=3 foes=3", ["Ana"]),
        ("basic", "Bugbear", "party=4 foes=3", []),
        ("basic", "Bugbear", "party=3 foes=2", []),
        ("basic", "Pixie", "party=6 foes=1", ["Ana"]),
        ("ept", "Ngrútha", "party=3 foes=4", ["Ana"]),
        ("ept", "Ngrútha", "party=3 foes=5", []),
    ],
)
def test_the_stealthy_surprise_more_often(fight, ruleset, kind, rolls, surprised):
    table = fight(ruleset, warrior(), foe(kind), start=False)
    table.do(f"surprise {rolls}")
    assert [name for name in ("Ana", "Foe") if table[name].tally.get("surprised")] == surprised


@pytest.mark.parametrize(
    "before, change, points",
    [
        ({"constitution": 10}, "con=16", (26, 36)),
        ({"constitution": 13}, "con=8", (14, 24)),
        ({"constitution": 9}, "con=12", (20, 30)),
        ({"constitution": 10}, "con=16 max_hp=31", (20, 31)),
        ({}, "con=16", (20, 30)),
    ],
)
def test_hit_points_follow_a_new_constitution(fight, before, change, points):
    table = fight("basic", ana(level=3, **before), creature())
    play(table, f"damage ana 10 | set ana {change}")
    assert (table["Ana"].hp, table["Ana"].max_hp) == points
