"""The marching order, and who begins a fight in the rear."""

import pytest

PARTY = ("Ana", "Bor", "Cleo", "Zed")
MARCH = "march ana,bor cleo zed"
FIGHT = "meeting an ogre | fight"


@pytest.mark.parametrize(
    "script, ranks, rear",
    [
        ("", "Ana,Bor,Cleo,Zed", ""),
        ("set bor rear=true", "Ana,Cleo,Zed Bor", "Bor"),
        (MARCH, "Ana,Bor Cleo Zed", "Cleo Zed"),
        ("march zed", "Zed Ana,Bor,Cleo", "Ana Bor Cleo"),
        (f"{MARCH} | march zed,cleo,bor,ana", "Zed,Cleo,Bor,Ana", ""),
        (f"{MARCH} | march zed | undo", "Ana,Bor Cleo Zed", "Cleo Zed"),
        (f"{MARCH} | damage ana 99", "Bor Cleo Zed", "Cleo Zed"),
        (f"{MARCH} | set ana,bor absent=true", "Cleo Zed", "Zed"),
        (f"{MARCH} | set ana absent=true | set ana absent=false", "Ana,Bor Cleo Zed", "Cleo Zed"),
        (f"{MARCH} | effect ana,bor asleep", "Ana,Bor Cleo Zed", "Zed"),
        (f"{MARCH} | add Eve: MU 1; hp 3", "Ana,Bor Cleo Zed Eve", "Cleo Eve Zed"),
        (f"{MARCH} | order zed before ana", "Zed,Ana,Bor Cleo", "Cleo"),
        (f"{MARCH} | set ana rear=true", "Bor Cleo Zed Ana", "Ana Cleo Zed"),
        (f"{MARCH} | {FIGHT} | set zed rear=false | damage ogre 99 | settle", "Ana,Bor Cleo Zed", "Cleo Zed"),
    ],
)
def test_all_but_the_first_rank_begin_in_the_rear(expedition, script, ranks, rear):
    trip = expedition(*PARTY)
    trip.do(script)
    assert trip.ranks == ranks
    trip.do(FIGHT)
    assert [name for name in trip.in_the_rear if not trip[name].absent] == rear.split()


@pytest.mark.parametrize(
    "line, reason", [("march ana ana", "two ranks"), ("march ana nobody", "nobody"), ("march", "is missing")]
)
def test_an_order_that_is_refused(expedition, line, reason):
    expedition(*PARTY).refuse(line, reason)


def test_a_keys_archers_begin_in_the_rear(expedition):
    trip = expedition()
    trip.open_key("1. Gate. 2 Goblins (AC 6, HD 1-1, hp 3). 2 Goblin Archers (AC 7, HD 1-1, hp 3).")
    trip.do("go 1 | fight")
    assert trip.in_the_rear == ["Goblin Archer 1", "Goblin Archer 2"]


@pytest.mark.parametrize(
    "beast, attacks", [("add Mule side=party", False), ("add Mule side=party damage=d4", True)]
)
def test_an_animal_with_no_attack_stays_out_of_a_groups(expedition, beast, attacks):
    trip = expedition("Ana", "Bor")
    told = trip.do(beast, FIGHT, "set ogre hp=99 | start | attack @party ogre")
    assert "Ana" in told and ("Mule" in told) == attacks
