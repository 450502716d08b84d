"""What the players call a magic thing that is found, or that a foe holds."""

import re

import pytest

from affray.rules.history.display import display_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.registry import game_named
from affray.rules.things.plain_names import taken_in
from affray.rules.things.thing import parse_thing, recognised
from tests.fights import RULESETS, creature, warrior

POTION = "Potion of Extra Healing"


def told(table, *lines):
    table.do(*lines)
    return " ".join(display_of("T", table.session.history).story[-1])


def card(table, name="Ana"):
    return next(
        one.card for one in display_of("T", table.session.history).view.combatants if one.name == name
    )


@pytest.mark.parametrize(
    ("text", "plain_name"),
    [
        ("Potion of Poison", "a potion"),
        ("2 Potions of Whimsy", "a potion"),
        ("poison potion", "a potion"),
        ("Scroll of Sleep", "a scroll"),
        ("Wand of Cold (9 charges)", "a wand"),
        ("Flaming Sword +1", "a sword"),
        ("Sword +1, +3 vs undead", "a sword"),
        ("cursed axe", "an axe"),
        ("Shield -1", "a shield"),
        ("Plate +2", "a suit of armour"),
        ("Ring of Protection +1", "a ring"),
        ("Boots of Speed", "boots"),
        ("Amulet of the Sword", "an amulet"),
        ("Dragon Slayer +2", "something"),
        ("3 magic items but no weapon", "something"),
        ("Potion of Speed (known as a red potion)", "a red potion"),
        *((text, "") for text in ("6 Torch", "Flask of Oil", "Holy Water", "rope", "sword", "loaf of bread")),
        ("Sword +1 (identified)", ""),
    ],
)
def test_a_finds_plain_name(text, plain_name):
    rules = Rulebook(game_named("odnd"))
    assert taken_in(rules, recognised(rules, parse_thing(text))).known_as == plain_name


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_built_in_magic_thing_is_known_by_its_sort(ruleset):
    rules = Rulebook(game_named(ruleset))
    items = (name for name in rules.power_names() if rules.power(name).kind == "item")
    plain_names = {name: taken_in(rules, parse_thing(name)).known_as for name in items}
    assert {name for name in plain_names if not plain_names[name]} <= {
        "Torch",
        "Candle",
        "Lantern",
        "Oil",
        "Holy Water",
    }
    assert [
        plain for plain in plain_names.values() if not re.fullmatch(r"(an? )?[a-z]*|a crystal ball", plain)
    ] == []


@pytest.mark.parametrize("field", ["gear", "powers"])
def test_a_foes_potion_is_a_potion_until_it_is_identified(fight, field):
    table = fight("odnd", warrior(), creature(**{field: [f"3 {POTION}"]}))
    assert told(table, "use thug potion") == "Thug uses a potion. Thug is healed."
    assert told(table, "identify potion", "use thug potion force").startswith(f"Thug uses {POTION}.")
    table.do("give ana potion from=thug")
    assert table["Ana"].sheet["gear"] == (POTION,)


@pytest.mark.parametrize("field", ["gear", "powers"])
@pytest.mark.parametrize(
    ("line", "holder"), [("give ana potion from=thug", "Ana"), ("set thug side=party", "Thug")]
)
def test_a_foes_potion_comes_to_the_party_unidentified(fight, field, line, holder):
    table = fight("odnd", warrior(), creature(**{field: [f"1 {POTION}"]}))
    table.do(line)
    assert card(table, holder).gear == ("a potion",)


@pytest.mark.parametrize(
    "lines",
    [("give thug potion from=ana", "give ana potion from=thug"), ("set ana side=foes", "set ana side=party")],
)
def test_what_the_party_knew_stays_known(fight, lines):
    table = fight("odnd", warrior(gear=[POTION]), creature())
    table.do(*lines)
    assert card(table).gear == (POTION,)


@pytest.mark.parametrize("sword", ["sword", "Sword +1", "Sword -2"])
def test_a_sword_with_a_plus_looks_like_any_other(fight, sword):
    table = fight("odnd", warrior(gear=["Sword"]), creature(gear=[sword]))
    table.do("give ana sword from=thug")
    assert card(table).gear == ("a sword ×2",)


@pytest.mark.parametrize("ruleset", ["odnd", "basic", "ept"])
def test_the_cards_armour_gives_no_plus_away(fight, ruleset):
    shown = set()
    for plus in ("+1", "+3", "-1"):
        table = fight(ruleset, warrior(), creature(gear=[f"Plate {plus}", f"Shield {plus}"]))
        table.do("give ana plate from=thug", "give ana shield from=thug")
        shown.add(card(table))
    table.do("identify plate")
    assert len(shown) == 1 and card(table).armour != shown.pop().armour


def test_a_gift_tells_how_many_they_now_have(fight):
    assert fight("odnd", warrior(gear=["6 Torch"])).do("give ana 3 torches") == "Ana now has Torch ×9."
