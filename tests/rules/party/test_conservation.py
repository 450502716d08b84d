"""In random play, nothing comes from nowhere and nothing vanishes."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from affray.rules import AffrayError

PARTY = ("Ana", "Bor", "Cy")
STEPS = 80
SEEDS = range(3)
WAND = "Wand of Mist"
MIST = {"name": WAND, "charges": 9, "effect": "misty", "for_holder": True}
BURNS = {"Torch": 60, "Oil": 240}  # minutes


def attempt(trip, line):
    """Whether the command was taken."""
    with suppress(AffrayError):
        trip.do(line)
        return True
    return False


def stroll(trip, random):
    """Pass time, go away or come back, or begin, play or end a fight. Nobody is hurt, and nothing is won."""
    if trip.in_a_fight:
        trip.do(random.choice(["next", "round", "round | round", "settle", "set ana status=fled | settle"]))
        return
    away = f"set {random.choice(PARTY[1:])} absent={random.choice(['true', 'false', 'false'])}"
    fight = "meeting an orc | fight | start"
    trip.do(random.choice(["wait", "wait 3", "wait 7", away, fight, "note hush | undo | redo"]))


def members(trip):
    """Those who can be given commands just now."""
    return [name for name in PARTY if name in trip.names]


@pytest.mark.parametrize("seed", SEEDS)
def test_things_and_charges_are_conserved(expedition, seed):
    trip, random = expedition(*PARTY, gear=[MIST]), Random(seed)
    trip.do(f"give ana {WAND} (7 charges) | give bor {WAND} (2 charges)")
    things, charges, taken = Counter({WAND: 2}), 9, Counter()
    for _ in range(STEPS):
        one, other = random.choice(members(trip)), random.choice(members(trip))
        thing, number = (
            random.choice(["Torch", "rope", "Potion of Healing", "Sword +1"]),
            random.randint(1, 3),
        )
        line, gained, spent = random.choice(
            [
                (f"give {one} {number} {thing}", {thing: number}, 0),
                (f"give {one} {number} {thing} from={other}", {}, 0),
                (f"give {one} {WAND} from={other}", {}, 0),
                (f"lose {one} {number} {thing}", {thing: -number}, 0),
                (f"use {one} potion force", {"Potion of Healing": -1}, 0),
                (f"use {one} wand", {}, 1),
            ]
        )
        if attempt(trip, line):
            things.update(gained)
            charges -= spent
            taken[line.split()[0]] += 1
        if trip.in_a_fight and random.random() < 0.2:  # by way of a fallen foe, and the find
            trip.do(f"give orc {number} {thing}")
            things[thing] += number
            attempt(trip, f"give orc {WAND} from={one}")
            trip.do("damage orc 99 | settle")
            for name, count in trip.to_share.items():
                trip.do(*[f"give {other} {name}"] * count)
        stroll(trip, random)
        if not trip.in_a_fight:
            assert sum(map(Counter, trip.each("gear")), Counter(trip.to_share)) == things
            assert sum(held.get(WAND, 0) for held in trip.each("charges")) == charges
    assert taken.keys() == {"give", "lose", "use"}


def light_in_hand(trip):
    """The minutes that all the party's torches, flasks, lanterns and flames have left."""
    unlit = sum(BURNS.get(name, 0) * number for gear in trip.each("gear") for name, number in gear.items())
    return unlit + sum(sum(minutes.values()) for minutes in (*trip.each("charges"), *trip.each("effects")))


@pytest.mark.parametrize("seed", SEEDS)
def test_light_is_spent_only_as_flames_burn(expedition, seed):
    trip, random = expedition(*PARTY), Random(seed)
    trip.do("give ana,bor,cy 4 torches | give ana,bor,cy 2 oil | give ana,bor lantern (240 minutes)")
    light = at_first = light_in_hand(trip)
    for _ in range(STEPS):
        one, other = random.sample(PARTY, 2)
        thing = random.choice(["torch", "oil", "lantern"])
        if random.random() < 0.5:
            attempt(trip, f"give {one} {random.choice(['', 'lit '])}{thing} from={other}")
        elif thing != "torch":
            attempt(trip, f"use {one} lantern")
        elif "torch" not in trip[one].effects:  # or the new one would take the place of the old
            attempt(trip, f"use {one} torch")
        assert light_in_hand(trip) == light
        flames = [left for name in PARTY if not trip[name].absent for left in trip[name].effects.values()]
        began = trip.minutes
        stroll(trip, random)
        while trip.in_a_fight:
            stroll(trip, random)
        light -= sum(min(left, trip.minutes - began) for left in flames)
        assert light_in_hand(trip) == light
    assert light < at_first - 300


@pytest.mark.parametrize("seed", SEEDS)
def test_coins_and_experience_are_conserved(expedition, seed):
    trip, random = expedition("Ana", "Bor", "Cy: hireling; level 0; hp 3"), Random(seed)
    coins = 0
    for _ in range(STEPS // 2):
        gold, orcs = random.randint(1, 500), random.randint(1, 3)
        win = f"meeting {orcs} Orc | fight | start | damage @foes 99"
        line, gained, earned = random.choice(
            [
                (f"loot {gold}", gold, gold),
                (f"loot {gold * 10}sp, 2 gems at 50", gold + 100, gold + 100),
                (f"treasure +{gold}", gold, 0),
                (f"treasure -{min(gold, coins)}", -min(gold, coins), 0),
                (f"award {gold}", 0, gold),
                (f"{win} | settle treasure={gold}", gold, gold + 100 * orcs),
                (f"loot {gold} | undo", 0, 0),
                ("advance ana force | rest 1", 0, 0),
            ]
        )
        before = trip.each("xp")
        shares = [0 if trip[name].absent else trip[name].share for name in PARTY]
        trip.do("leave" if trip.meeting else "", line)
        stroll(trip, random)
        while trip.in_a_fight:
            stroll(trip, random)
        coins += gained
        awards = [now - was for now, was in zip(trip.each("xp"), before, strict=True)]
        assert trip.treasure == coins
        assert awards == [earned * share // sum(shares) for share in shares]


def all_that_there_is(trip):
    """The worth of all the money, and the number of each thing. Nobody has arms on their sheet."""
    return trip.treasure + sum(trip.each("purse")), sum(
        map(Counter, trip.each("gear")), Counter(trip.to_share)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_handing_over_splitting_dying_fleeing_and_correcting_keep_everything(expedition, seed):
    members = ("Ana: fighter 1; hp 9; 23 gp 7 sp", "Bor: cleric 1; hp 9", "Cy: porter; hp 9; wage 3 sp")
    trip, random = expedition(*members, ruleset="basic"), Random(seed)
    trip.do("note first", "loot 3 pp 101 gp 5 ep 33 cp, 4 gems at 50, 1 ring at 7 sp")
    trip.do("give ana Sword +1, two-handed sword, shield, plate mail, 3 Potion of Healing")
    at_first, taken = all_that_there_is(trip), Counter()
    for step in range(STEPS):
        one, other = random.sample(PARTY, 2)
        amount = f"{random.randint(1, 40)} {random.choice(['gp', 'sp', 'cp', 'ep'])}"
        thing = random.choice(["Sword +1", "two-handed sword", "shield", "plate mail", "Potion of Healing"])
        ending = random.choice(["damage orc 99", "set @party status=fled", f"damage {one} 99"])
        script = random.choice(
            [
                f"give {one} {thing} from={other}",
                f"equip {one} {thing} force",
                f"lose {one} {thing} here",
                f'share {one}="{thing}"',
                f"pay {amount} to={one}",
                f"pay {amount} from={one} to={other}",
                f"pay {amount} from={one} pool",
                f"split {amount}",
                f"stash {amount}",
                f"stash {amount} from={one}",
                f"fetch from={one}",
                "rest 2",
                f"pay {amount} | undo",
                f"amend 4 note {step}",
                f"meeting an orc | fight | start | {ending} | settle | set {one} status=active hp=9",
            ]
        )
        taken[script.split()[0]] += attempt(trip, script)
        while trip.in_a_fight:
            trip.do("settle")
        assert all_that_there_is(trip) == at_first, script
    assert len(+taken) >= 9
