import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from icepool import Die, d
from icepool import map as combine

from affray.rules import apply, parse_command
from affray.rules.dice.sources import Roll, Unanswered
from affray.rules.engine import RollNeeded
from affray.rules.forecast.odds import Abandoned, odds_of
from tests.fights import WR, creature, hero, named, orc, warrior, write_encounter


class Scripted:
    def __init__(self, script):
        self.script = iter(script)

    def roll(self, request):
        if (faces := next(self.script, None)) is None:
            raise Unanswered(request)
        return Roll(request.name, "", sum(faces), faces, "rolled")


def every_ending(state, command, script=(), chance=Fraction(1)):
    """Real commands, with every face of every die."""
    try:
        yield apply(state, command, Scripted(script))[0], chance
    except RollNeeded as needed:
        throws = list(product(*(range(1, sides + 1) for sides in needed.request.pool)))
        for faces in throws:
            yield from every_ending(state, command, (*script, faces), chance / len(throws))


SITUATIONS = [
    ("ept", warrior(level=4, strength=90), creature(hp=7), [], "attack ana thug"),
    (
        "ept",
        warrior(off_hand="dagger"),
        creature(hp=3, ac=1),
        ["attack ana thug hit=1"],
        "attack ana thug mod=-3",
    ),
    ("ept", warrior(), creature(hp=9), ["effect ana blessed attack=2 damage=1"], "shoot ana thug range=long"),
    ("odnd", creature("Ana", damage="2d4-3"), creature(hp=4), [], "attack ana thug"),
    (WR, hero(damage_rating=3), orc("Thug", hp=9), [], "attack ana thug"),
    (WR, hero(), orc("Thug", hp=30), [], "attack ana thug unaware"),
    (WR, hero(), orc("Thug"), ["attack ana thug attack=1 defense=9 force"] * 2, "attack ana thug force"),
    (WR, hero(), orc("Thug", hp=5), [], "punch ana thug dodge"),
    (WR, hero(missile_damage=[5, 4, 3]), orc("Thug", hp=5), [], "shoot ana thug dodge"),
]


@pytest.mark.parametrize("ruleset, attacker, target, before, line", SITUATIONS)
def test_odds_match_brute_force(fight, ruleset, attacker, target, before, line):
    table = fight(ruleset, attacker, target)
    table.do(*before)
    state, hp = table.state, table["Thug"].hp
    command = parse_command(line, state)
    left = Counter()
    for after, chance in every_ending(state, command):
        left[named(after, "Thug").hp] += chance
    odds = odds_of(state, command)
    assert (odds.kill, odds.hit, sum(odds.damage.values())) == (left[0], 1 - left[hp], 1)
    if ruleset != "ept":  # there, instant death parts the damage from the points lost
        assert {hp - n: p for n, p in odds.damage.items() if n < hp} == {n: p for n, p in left.items() if n}


def as_fractions(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes()}


def test_ten_damage_dice_match_icepool(fight):
    state = fight("ept", warrior(level=20, damage_bonus=2), creature(ac=1, hp=45)).state
    odds = odds_of(state, parse_command("attack ana thug", state), quick=True)
    dice = 10 @ d(6)
    damage = d(20).map(lambda face: dice * 2 + 2 if face == 20 else dice + 2 if face >= 7 else 0)
    kill = d(20).map(
        lambda face: (
            (d(20) >= 19) | (dice * 2 + 2 >= 45) if face == 20 else dice + 2 >= 45 if face >= 7 else False
        )
    )
    assert odds.damage == as_fractions(damage)
    assert (odds.mean_damage, odds.kill) == (damage.mean(), kill.probability(True))


def test_an_opposed_roll_matches_icepool(fight):
    state = fight(WR, hero(damage_rating=6), orc(armour=2)).state
    expected = Die([combine(lambda attack, defense: max(0, attack + 6 - defense - 2), d(20), d(20))])
    assert odds_of(state, parse_command("attack ana orc", state)).damage == as_fractions(expected)


def test_odds_that_would_hold_up_a_key_are_put_off(fight):
    state = fight("ept", warrior(damage="1000d6"), creature()).state
    with pytest.raises(Abandoned):
        odds_of(state, parse_command("attack ana thug", state), quick=True)


def test_hit_points_that_are_still_to_be_rolled_count_towards_a_kill(cli):
    path = write_encounter("odnd", creature("Ana", damage="3"), creature(hp="2d4"), seed=None)
    odds = json.loads(cli("odds", path, "ana", "thug", "--json").out)
    assert odds["kill"] == pytest.approx(11 / 20 * 3 / 16)
