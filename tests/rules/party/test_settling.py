"""What the members take into a fight, and what they bring out of it."""

import pytest

from tests.fights import creature, write_encounter

FIGHT = "meeting 2 orcs | fight | start"
WIN = "damage orc* 99 | settle"
ZAP = {"name": "Zap", "kind": "spell", "damage": "3"}


@pytest.mark.parametrize(
    "script, goes_in",
    [
        ("", True),
        ("set bor hp=0 status=down", True),
        ("damage bor 99", False),
        ("set bor absent=true", False),
    ],
)
def test_the_living_who_are_here_go_in(expedition, script, goes_in):
    trip = expedition("Ana", "Bor")
    trip.do(script)
    before = trip["Bor"]
    trip.do(FIGHT)
    assert ("Bor" in trip.names) == goes_in
    trip.do("settle")
    assert trip["Bor"] == before


@pytest.mark.parametrize(
    "script, line, reason",
    [
        ("meeting an orc | damage ana 99", "fight", "alive and present"),
        ("meeting an orc | set ana absent=true", "fight", "alive and present"),
        ("", "settle", "no fight to settle"),
        (f"{FIGHT} | {WIN} treasure=400", "settle treasure=400", "no fight to settle"),
        (FIGHT, "settle loot=3", "no choice"),
        (FIGHT, "settle treasure=lots", "not treasure"),
    ],
)
def test_refusals(expedition, script, line, reason):
    trip = expedition()
    trip.do(script)
    trip.refuse(line, reason)


def test_they_go_in_with_their_wounds_effects_spells_and_gear(expedition):
    trip = expedition("Ana: MU 3; hp 9; powers 2 Zap; gear 3 torches", powers=[ZAP])
    trip.do("cast ana zap ana | use ana torch | wait | effect ana cursed")
    before = trip["Ana"]
    trip.do("meeting an orc | fight")
    assert trip["Ana"] == before
    assert (before.hp, before.powers["Zap"], before.effects) == (6, 1, {"torch": 50, "cursed": 0})


@pytest.mark.parametrize(
    "before, during, fact, after",
    [
        ("damage ana 2", "damage ana 6", "hp", 12),
        ("damage ana 9", "heal ana 4", "hp", 15),
        ("", "damage ana 19", "hp", 1),
        ("", "damage ana 20", "status", "dead"),
        ("", "set ana max_hp=25", "max_hp", 25),
        ("", "effect ana cursed", "effects", {"cursed": 0}),
        ("", 'effect ana dazed for="3 rounds"', "effects", {}),
        ("effect ana cursed", "clear ana cursed", "effects", {}),
        ("effect ana cursed", "damage ana 99", "effects", {}),
        ("", "cast ana zap orc1", "powers", {"Zap": 1}),
        ("give ana 2 Potion of Healing", "use ana potion", "gear", {"Potion of Healing": 1}),
        ("give ana rope", "lose ana rope", "gear", {}),
        ("", "give orc1 key | give ana key from=orc1", "gear", {"key": 1}),
        ("", "set ana real_dice=true", "real_dice", True),
        ("set ana real_dice=true", "", "real_dice", True),
        ("set ana real_dice=true", "set ana real_dice=false", "real_dice", False),
    ],
)
def test_what_happened_in_the_fight_comes_out_with_them(expedition, before, during, fact, after):
    trip = expedition("Ana: MU 3; hp 20; powers 2 Zap", "Bor", powers=[ZAP])
    trip.do(before, FIGHT, during, "settle")
    assert getattr(trip["Ana"], fact) == after


def test_a_new_name_comes_out_of_the_fight_and_an_ally_does_not(expedition):
    trip = expedition()
    trip.do(FIGHT, "set ana name=Anna | add Ally side=party hd=1", WIN)
    assert (trip.names, trip["Anna"].xp) == (["Anna"], 200)


@pytest.mark.parametrize(
    "script, status",
    [
        ("set bor status=fled", "active"),
        ("set bor status=surrendered", "active"),
        ("set bor status=captured", "captured"),
        ("set bor hp=0 status=down", "down"),
        ("damage bor 99", "dead"),
    ],
)
def test_those_who_fled_or_surrendered_rejoin_the_party(expedition, script, status):
    trip = expedition("Ana", "Bor")
    trip.do(FIGHT, script, WIN)
    assert trip["Bor"].status == status
    assert ("Died: Bor" in trip.chronicle()) == (status == "dead")


@pytest.mark.parametrize(
    "typed, hp, max_hp, status", [(7, 7, 20, "active"), (25, 25, 25, "active"), (0, 0, 20, "down")]
)
def test_typed_hit_points_overrule_the_fights(expedition, typed, hp, max_hp, status):
    trip = expedition()
    trip.do(FIGHT, "damage ana 5", f'{WIN} "hp Ana"={typed}')
    assert trip["Ana"][:3] == (hp, max_hp, status)


@pytest.mark.parametrize(
    "script, things",
    [
        ("damage orc* 99", {"key": 1, "rope": 1}),
        ("damage orc1 99", {"key": 1}),
        ("", {}),
        ("damage orc1 99 | effect orc2 asleep", {"key": 1, "rope": 1}),
        ("damage orc1 99 | set orc2 status=surrendered", {"key": 1, "rope": 1}),
        ("damage orc1 99 | set orc2 status=fled", {"key": 1}),
        ("damage orc1 99 | set ana status=fled", {}),
        ("damage orc1 99 | damage ana 99", {}),
        ("give ana key from=orc1 | damage orc* 99", {"rope": 1}),
    ],
)
def test_a_party_that_holds_the_field_finds_what_the_beaten_carried(expedition, script, things):
    trip = expedition()
    trip.do(FIGHT, "give orc1 key | give orc2 rope", script, "settle")
    assert trip.to_share == things


@pytest.mark.parametrize(
    "script, told",
    [
        ("start | round | damage orc* 99", "Won by party"),
        ("start | round", "Broken off after 2 rounds"),
        ("start | set ana status=fled", "The party fled after 1 round"),
        ("set ana status=fled", "The party fled before a blow was struck"),
        ("start | damage ana 99", "Won by foes"),
        ("", "It never came to blows"),
    ],
)
def test_the_chronicle_tells_how_it_ended(expedition, script, told):
    trip = expedition()
    trip.do("meeting 2 orcs | fight", script, "settle")
    assert told in trip.chronicle()


def test_a_fights_own_power_is_used_while_it_lasts(expedition):
    trip = expedition("Ana: MU 3; hp 20; powers 2 Zap", powers=[ZAP])
    encounter = write_encounter("odnd", creature(), powers=[ZAP | {"damage": "7"}])
    trip.do(f"fight {encounter} | start | cast ana zap thug")
    assert trip["Thug"].hp == 13
    trip.do("settle | cast ana zap ana")
    assert trip["Ana"].hp == 17
