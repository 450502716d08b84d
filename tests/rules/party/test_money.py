"""Money, load, wages and supplies."""

from fractions import Fraction

import pytest

from affray.rules import AffrayError

ANA, BOR = "Ana: fighter 1; hp 9", "Bor: fighter 1; hp 9"
PIP = "Pip: torchbearer; hp 3; wage 1"


@pytest.mark.parametrize(
    ("script", "coins"),
    [
        ("loot 5sp | loot 5sp", "10 silver"),
        ("loot 10 | treasure -9sp", "9 gold, 1 silver"),
        ("loot 10 gp 20 sp | pay 9 sp", "10 gold, 11 silver"),
        ("loot 10 gp 20 sp | pay 11", "10 silver"),
        ("loot 1 pp | pay 1 cp", "4 gold, 99 copper"),
        ("loot 2 gp, 2 gems at 50 | pay 1 gem at 50", "2 gold, 1 gem at 50"),
        ("loot 2 gp, 2 gems at 50 | pay 3", "49 gold, 1 gem at 50"),
        ("loot 1 gem at 50 | loot 2 gems at 50", "3 gems at 50"),
        ("loot 100 | stash 60", "40 gold"),
        ("loot 100 | stash | fetch 30", "30 gold"),
        ("loot 100 | stash 60 | pay 50", "nothing"),
        ("loot 7 gp 5 sp, 3 gems at 50 | split", "1 gold, 1 silver, 1 gem at 50"),
    ],
)
def test_coins_keep_their_kinds(expedition, script, coins):
    trip = expedition(ANA, BOR, ruleset="basic")
    trip.do(script)
    assert trip.coins == coins


@pytest.mark.parametrize(
    ("script", "treasure", "purses"),
    [
        ("buy ana sword", 100, [13, 0, 0]),
        ("buy ana plate mail", 73, [0, 0, 0]),
        ("buy bor 6 torches", 99, [23, 0, 0]),
        ("buy bor 12 torches", 98, [23, 0, 0]),
        ("buy bor 3 torches", "99.5", [23, 0, 0]),
        ("buy bor 1 torch", "99.82", [23, 0, 0]),
        ("buy bor harp price=7sp", "99.3", [23, 0, 0]),
        ("buy ana,bor rope, lantern", 89, [12, 0, 0]),
        ("buy ana horse price=124 force", 0, [0, 0, 0]),
        ("pay 100", 0, [23, 0, 0]),
        ("pay 23 from=ana", 100, [0, 0, 0]),
        ("pay 5 sp from=ana to=bor", 100, ["22.5", "0.5", 0]),
        ("pay 10 to=pip", 90, [23, 0, 10]),
        ("pay all from=ana pool", 123, [0, 0, 0]),
        ("split", 0, [63, 40, 20]),
        ("split 12", 90, [27, 4, 2]),
        ("set bor absent=true | split", 1, [89, 0, 33]),
        ("damage bor 99 | split", 1, [89, 0, 33]),
        ("stash | stash from=ana | buy ana plate mail", 73, [0, 0, 0]),
        ("give bor 4 gp 5 sp", 100, [23, "4.5", 0]),
        ("wait 143", 100, [23, 0, 0]),
        ("wait 144", 99, [23, 0, 1]),
        ("rest 7", 93, [23, 0, 7]),
        ("rest 103", 0, [23, 0, 100]),
        ("rest 103 | treasure +10 | pay wages", 7, [23, 0, 103]),
        ("set pip absent=true | rest 7", 100, [23, 0, 0]),
    ],
)
def test_who_has_the_money(expedition, script, treasure, purses):
    trip = expedition(f"{ANA}; 23 gp", BOR, PIP)
    trip.do("treasure 100", script)
    assert (trip.treasure, trip.each("purse")) == (Fraction(treasure), list(map(Fraction, purses)))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("pay 101", "the party has only 100"),
        ("pay 24 from=ana", "Ana has only 23"),
        ("buy ana horse price=124", "Ana and the party have only 123"),
        ("buy ana Sword +1", "has no price for"),
        ("buy ana swrod", "Did you mean sword?"),
        ("split 101", "has only 100"),
        ("split 1", "won't divide"),
        ("stash 101", "carries only 100 gold"),
        ("fetch", "has stashed nothing"),
        ("pay wages", "No wages are owed"),
        ("pay 5 from=ana to=ana", "from one to another"),
        ("set ana purse=lots", "purse: "),
        ("set ana wage=2d6", "needs a roll"),
    ],
)
def test_refusals(expedition, line, reason):
    trip = expedition(f"{ANA}; 23 gp", BOR)
    trip.do("treasure 100")
    trip.refuse(line, reason)


@pytest.mark.parametrize(
    ("ruleset", "line", "purse", "gear"),
    [
        ("odnd", f"{ANA}; 23gp; 5 sp", "23.5", {}),
        ("odnd", f"{ANA}; gear rope, 23 gp", 23, {"rope": 1}),
        ("odnd", "Ana: normal man; hp 3; purse 4 gold; wage 5 sp a day", 4, {}),
        ("basic", "Ana: porter; hp 3; gear quiver of 20 arrows", 0, {"arrows": 20}),
        ("ept", "Ana: normal man; hp 3; 65 Káitars; gear 2 weeks' rations", 65, {"rations": 14}),
        ("wizards-realm", "Ana: hireling; 24 SP; 3 gp", 3, {}),
    ],
)
def test_a_characters_line(expedition, ruleset, line, purse, gear):
    ana = expedition(line, ruleset=ruleset)["Ana"]
    assert (ana.purse, ana.gear) == (Fraction(purse), gear)


def test_house_rules_and_gear_tables_price_and_weigh_things(expedition):
    tables = {"equipment": {"sword": {"price": "5 sp"}, "ladder": {"price": 3, "weight": 200}}}
    trip = expedition(f"{ANA}; 23 gp", tables=tables, gear=[{"name": "Anvil", "price": 19, "weight": 700}])
    trip.do("buy ana sword, ladder, anvil")
    assert (trip["Ana"].purse, trip["Ana"].load) == (Fraction(1, 2), 50 + 200 + 700 + 5)


@pytest.mark.parametrize(
    ("ruleset", "coins", "move"),
    [
        *(
            ("odnd", *case)
            for case in [(750, 240), (751, 180), (1500, 120), (1501, 60), (3000, 60), (3001, 0)]
        ),
        *(("basic", *case) for case in [(400, 120), (401, 90), (800, 60), (801, 30), (1600, 30), (1601, 0)]),
        *(("ept", *case) for case in [(13000, 120), (13001, 90), (17301, 60), (26000, 60), (26001, 0)]),
    ],
)
def test_the_pace_that_a_load_allows(expedition, ruleset, coins, move):
    trip = expedition(ruleset=ruleset)
    told = trip.do(f"loot {coins}")
    assert (trip["Ana"].load, trip["Ana"].move) == (coins, move)
    assert ("slow" in told) == (move < (240 if ruleset == "odnd" else 120))


@pytest.mark.parametrize(
    ("script", "loads"),
    [
        ("", [560, 0]),
        ("loot 500", [560, 500]),
        ("loot 601", [581, 580]),
        ("loot 9000", [4780, 4780]),
        ("loot 9000 | stash", [560, 0]),
        ("loot 100 | set bor absent=true", [660, 0]),
        ("loot 100 | damage bor 99", [660, 0]),
        ("add Mule | loot 2000", [560, 0, 2000]),
        ("add Mule | loot 2300", [560, 300, 2000]),
        ("add Mule | loot 4100", [560, 100, 4000]),
        ("give bor rope, lantern, harp", [560, 80]),
        ("give bor 2 Potion of Healing, Sword +1", [560, 80]),
        ("loot 2 jewellery at 900, 3 gems at 50", [560, 23]),
        ("give bor 50 gp | stash 20 from=bor", [560, 30]),
    ],
)
def test_who_carries_what(expedition, script, loads):
    trip = expedition(f"{ANA}; plate; sword", BOR, ruleset="basic")
    trip.do(script)
    assert trip.each("load") == loads


@pytest.mark.parametrize(
    ("gear", "shots", "left", "runs_out"),
    [
        ("3 arrows", 1, {"arrows": 2}, False),
        ("3 arrows", 2, {"arrow": 1}, False),
        ("3 arrows", 3, {}, True),
        ("3 arrows", 4, {}, True),
        ("arrows", 2, {"arrows": 1}, False),
        ("crossbow, 3 arrows, 2 bolts", 1, {"crossbow": 1, "arrows": 3, "bolt": 1}, False),
        ("javelin, 3 arrows", 1, {"javelin": 1, "arrows": 3}, False),
        ("3 silver arrows, 3 arrows", 1, {"silver arrows": 3, "arrows": 2}, False),
        ("bolt of silk", 1, {"bolt of silk": 1}, False),
    ],
)
@pytest.mark.parametrize("ruleset", ["basic", "ept"])
def test_shots_spend_what_is_listed(expedition, ruleset, gear, shots, left, runs_out):
    trip = expedition(ruleset=ruleset)
    trip.do(
        f"give ana {gear}", f"meeting {'Mrúr' if ruleset == 'ept' else 'Wolf'} | fight", "add Foe hd=1 hp=20"
    )
    told = trip.do(*["shoot ana foe hit=1 force"] * shots)
    assert (trip["Ana"].gear, "is out of" in told) == (left, runs_out)


@pytest.mark.parametrize(
    ("script", "left", "runs_out"),
    [
        ("wait 143", {"rations": 7}, False),
        ("wait 144", {"rations": 6}, False),
        ("rest 6", {"ration": 1}, False),
        ("rest 7", {}, True),
        ("rest 9", {}, True),
        ("rest 7 | rest 1", {}, False),
        ("set ana absent=true | rest 2", {"rations": 7}, False),
    ],
)
def test_a_day_eats_a_ration(expedition, script, left, runs_out):
    trip = expedition(f"{ANA}; gear 7 rations", BOR)
    told = trip.do(script)
    assert (trip["Ana"].gear, "is out of" in told) == (left, runs_out)


KEY = "1. Vault. Treasure: a sword +1, a potion of healing.\n2. Den. 2 orcs.\n"


def test_what_was_found_stays_until_it_is_taken(expedition):
    trip = expedition(ANA, BOR, check_every=0)
    trip.open_key(KEY)
    trip.do("go 1 | loot | give ana sword | go 2 | fight | damage orc* 99 | settle")
    assert (trip["Ana"].gear, trip.to_share) == ({"Sword +1": 1}, {"Potion of Healing": 1})
    trip.do("lose ana sword here", 'share ana=potion bor="Sword +1"')
    assert trip.each("gear") == [{"Potion of Healing": 1}, {"Sword +1": 1}] and not trip.to_share
    trip.refuse("share ana=potion", "is not among the things that were found")


def test_the_fallen_keep_their_things_until_the_party_wins_the_room(expedition):
    trip = expedition(ANA, check_every=0)
    trip.open_key(KEY)
    trip.do("go 2 | fight | give orc1 key, 5 gp | damage orc1 99 | set ana status=fled | settle")
    assert (trip.to_share, trip.treasure) == ({}, 0)
    trip.do("go 1 | go 2 | fight | damage orc* 99 | settle")
    assert (trip.to_share, trip.treasure) == ({"key": 1}, 5)


@pytest.mark.parametrize(
    ("script", "effects", "oil"),
    [
        ('use ana torch | wait 2 | give bor "lit torch" from=ana', [{}, {"torch": 40}], {}),
        ("use ana torch | use ana torch | give bor torch from=ana", [{}, {"torch": 60}], {}),
        ("use ana torch | give bor torch from=ana", [{"torch": 60}, {}], {}),
        ('use ana torch | effect ana torch for="2 turns"', [{"torch": 20}, {}], {}),
        (
            "use ana lantern | wait 4 | damage ana 99 | give bor lantern from=ana",
            [{}, {"lantern": 200}],
            {"Lantern": 0},
        ),
        (
            "give bor lantern | use bor lantern | wait 2 | use ana lantern | give bor lit lantern from=ana",
            [{}, {"lantern": 220}],
            {"Lantern": 240},
        ),
        ("give bor candle | use bor candle", [{}, {"candle": 60}], {}),
        ("give bor hooded lantern | use bor lantern", [{}, {"lantern": 240}], {"Lantern": 0}),
    ],
)
def test_a_light_changes_hands_with_the_time_that_it_has_left(expedition, script, effects, oil):
    trip = expedition(f"{ANA}; gear 2 torches, lantern", BOR)
    trip.do(script)
    assert (trip.each("effects"), trip["Bor"].charges) == (effects, oil)


def test_one_coin_is_named_in_the_singular(expedition):
    trip = expedition(ruleset="ept")
    assert "pays 1 Káitar to Ana" in trip.do("loot 5", "pay 1 to=ana")
    trip.do("pay 2 to=ana")
    assert trip["Ana"].purse == 3


def test_wages_that_the_treasure_cannot_meet_are_refused_until_a_purse_is_pooled(expedition):
    trip = expedition(f"{ANA}; 23 gp", PIP)
    trip.do("rest 2")
    with pytest.raises(AffrayError, match="less than a day's wage"):
        trip.do("pay wages")
    trip.do("pay 5 from=ana pool | pay wages")
    assert (trip.treasure, trip.each("purse")) == (3, [18, 2])
