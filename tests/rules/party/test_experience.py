"""Who earns experience, and how much."""

import pytest

from tests.fights import WR

PIP = "Pip: hireling; level 0; hp 3"


def fight_with(figures, ruleset="odnd"):
    """The script that starts a fight in which a foe called Foe is the only one."""
    other = {"ept": "Mrúr", WR: "Sample Goblin"}.get(ruleset, "Orc")
    return f'meeting 1 {other} | fight | add Foe side=foes hp=5 {figures} | remove "{other}" | start'


@pytest.mark.parametrize("ruleset, xp", [("odnd", 50), ("ept", 50), ("basic", 50), (WR, 0)])
def test_a_coin_earns_a_point_shared_except_in_wizards_realm(expedition, ruleset, xp):
    trip = expedition("Ana", "Bor", ruleset=ruleset)
    trip.do("loot 100")
    assert (trip.treasure, trip.each("xp")) == (100, [xp, xp])


@pytest.mark.parametrize(
    "earning", ["loot 300", "award 300", f"{fight_with('hd=3')} | damage foe 99 | settle"]
)
@pytest.mark.parametrize(
    "script, xp",
    [
        ("", [150, 150]),
        (f"add {PIP}", [120, 120, 60]),
        ("add Pip: henchman; level 0; hp 3", [120, 120, 60]),
        ("add Pip: retainer; level 0; hp 3", [120, 120, 60]),
        ("add Pip: torchbearer; level 0; hp 3", [120, 120, 60]),
        ("add Pip: porter; level 0; hp 3", [120, 120, 60]),
        ("set bor share=2", [100, 200]),
        ("set bor share=0", [300, 0]),
        ("set bor share=6", [42, 257]),
        ("set bor absent=true", [300, 0]),
        ("damage bor 99", [300, 0]),
        ("set bor hp=0 status=down", [150, 150]),
        ("add Mule side=party", [150, 150, 0]),
        ("add Mule side=party share=1", [100, 100, 100]),
    ],
)
def test_the_living_who_are_here_divide_it_by_their_shares(expedition, earning, script, xp):
    trip = expedition("Ana", "Bor")
    trip.do(script, earning)
    assert trip.each("xp") == xp


@pytest.mark.parametrize(
    "script, xp",
    [
        ("damage bor 99", [300, 0]),
        ("set bor status=fled", [150, 150]),
        ("add Ally side=party profession=fighter level=1 hp=5", [150, 150]),
    ],
)
def test_those_who_die_in_the_fight_and_allies_take_no_share(expedition, script, xp):
    trip = expedition("Ana", "Bor")
    trip.do(fight_with("hd=2"), script, "damage foe 99 | settle treasure=100")
    assert trip.each("xp") == xp


@pytest.mark.parametrize(
    "ruleset, figures, xp",
    [
        ("odnd", "hd=1/2", 100),
        ("odnd", "hd=1-1", 100),
        ("odnd", "hd=4", 400),
        ("odnd", "hd=4+1", 500),
        ("ept", "hd=1", 50),
        ("ept", "hd=4+1", 200),
        ("basic", "hd=2", 20),
        ("basic", "hd=2*", 25),
        (WR, "", 0),
    ],
)
def test_what_a_slain_foe_earns(expedition, ruleset, figures, xp):
    trip = expedition(ruleset=ruleset)
    trip.do(fight_with(figures, ruleset), "damage foe 99 by=ana | settle")
    assert trip["Ana"].xp == xp


@pytest.mark.parametrize(
    "blow, xp",
    [
        ("damage foe 99 by=ana", [200, 0]),
        ("damage foe 4 by=ana | damage foe 1 by=bor", [0, 200]),
        ("damage foe 99", [0, 0]),
        ("give ana Eye of Doom (5 charges) | use ana eye foe", [100, 0]),
        ("effect foe asleep", [100, 100]),
    ],
)
def test_in_petal_throne_it_goes_to_whoever_felled_the_foe_and_half_by_an_eye(expedition, blow, xp):
    trip = expedition(
        "Ana", "Bor", ruleset="ept", gear=[{"name": "Eye of Doom", "damage": "99", "charges": 9}]
    )
    trip.do(fight_with("hd=4", "ept"), blow, "settle defeated=all")
    assert trip.each("xp") == xp


@pytest.mark.parametrize(
    "overcome",
    ["effect foe asleep", "effect foe controlled by=ana", "set foe status=captured", "set foe status=fled"],
)
@pytest.mark.parametrize(
    "settle, xp", [("settle", 0), ("settle defeated=all", 200), ("settle defeated=foe", 200)]
)
def test_foes_who_live_earn_experience_only_if_the_gm_says(expedition, overcome, settle, xp):
    trip = expedition()
    trip.do(fight_with("hd=2"), overcome, settle)
    assert trip["Ana"].xp == xp


def test_a_foe_who_fights_on_cannot_be_counted_as_beaten(expedition):
    trip = expedition()
    trip.do(fight_with("hd=2"))
    trip.refuse("settle defeated=foe", "is nobody who")
    trip.do("settle defeated=all")
    assert trip["Ana"].xp == 0


@pytest.mark.parametrize(
    "scaled, level, xp", [(False, 4, 200), (True, 1, 200), (True, 2, 200), (True, 3, 133), (True, 4, 100)]
)
def test_scaled_experience(expedition, scaled, level, xp):
    trip = expedition(f"Ana: fighter {level}; hp 20; xp 0", scaled_experience=scaled)
    trip.do(fight_with("hd=2"), "damage foe 99 | settle")
    assert trip["Ana"].xp == xp


@pytest.mark.parametrize(
    "ruleset, line, xp",
    [
        ("odnd", "fighter 1; Str 6", 800),
        ("odnd", "fighter 1; Str 7", 900),
        ("odnd", "fighter 1; Str 12", 1000),
        ("odnd", "fighter 1; Str 13", 1050),
        ("odnd", "fighter 1; Str 15", 1100),
        ("odnd", "cleric 1; Str 15", 1000),
        ("odnd", "cleric 1; Wis 15", 1100),
        ("odnd", "MU 1; Int 15", 1100),
        ("basic", "fighter 1; Str 15", 1050),
        ("basic", "fighter 1; Str 16", 1100),
        ("ept", "warrior 1; Str 80", 1000),
        ("ept", "warrior 1; Str 81", 1050),
        ("ept", "warrior 1; Str 96; Con 96", 1150),
        ("ept", "priest 1; Str 96", 1000),
        ("ept", "priest 1; Int 96", 1100),
        ("ept", "warrior 3", 1000),
        ("ept", "warrior 4", 500),
        ("ept", "warrior 6; Str 81", 262),
        ("ept", "warrior 10", 50),
    ],
)
def test_the_bonus_for_abilities_and_the_levels_share(expedition, ruleset, line, xp):
    trip = expedition(f"Ana: {line}; hp 9; xp 0", ruleset=ruleset)
    trip.do("loot 1000")
    assert trip["Ana"].xp == xp


@pytest.mark.parametrize(
    "options, script, xp",
    [
        ({}, "loot 3998", 3998),
        ({}, "loot 4000", 3999),
        ({}, "loot 3000 | loot 3000", 3999),
        ({}, "award 5000 ana | loot 10", 5000),
        ({"one_level_at_a_time": False}, "loot 4000", 4000),
        ({"ruleset": "odnd"}, "loot 9000", 9000),
    ],
)
def test_in_basic_an_award_stops_1_short_of_a_second_level(expedition, options, script, xp):
    trip = expedition(**{"ruleset": "basic"} | options)
    trip.do(script)
    assert trip["Ana"].xp == xp


@pytest.mark.parametrize(
    "figures, xp",
    [
        ("award=30", [30, 30, 15]),
        ("award=0", [0, 0, 0]),
        ('"award Bor"=7', [200, 7, 100]),
        ('"award Bor"=0', [200, 0, 100]),
        ('award=30 "award Bor"=45', [30, 45, 15]),
    ],
)
def test_a_figure_in_the_settlement_takes_the_place_of_the_games(expedition, figures, xp):
    trip = expedition("Ana", "Bor", PIP)
    trip.do(fight_with("hd=5"), f"damage foe 99 | settle {figures}")
    assert trip.each("xp") == xp


def test_an_award_to_those_who_are_named_is_for_each(expedition):
    trip = expedition("Ana", "Bor", PIP)
    trip.do("award 50 ana,pip")
    assert trip.each("xp") == [50, 0, 50]
    trip.do("set ana,bor,pip absent=true")
    trip.refuse("award 50", "Nobody is here")


@pytest.mark.parametrize("name", ["All", "No"])
def test_a_foes_name_is_not_taken_for_all_or_for_none(expedition, name):
    trip = expedition()
    trip.do(fight_with("hd=2"), f"add {name} side=foes hd=3 | effect @foes asleep | settle defeated={name}")
    assert trip["Ana"].xp == 300
