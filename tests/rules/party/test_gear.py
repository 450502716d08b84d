"""Things: having them, handing them over, using them up, and fighting with them."""

import pytest

from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from tests.fights import WR

WAND = "Wand of Fear"
BLOW_NEEDS = {"odnd": 10, "basic": 10, "ept": 11}  # at the first level, against armour class 9


def duel(expedition, ruleset, script, **house_rules):
    """Ana's turn against a thug, who is just like her."""
    trip = expedition(ruleset=ruleset, **house_rules)
    foe = {"ept": "a Mrúr", WR: "a Sample Goblin"}.get(ruleset, "an orc")
    figures = "hp=20" if ruleset == WR else "hp=20 ac=9 profession=warrior level=1"
    trip.do(f"meeting {foe} | fight | add Thug side=foes {figures}", script, "start")
    return trip


@pytest.mark.parametrize(
    "typed, gear",
    [
        ("rope", {"rope": 1}),
        ("a torch", {"Torch": 1}),
        ("6 torches", {"Torch": 6}),
        ("torches x6", {"Torch": 6}),
        ("2 flasks of oil", {"Oil": 2}),
        ("+1 sword", {"Sword +1": 1}),
        ("10 foot pole", {"10 foot pole": 1}),
        ("10 poles", {"poles": 10}),
        ("50 ft. rope", {"50 ft. rope": 1}),
        ("2 50 feet of rope", {"50 feet of rope": 2}),
        ("100 gp gem", {"100 gp gem": 1}),
        ("2 handed sword", {"2 handed sword": 1}),
        ("3 footstools", {"footstools": 3}),
        ("foot of a hare x2", {"foot of a hare": 2}),
    ],
)
def test_how_a_thing_is_written(expedition, typed, gear):
    trip = expedition()
    trip.do(f"give ana {typed}")
    assert trip["Ana"].gear == gear


@pytest.mark.parametrize("typed", [",", ";", ", ;", "-", "."])
def test_punctuation_alone_names_nothing_that_is_carried(expedition, typed):
    trip = expedition()
    trip.do("give ana torch")
    trip.refuse(f'cast ana "{typed}"', f'"{typed}"')


@pytest.mark.parametrize("when", ["", "meeting an orc | fight | start"])
@pytest.mark.parametrize(
    "line, torches",
    [
        ("give ana 3 torches", [9, 0]),
        ("give ana,bor torch", [7, 1]),
        ("give bor torch from=ana", [5, 1]),
        ("give bor 6 torches from=ana", [0, 6]),
        ("lose ana 5 torches", [1, 0]),
        ("lose ana 6 torches", [0, 0]),
        ("use ana torch", [5, 0]),
    ],
)
def test_things_are_given_handed_over_and_lost_in_a_fight_too(expedition, when, line, torches):
    trip = expedition("Ana", "Bor")
    trip.do("give ana 6 torches", when, line, "settle" if when else "")
    assert [gear.get("Torch", 0) for gear in trip.each("gear")] == torches


@pytest.mark.parametrize(
    "line, reason",
    [
        ("give bor 7 Torch from=ana", "only Torch ×6"),
        ("lose ana 7 Torch", "only Torch ×6"),
        ("give bor rope from=ana", "has no"),
        ("give ana torch from=ana", "has it already"),
        ("lose ana sword", "could be"),
        ("lose ana 0 Torch", "1 to"),
        ("give ana -3 Torch", "1 to"),
        ("give ana 12", "names no thing"),
        ("use bor torch", "orch"),
    ],
)
def test_refusals(expedition, line, reason):
    trip = expedition("Ana", "Bor")
    trip.do("give ana 6 torches | give ana Sword +1 | give ana Sword +2")
    trip.refuse(line, reason)


@pytest.mark.parametrize("ruleset, hp", [("odnd", 10), ("basic", 10), ("ept", 9), (WR, 10)])
def test_a_potion_is_drunk_and_gone(expedition, ruleset, hp):
    trip = expedition(ruleset=ruleset)
    trip.do("damage ana 15 | give ana 2 Potion of Healing | use ana potion heal=4")
    assert (trip["Ana"].hp, trip["Ana"].gear) == (hp, {"Potion of Healing": 1})
    trip.do("use ana potion")
    assert trip["Ana"].gear == {}
    trip.refuse("use ana Potion of Healing", "Potion of Healing")


@pytest.mark.parametrize("ruleset, dice", [("odnd", "6d6"), ("basic", "5d6")])
def test_a_scroll_is_cast_at_the_games_level_and_is_gone(expedition, ruleset, dice):
    trip = expedition("Ana: MU 1; hp 90", ruleset=ruleset)
    assert dice in trip.do("give ana Scroll of Fire Ball | use ana scroll ana")
    assert trip["Ana"].gear == {}


def test_only_a_scrolls_name_brings_in_a_scroll():
    rules, shelf = Rulebook(game_named("odnd")), [Power(","), Power("Zap")]
    assert rules.stocked(["rope"], shelf).powers == {}
    assert rules.stocked(["Scroll of Zap"], shelf).power("Scroll of Zap").spell == "Zap"


@pytest.mark.parametrize("thing, hp", [("Scroll of Zap", 17), ("Fire Seed", 15)])
def test_the_gms_own_spells_and_things_work(expedition, thing, hp):
    trip = expedition(powers=[{"name": "Zap", "damage": "3"}], gear=[{"name": "Fire Seed", "damage": "5"}])
    trip.do(f"give ana 2 {thing}", f'use ana "{thing}" ana')
    assert (trip["Ana"].hp, trip["Ana"].gear) == (hp, {thing: 1})


@pytest.mark.parametrize(
    "ruleset, script, charges",
    [
        ("odnd", f"give ana {WAND}", [100, 0]),
        ("odnd", f"give ana {WAND} (12 charges)", [12, 0]),
        ("odnd", f"give ana 12 {WAND}", [12, 0]),
        ("odnd", f"give ana {WAND} (12 charges) | use ana wand bor", [11, 0]),
        ("odnd", f"give ana {WAND} (12 charges) | use ana wand bor | give bor wand from=ana", [0, 11]),
        ("odnd", f"give ana {WAND} (1 charge) | use ana wand bor | give bor wand from=ana", [0, 0]),
        (
            "odnd",
            f"give ana {WAND} (1 charge) | give ana {WAND} (5 charges){' | use ana wand bor' * 2}",
            [4, 0],
        ),
        ("ept", "give ana Excellent Ruby Eye charges=37", [37, 0]),
        ("ept", "give ana Excellent Ruby Eye charges=100 | give bor eye from=ana", [0, 100]),
    ],
)
def test_charges_are_spent_one_at_a_time_and_change_hands(expedition, ruleset, script, charges):
    trip = expedition("Ana", "Bor", ruleset=ruleset)
    trip.do(script)
    assert [sum(held.values()) for held in trip.each("charges")] == charges


def test_a_wand_with_no_charge_is_kept_but_does_nothing(expedition):
    trip = expedition("Ana", "Bor")
    trip.do(f"give ana {WAND} (1 charge) | use ana wand bor")
    assert trip["Ana"].gear == {WAND: 1}
    trip.refuse("use ana wand bor", "no charge")


@pytest.mark.parametrize("ruleset", BLOW_NEEDS)
@pytest.mark.parametrize(
    "script, plus",
    [
        ("give ana sword", 0),
        ("give ana Sword +1", 1),
        ("give ana Sword -1", -1),
        ("give ana Sword +1 | give ana Sword +3", 3),
        ("give ana Sword +3 | give ana Sword +1", 3),
        ("give ana Sword +1 | lose ana sword", 0),
        ("give ana Bow +2", 0),
        ("give ana Amulet of the Sword +1", 0),
        ("give ana Brightblade", 2),
        ('give ana "Sword +1" as="a sword"', 1),
    ],
)
def test_the_plus_of_the_better_sword_is_added_to_hit(expedition, ruleset, script, plus):
    trip = duel(expedition, ruleset, script, gear=[{"name": "Brightblade", "counts_as": "Sword +2"}])
    needs = BLOW_NEEDS[ruleset] - plus
    assert "misses" in trip.do(f"attack ana thug hit={needs - 1}")
    trip.do("undo", f"attack ana thug hit={needs} damage=3")
    assert trip["Thug"].hp == 20 - 3 - (plus if ruleset == "basic" else 0)


@pytest.mark.parametrize(
    "thing, verb, hp",
    [
        ("sword", "attack", 20),
        ("Sword +1", "attack", 17),
        ("Sword +1", "shoot", 20),
        ("Bow +2", "shoot", 15),
        ("Bow +2", "attack", 20),
    ],
)
def test_a_weapon_with_a_plus_counts_as_magic(expedition, thing, verb, hp):
    trip = duel(expedition, "odnd", f"give ana {thing} | set thug harmed_only_by=magic")
    trip.do(f"{verb} ana thug hit=19 damage=3")
    assert trip["Thug"].hp == hp


@pytest.mark.parametrize("ruleset", BLOW_NEEDS)
@pytest.mark.parametrize(
    "script, harder",
    [
        ("set thug ac=3 | give thug Shield +1", 7),
        ("set thug ac=3 | give thug Plate +2", 8),
        ("set thug ac=2 | give thug Plate +1 | give thug Shield", 8),
        ("set thug ac=3 | give thug Plate +1 | give thug Plate +2", 8),
        ("give thug Plate +1", 7),
    ],
)
def test_magic_armour_makes_its_holder_harder_to_hit(expedition, ruleset, script, harder):
    trip = duel(expedition, ruleset, script)
    needs = BLOW_NEEDS[ruleset] + harder
    assert "misses" in trip.do(f"attack ana thug hit={needs - 1}")
    assert "hits" in trip.do("undo", f"attack ana thug hit={needs}")


@pytest.mark.parametrize(
    "script, hp", [("", 15), ("give ana Sword +2", 13), ("give ana Sword +2 | give thug Shield +1", 14)]
)
def test_in_wizards_realm_a_plus_is_added_to_the_rating(expedition, script, hp):
    trip = duel(expedition, WR, script)
    trip.do("attack ana thug attack=15 defense=10")
    assert trip["Thug"].hp == hp


def test_a_thing_that_is_not_identified_works_and_changes_hands_as_what_it_is(expedition):
    trip = expedition("Ana", "Bor")
    trip.do('give ana "Potion of Healing" as="a red flask" | give bor healing from=ana | damage bor 9')
    assert trip.each("gear") == [{}, {"Potion of Healing": 1}]
    trip.do("use bor healing heal=4")
    assert (trip["Bor"].hp, trip["Bor"].gear) == (16, {})


@pytest.mark.parametrize(
    "script, held, left",
    [
        ("", {}, {"Torch": 3, WAND: 1}),
        ("give ana 2 torches", {"Torch": 2}, {"Torch": 1, WAND: 1}),
        ("give ana 3 torches", {"Torch": 3}, {WAND: 1}),
        ("give ana 4 torches", {"Torch": 4}, {WAND: 1}),
        ("give ana rope | rest 3", {"rope": 1}, {"Torch": 3, WAND: 1}),
        (f"give ana {WAND}", {WAND: 1}, {"Torch": 3}),
    ],
)
def test_what_was_found_is_shared_out_before_anything_new(expedition, script, held, left):
    trip = expedition()
    trip.do(f"meeting an orc | fight | give orc 3 torches | give orc {WAND} (3 charges) | start")
    trip.do("damage orc 99 | settle", script)
    assert (trip["Ana"].gear, trip.to_share) == (held, left)
    assert trip["Ana"].charges == ({WAND: 3} if WAND in held else {})


def test_a_things_name_may_have_100_characters(expedition):
    trip = expedition()
    trip.do(f"give ana {'a' * 100}")
    assert trip["Ana"].gear == {"a" * 100: 1}
    trip.refuse(f"give ana {'a' * 101}", "over 100 characters")
