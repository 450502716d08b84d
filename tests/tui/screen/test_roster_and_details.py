"""What the roster and the details say of one combatant."""

import pytest

from affray.tui.reports.roster import conditions
from affray.tui.screen.panes.card import card_rows
from affray.tui.screen.panes.roster import Focus, RowMemory, roster_rows

ORC = {"from": "Orc"}
THIEF = {"name": "Tam", "side": "party", "profession": "thief", "level": 2, "hp": 6, "strength": 16}


def lines(rows):
    return [" ".join("".join(span.text for span in row).split()) for row in rows]


@pytest.mark.parametrize(
    ("ruleset", "length", "told"),
    [
        ("basic", "6 turns", "6 turns"),
        ("basic", "1 turn", "1 turn"),
        ("basic", "59 rounds", "59 rounds"),
        ("odnd", "20 rounds", "20 rounds"),
        ("odnd", "21 rounds", "2 turns 1 round"),
        ("odnd", "2 days", "2 days"),
    ],
)
def test_a_fight_tells_a_long_effect_in_turns(fight, ruleset, length, told):
    game = fight(ruleset, THIEF, ORC)
    game.do(f'effect tam torch for="{length}"')
    assert conditions(game.state, game["Tam"]) == [f"torch ({told})"]


@pytest.mark.parametrize(
    ("width", "notes"),
    [
        (120, "asleep (4 turns), surprised, blessed"),
        (82, "asleep, surprised, blessed"),
        (64, "asleep +2"),
    ],
)
def test_a_narrow_row_shows_what_matters_most_and_counts_the_rest(fight, width, notes):
    game = fight("odnd", THIEF, ORC, start=False)
    game.do("surprise party=3 foes=1", "effect orc blessed", 'effect orc asleep for="4 turns"')
    rows = lines(roster_rows(game.state, Focus(), width, 10, RowMemory()))
    assert next(row for row in rows if "Orc" in row).endswith(f" {notes}")


@pytest.mark.parametrize(
    ("ruleset", "entry", "wanted"),
    [
        ("basic", {"from": "Ghoul"}, ["Damage 2 claws d3 + Ghoul's Touch, bite d3 + Ghoul's Touch"]),
        ("basic", {"from": "Giant Crab", "damage_bonus": 1}, ["Damage 2 pincers 2d6+1"]),
        ("odnd", ORC | {"damage": "d3/d8"}, ["Damage d3, d8"]),
        ("odnd", ORC | {"effects": ["strong damage=2"]}, ["Damage d6+2"]),
        (
            "basic",
            THIEF | {"weapon": "sword", "missile": "short bow", "hit_bonus": 1},
            [
                "Thief 2; AC 9 [10]; sword; short bow",
                "Damage d8+2",
                "With missiles 1 (hit bonus)",
                "Missile short bow for d6",
            ],
        ),
        ("odnd", THIEF | {"gear": ["short bow"]}, ["Missile short bow for d6"]),
    ],
)
def test_details_give_each_attack_its_own_damage(fight, ruleset, entry, wanted):
    game = fight(ruleset, entry)
    (one,) = game.state.combatants.values()
    shown = lines(card_rows(game.state, one, 120))
    assert [line for line in shown if line in wanted] == wanted, shown
