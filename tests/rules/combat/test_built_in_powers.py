"""How the built-in powers bear on one another. The right values are model-labelled."""

from collections import Counter
from fractions import Fraction

import pytest

from affray.rules import parse_command
from affray.rules.forecast.odds import odds_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.syntax.builder import line_of
from tests.fights import creature, warrior

SURE = "force works=1 chance=1 hit=20 save=1 constitution=1"


def built_in(ruleset):
    rules = Rulebook(game_named(ruleset))
    return [rules.power(name) for name in rules.power_names()]


def caster(name="Zed", **fields):
    return warrior(name, **{"profession": "magic user", "level": 9} | fields)


def cast(user, power, target):
    return f"{line_of('cast', user, power, target)} {SURE}"


@pytest.mark.parametrize("ruleset", ["ept", "odnd", "basic"])
def test_whatever_one_power_ends_another_can_place(ruleset):
    powers = built_in(ruleset)
    placed = [effect for power in powers for effect in (power.effect, power.foe_effect) if effect]
    assert [
        (power.name, name)
        for power in powers
        for name in (*power.ends, *power.cancels)
        if not any(effect.is_ended_by([name]) for effect in placed)
    ] == []


def test_dispel_magic_ends_nothing_that_an_eye_does():
    powers = built_in("ept")
    (dispel,) = (power for power in powers if power.name == "Dispel Magic")
    eyes = [power for power in powers if "Eye" in power.name and power.effect]
    assert eyes and [eye.name for eye in eyes if eye.effect.is_ended_by(dispel.ends)] == []


@pytest.mark.parametrize(
    "ruleset, harm, cure, cured",
    [
        ("ept", "Petrification", "Dispel Magic", True),
        ("ept", "Madness", "Remove Curse", True),
        ("ept", "Madness", "Heal Serious Wounds", False),
        ("ept", "Eye of Madness", "Heal Serious Wounds", True),
        ("ept", "Paralysis", "Heal Serious Wounds", False),
        ("ept", "Paralysis", "Eye of Healing", True),
        ("ept", "Paralysing Gaze", "Heal Serious Wounds", True),
        ("ept", "Yéleth Hypnosis", "Eye of Healing", True),
        ("ept", "Ssú Hypnosis", "Dispel Magic", False),
        ("ept", "Zoomorphy", "Remove Curse", False),
        ("ept", "Zoomorphy", "Eye of Transformation", True),
        ("ept", "Eye of Transformation", "Eye of Transformation", True),
        ("ept", "Exquisite Power Over Maidens", "Exquisite Power Over Maidens", True),
        ("ept", "Withering", "Eye of Regeneration", True),
        ("ept", "Shadows", "Light", True),
        ("odnd", "Petrifying Gaze", "Stone to Flesh", True),
        ("odnd", "Mummy Rot", "Cure Disease", True),
        ("odnd", "Sliming", "Cure Disease", True),
        ("odnd", "Curse", "Remove Curse", True),
        ("odnd", "Hold Person", "Dispel Magic", True),
        ("odnd", "Swallow", "Dispel Magic", False),
    ],
)
def test_what_cures_what(fight, ruleset, harm, cure, cured):
    table = fight(ruleset, caster(), caster("Ana"), caster("Hag", side="foes"))
    table.do(cast("hag", harm, "ana"))
    (label,) = table.effects("Ana")
    table.do(cast("zed", cure, "ana"))
    assert (label not in table.effects("Ana")) == cured


def test_ending_one_hold_leaves_another_of_the_same_label(fight):
    table = fight("ept", caster(), caster("Ana"), caster("Hag", side="foes"))
    table.do(cast("hag", "Eye of Command", "ana"), "effect ana controlled by=hag")
    table.do(cast("zed", "Dispel Magic", "ana"))
    assert (table["Ana"].side, table.effects("Ana")) == ("foes", {"controlled": 20})


@pytest.mark.parametrize("first, second", [("Haste", "Slow"), ("Slow", "Haste"), ("Slow", "Potion of Speed")])
def test_haste_and_slow_cancel(fight, first, second):
    table = fight("odnd", caster(), creature())
    table.do(cast("zed", first, "thug"), cast("zed", second, "thug"))
    assert table.effects("Thug") == {}


def test_nothing_reaches_one_who_is_outside_time(fight):
    table = fight("ept", caster(), creature(hd=4), {"from": "Káyi"})
    table.do(cast("kayi", "Káyi Net", "thug"), "effect thug burning each_round=3")
    table.do(cast("zed", "Ruby Eye", "thug"), "round escape=99", "attack zed thug hit=19")
    table.do(cast("zed", "Doomkill", "thug"), "damage kayi 99")
    assert (table["Thug"].hp, table["Thug"].sheet["hd"], table["Thug"].helpless()) == (20, "4", "held")


@pytest.mark.parametrize("escape, level", [(40, 3), (41, 2)])
def test_a_kayis_net_drains_at_the_rounds_end_unless_it_is_cut(fight, escape, level):
    table = fight("ept", warrior(level=3), {"from": "Káyi"})
    table.do("use kayi net ana chance=1", f"round escape={escape}")
    assert table["Ana"].sheet["level"] == level


def test_a_statue_is_not_drained_or_poisoned(fight):
    table = fight("odnd", caster(effects=["petrified"]), {"from": "Spectre"}, {"from": "Medusa"})
    assert "immune to drain" in table.do("attack spectre zed damage=1")
    table.do("attack medusa zed damage=1 save=1")
    assert (table["Zed"].sheet["level"], table["Zed"].status) == (9, "active")


def test_a_drain_takes_only_the_spells_that_the_lost_levels_gave(fight):
    held = ["2 Sleep", "Fire Ball", "Death Spell", "3 Wand of Cold"]
    table = fight("odnd", caster(level=5, powers=held, uses=["0 Fire Ball"]), {"from": "Wight"})
    assert "Fire Ball is beyond Zed now" in table.do("attack wight zed hit=19 damage=1")
    assert (table["Zed"].sheet["powers"], table["Zed"].uses) == (("2 Sleep", *held[2:]), {})


@pytest.mark.parametrize(
    "ruleset, line",
    [
        ("ept", cast("zed", "Fear", "thug")),
        ("ept", cast("zed", "Eye of Detestation", "thug")),
        ("odnd", cast("zed", "Wand of Fear", "thug")),
        ("odnd", "turn zed bones force roll=12"),
    ],
)
def test_the_helpless_cannot_be_frightened_off(fight, ruleset, line):
    table = fight(ruleset, caster(level=2), creature(), creature("Bones", tags=["undead"]))
    table.do(line)
    assert "fled" in (table["Thug"].status, table["Bones"].status)
    table.do("undo", "effect @foes held", line)
    assert (table["Thug"].status, table["Bones"].status) == ("active", "active")


@pytest.mark.parametrize("source", ["Invisibility", "Invisibility 10 ft", "Potion of Invisibility"])
@pytest.mark.parametrize(
    "deed, unseen",
    [
        ("shoot zed thug hit=1", False),
        (cast("zed", "Sleep", "thug"), False),
        (cast("zed", "Knock", "zed"), True),
        ("attack thug zed hit=1", True),
    ],
)
def test_invisibility_lasts_until_they_attack(fight, source, deed, unseen):
    table = fight("odnd", caster(), creature())
    table.do(cast("zed", source, "zed"), "round", deed)
    assert table["Zed"].has("invisible") == unseen


def test_a_pixie_stays_unseen(fight):
    table = fight("odnd", caster(), {"from": "Pixie"})
    table.do("attack pixie zed hit=1", cast("zed", "Dispel Magic", "pixie"))
    assert table["Pixie"].has("invisible")


@pytest.mark.parametrize("types, left", [(["magic"], 18), (["magic", "fire"], 15), (["silver"], 20)])
def test_what_a_blow_does_to_a_mummy(fight, types, left):
    table = fight("odnd", caster(weapon_type=types), {"from": "Mummy", "hp": 20})
    table.do("attack zed mummy hit=20 damage=5")
    assert table["Mummy"].hp == left


@pytest.mark.parametrize(
    "line, fate",
    [
        ("damage vampire 99", ("fled", 1)),
        ("damage vampire 19", ("active", 1)),
        (cast("zed", "Disintegrate", "vampire"), ("dead", 0)),
    ],
)
def test_a_vampire_escapes_wounds_but_not_destruction(fight, line, fate):
    table = fight("odnd", caster(), {"from": "Vampire", "hp": 20})
    table.do(line)
    assert (table["Vampire"].status, table["Vampire"].hp) == fate


def test_swallow_needs_4_over_the_number_to_hit(fight):
    state = fight("odnd", caster(ac=2), {"from": "Purple Worm"}).state
    assert odds_of(state, parse_command("use purple swallow zed", state)).results["held"] == Fraction(1, 2)


@pytest.mark.parametrize(
    "ruleset, ward, power, harmed",
    [
        ("odnd", "Protection from Normal Missiles", "Tail Spikes", False),
        ("odnd", "Protection from Normal Missiles", "Hurl Rock", True),
        ("ept", "Invulnerability", "Tail Lash", False),
        ("ept", "Unimpeachable Shield", "Sró Bite", False),
        ("ept", "Triumphant Passage Through Infernos", "Raising an Infernal Barrier", False),
    ],
)
def test_a_ward_stops_the_powers_of_its_kind(fight, ruleset, ward, power, harmed):
    table = fight(ruleset, caster(), creature())
    table.do(cast("zed", ward, "zed"), cast("thug", power, "zed"))
    assert (table["Zed"].hp < 20) == harmed


@pytest.mark.parametrize(
    "kind, raised", [("Bandit", True), ("Dwarf", True), ("Orc", False), ("Pixie", False)]
)
def test_raise_dead_is_for_men_elves_and_dwarves(fight, kind, raised):
    table = fight("odnd", caster(), {"from": kind})
    table.do(f"damage {kind} 99", cast("zed", "Raise Dead", kind))
    assert (table[kind].status == "active") == raised


def test_charm_creature_takes_a_nonhuman_with_a_level(fight):
    table = fight("ept", caster(), warrior(side="foes", tags=["nonhuman"]))
    table.do(cast("zed", "Charm Creature", "ana"))
    assert table["Ana"].side == "party"


@pytest.mark.parametrize(
    "ruleset, power, most, too_many",
    [
        ("odnd", "Cloudkill", "4+3", "5"),
        ("odnd", "Death Spell", "6+3", "7"),
        ("odnd", "Whirlwind", "1+3", "2"),
        ("odnd", "Sleep", "4+1", "4+2"),
        ("ept", "Control Person", "7", "8"),
        ("ept", "Mind-Bar", "5", "6"),
        ("ept", "Ruling as a King in Glory", "2", "3"),
        ("ept", "Sleep", "5", "5+1"),
    ],
)
def test_a_limit_of_hit_dice_is_exact(fight, ruleset, power, most, too_many):
    foes = creature("Over", hd=too_many, tags=["person"]), creature("Last", hd=most, tags=["person"])
    table = fight(ruleset, caster(), *foes)
    table.do(cast("zed", power, "@foes"))
    affected = [one.name for one in (table["Last"], table["Over"]) if one.effects or one.status != "active"]
    assert affected == ["Last"]


@pytest.mark.parametrize(
    "ruleset, power, rounds",
    [
        ("odnd", "Light", 120),
        ("odnd", "Continual Light", 0),
        ("ept", "Light", 50),
        ("ept", "Produce Light", 100),
        ("ept", "Illuminating Glory", 100),
        ("ept", "Allseeing Wonder", 10),
    ],
)
def test_a_light_is_called_light(fight, ruleset, power, rounds):
    table = fight(ruleset, caster(), creature())
    table.do(cast("zed", power, "zed"))
    assert table.effects("Zed") == {"light": rounds}


def test_a_spell_with_only_a_note_is_spent(fight):
    table = fight("odnd", caster(powers=["Knock"]), creature())
    assert "door or lock opens" in table.do("cast zed knock", "round")
    table.refuse("cast zed knock", "no use of Knock left")


def test_the_lists_are_whole():
    assert sum("Eye" in power.name.split() for power in built_in("ept")) == 36
    reversed_spells = ("Cause", "Curse", "Flesh to Stone", "Finger of Death")
    spells = [power for power in built_in("odnd") if not power.name.startswith(reversed_spells)]
    counts = Counter(level for spell in spells for level in spell.levels)
    assert [counts[f"magic user {level}"] for level in range(1, 7)] == [8, 10, 14, 12, 14, 12]
    assert [counts[f"cleric {level}"] for level in range(1, 6)] == [6, 4, 4, 6, 6]
