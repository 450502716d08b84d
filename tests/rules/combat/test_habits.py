"""A power that says how often its owner uses it is rolled for as their turn begins."""

import pytest

from affray.rules import AffrayError
from affray.rules.combat.casting.habits import suggestions
from affray.rules.dice.often import parse_often
from affray.rules.dice.sources import Request, SeededDice
from affray.rules.engine import RollNeeded
from affray.rules.history.audit import differences
from affray.rules.log.player_view import sightings
from affray.rules.registry import game_named
from tests.fights import creature

ANA = creature("Ana", side="party", hp=900)
PUFF = {"name": "Puff", "damage": "d4"}


def suggested(table, name):
    return {one.power.name: one.is_used for one in suggestions(table.state.rules, table[name])}


@pytest.mark.parametrize(
    "text, read",
    [
        ("25%", "25%"),
        ("7+ on 2d6", "7 or more on 2d6"),
        ("7 or more with 2D6", "7 or more on 2d6"),
        ("1-4 on a d6", "4 or less on d6"),
        ("2 in 6", "2 or less on d6"),
        ("6 to 8 on 2d6", "6 to 8 on 2d6"),
        ("6 on d6", "6 on d6"),
    ],
)
def test_the_ways_to_write_it(text, read):
    assert str(often := parse_often(text)) == read and parse_often(read) == often


@pytest.mark.parametrize("text", ["25", "0%", "101%", "13+ on 2d6", "7 in 6", "5-2 on d6", "7+ on 2d6+1", ""])
def test_what_is_unclear_or_impossible_is_refused(text):
    with pytest.raises(AffrayError):
        parse_often(text)


@pytest.mark.parametrize(
    "ruleset, name, often",
    [
        *(
            ("odnd", f"{gas} Breath", "7+ on 2d6")
            for gas in ("Cold", "Acid", "Chlorine", "Lightning", "Fire")
        ),
        ("odnd", "Dryad's Charm", "90%"),
        ("ept", "Sró Bite", "25%"),
        ("ept", "Tail Lash", "30%"),
        ("ept", "Acid Spit", "40%"),
        ("ept", "Spores", "60%"),
        ("ept", "Ssú Hypnosis", "20%"),
        *(("ept", name, "50%") for name in ("Metal-Eating Spray", "Engulf", "Crushing Folds")),
    ],
)
def test_the_sources_figures(ruleset, name, often):
    assert game_named(ruleset).built_in_power(name).often == parse_often(often)


def test_the_gm_may_roll_it_correct_it_and_ignore_it(fight):
    table = fight("odnd", ANA, {"from": "Red Dragon"})
    assert "The dice suggest Fire Breath: 2d6 (3, 4) = 7, needing 7 or more." in table.do("next often=3,4")
    assert suggested(table, "Red Dragon") == {"Fire Breath": True}
    table.session.do("amend 2 next often=6")
    assert suggested(table, "Red Dragon") == {"Fire Breath": False}
    assert "(2 left)" in table.do("cast red fire ana")
    assert not list(differences(table.session.history))


def test_undo_brings_the_same_roll_again(fight):
    table = fight("odnd", ANA, {"from": "Red Dragon"})
    told, state = table.do("next"), table.state
    table.session.do("undo")
    assert not suggested(table, "Red Dragon")
    assert "Fire Breath" in told and (table.do("next"), table.state) == (told, state)


def test_one_with_real_dice_is_asked(fight):
    table = fight("odnd", ANA, {"from": "Red Dragon", "real_dice": True})
    with pytest.raises(RollNeeded) as needed:
        table.session.run("next", [])
    assert (needed.value.request.pool, needed.value.request.need) == ((6, 6), "7 or more uses Fire Breath")


def test_it_is_not_rolled_when_the_power_is_spent_or_they_have_acted(fight):
    table = fight("odnd", ANA, {"from": "Red Dragon", "uses": ["0 Fire Breath"]}, {"from": "Blue Dragon"})
    assert "Breath" not in table.do("attack blue ana", "next", "next")


def test_two_breaths_share_one_roll_but_a_free_power_has_its_own(fight):
    powers = [PUFF | {"often": "7+ on 2d6", "free": True}]
    dragon = creature("Wyrm", powers=["Fire Breath", "Cold Breath", "Puff"])
    table = fight("odnd", ANA, dragon, powers=powers)
    table.do("next often=9,4")
    assert suggested(table, "Wyrm") == {"Fire Breath": True, "Cold Breath": True, "Puff": False}


def test_it_leaves_the_seeds_other_dice_as_they_were(fight):
    def hit_points(power):
        table = fight("odnd", ANA, creature(powers=["Puff"]), powers=[power])
        return [table.do("next", "cast thug puff ana", "next") and table["Ana"].hp for _ in range(8)]

    assert hit_points(PUFF | {"often": "50%"}) == hit_points(PUFF)


def test_rolls_aside_are_fair_even_when_no_other_die_is_drawn():
    dice = SeededDice(7)
    faces = [dice.roll(Request("often", (6,), aside=(n // 10, n % 10, 0))).total for n in range(3000)]
    assert dice.drawn == 0 and all(430 < faces.count(face) < 570 for face in range(1, 7))


def test_the_players_are_not_told(fight):
    table = fight("odnd", ANA, {"from": "Red Dragon"})
    events = table.session.run("next often=9")
    assert [one.text for one in sightings(events, table.state, ())] == ["Red Dragon is up."]
