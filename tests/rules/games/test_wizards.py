"""Wizards' Realm's characters and Power Points."""

import json

import pytest

from affray.rules import AffrayError
from affray.rules.combat.power_points import power_text
from affray.rules.combat.traits import spells_left
from affray.rules.forecast.simulation import Plan, simulate
from affray.rules.log.player_view import player_view
from affray.rules.model.powers import power_table
from affray.rules.registry import game_named
from tests.fights import WR, hero, orc, warrior, write, write_encounter

MAB = "Mab: wizard; Str 9; Con 10; Dex 12; Int 16"
DART = {"name": "Dart", "cost": 100, "damage": "1", "targets": 1}
MEND = {"name": "Mend", "cost": 100, "heal": "1"}


def mab(**fields):
    attributes = {"constitution": 10, "dexterity": 12, "intelligence": 16}
    return hero("Mab", profession="wizard", powers=["Dart"], **attributes) | fields


def points(table):
    return power_text(table.state.rules, table["Mab"])


@pytest.mark.parametrize(
    ("line", "survival", "power"),
    [
        (MAB, 19, "342 of 342"),
        ("Mab: elf spellcaster; Str 9; Con 10; Dex 12; Int 16; Cha 8; App 14; Luck 3", 19, "182 of 182"),
        ("Mab: human knight; Str 13; Con 12; Int 16", 25, ""),
        ("Mab: dwergar; class miner; Str 13", 24, ""),
        ("Mab: wizard 3", 28, "242 of 242"),
        ("Mab: 2nd degree wizard; SP 12", 12, "242 of 242"),
        (f"{MAB}; PP 100", 19, "100 of 342"),
        (f"{MAB}; PP 400", 19, "400 of 400"),
        (f"{MAB}; max PP 50", 19, "50 of 50"),
        ("Mab: SP 30; PP 80", 30, "80 of 80"),
    ],
)
def test_the_points_of_a_new_character(expedition, line, survival, power):
    member = expedition(line, ruleset=WR)["Mab"]
    assert (member.max_hp, member.power_points) == (survival, power)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("add Orm: degree 1; armour 4", "hp: it is missing"),
        ("add Orm: miner; Str 12", "Write any other after the word class"),
        ("power Spark cost=0", "cost: "),
        ("power Rod kind=item cost=5", "For money, write price"),
    ],
)
def test_refusals(expedition, line, reason):
    expedition(MAB, ruleset=WR).refuse(line, reason)


def test_a_game_with_no_power_points_refuses_a_cost(fight):
    fight("odnd", warrior(), start=False).refuse("power Dart cost=5", "has no Power Points")
    with pytest.raises(AffrayError, match="has no Power Points"):
        fight("odnd", warrior(), powers=[DART])


@pytest.mark.parametrize(
    ("fields", "hp"),
    [
        ({"strength": 13, "constitution": 12}, 25),
        ({"hp": 22, "intelligence": 14, "charisma": 9, "appearance": 12}, 22),
    ],
)
def test_survival_points_in_an_encounter(fight, fields, hp):
    assert fight(WR, {"name": "Ana", "side": "party"} | fields, orc())["Ana"].hp == hp


def test_a_misspelt_profession_is_named(expedition):
    assert "Did you mean wizard?" in expedition(ruleset=WR).do("add Orm: class wizzard")


def test_a_house_profession_has_its_own_points(expedition):
    tables = {"professions": {"priest": {"times_intelligence": 5}}}
    assert expedition("Orm: priest", ruleset=WR, tables=tables)["Orm"].power_points == "77 of 77"


@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("cast mab mend", "242 of 342"),
        ("cast mab mend | cast mab mend | cast mab mend", "42 of 342"),
        ("set mab pp=100 | cast mab mend", "0 of 342"),
        ("set mab pp=99 | cast mab mend force", "0 of 342"),
        ("cast mab mend | undo", "342 of 342"),
        ("set mab pp=-42", "300 of 342"),
        ("set mab pp=-400", "0 of 342"),
        ("cast mab mend | set mab int=17", "262 of 362"),
        ("cast mab mend | advance mab", "242 of 342"),
        ("give mab Scroll of Mend | use mab scroll", "342 of 342"),
        ("cast mab mend | wait 6", "242 of 342"),
        ("cast mab mend | wait 144", "342 of 342"),
        ("cast mab mend | rest 1", "342 of 342"),
        ("option power_recovery=10 | set mab pp=0 | rest 2", "70 of 342"),
        ("option power_recovery=0 | cast mab mend | rest 9", "242 of 342"),
        ("cast mab mend | damage mab 99 | rest 1", "242 of 342"),
        ("meeting 1 Sample Goblin | fight | cast mab mend | settle", "242 of 342"),
    ],
)
def test_what_is_left(expedition, script, left):
    trip = expedition(f"{MAB}; spells Mend", ruleset=WR, powers=[MEND])
    trip.do(script)
    assert trip["Mab"].power_points == left


def test_a_spell_is_refused_one_point_short_or_past_its_given_number(expedition):
    trip = expedition(f"{MAB}; PP 99; spells 1 Mend", ruleset=WR, powers=[MEND])
    trip.refuse("cast mab mend", "has 99 Power Points, and Mend costs 100")
    trip.do("set mab pp=300 | cast mab mend")
    trip.refuse("cast mab mend", "has no use of Mend left")


@pytest.mark.parametrize(("options", "is_marked"), [({}, True), ({"power_recovery": 50}, False)])
def test_recovery_is_marked_as_a_stand_in_unless_it_is_the_gms(expedition, options, is_marked):
    told = expedition(f"{MAB}; PP 300", ruleset=WR, **options).do("rest 1")
    assert "has 342 of 342." in told and ("342.†" in told) == is_marked


def test_a_spoiled_spell_is_paid_for(fight):
    table = fight(WR, orc(), mab(), powers=[DART], declared_spells=True)
    table.do("declare mab dart", "damage mab 1")
    assert points(table) == "242 of 342"


@pytest.mark.parametrize("kind", ["spell", "ability"])
def test_a_power_with_a_cost_is_saved_as_it_was(kind):
    power = game_named(WR).own_power(DART | {"kind": kind})
    assert game_named(WR).own_power(power_table(power)) == power


def test_a_race_is_a_tag_and_every_attribute_can_be_saved_on(fight):
    bane = DART | {"only": ["goblin"], "save": "int", "targets": 2}
    table = fight(WR, mab(), orc("Grik", race="goblin", intelligence=5), orc(), powers=[bane])
    table.do("cast mab dart foes save=6")
    assert (table["Grik"].hp, table["Orc"].hp) == (19, 20)


def test_a_forecast_casts_only_what_the_points_pay_for(fight):
    table = fight(WR, mab(hp=5000), orc(hp=50), powers=[DART])
    results = simulate(Plan(table.state, 1), range(2))
    assert results.spells["party"] == 2 * 3 == 2 * spells_left(table.state.rules, table["Mab"])
    assert not results.refusals


def test_the_players_see_only_their_own_points(fight):
    table = fight(WR, mab(), mab(name="Orm", side="foes"), powers=[DART])
    table.do("cast mab dart orm")
    ours, theirs = player_view(table.state, cards=True).combatants
    assert (ours.card.power_points, ours.card.spells[0].cost) == ("242 of 342", 100)
    assert "342" not in repr(theirs)


def test_the_points_in_json(cli):
    path = write_encounter(WR, mab(), orc(), powers=[DART])
    cli("do", path, "start", "cast mab dart orc")
    shown = json.loads(cli("show", path, "--json").out)["combatants"][0]
    assert (shown["power_points"], shown["max_power_points"]) == (242, 342)


@pytest.mark.parametrize(("terms", "earned"), [("", 0), ("award=0", 0), ("award=50", 50)])
def test_a_settlement_says_when_nobody_gave_the_experience(expedition, terms, earned):
    trip = expedition(MAB, ruleset=WR)
    told = trip.do("meeting 1 Sample Goblin | fight | damage foes 99", f"settle {terms}")
    assert trip["Mab"].xp == earned and ("No experience was given" in told) == (not terms)


def test_a_wizard_in_a_key_is_read_as_a_character(expedition):
    trip = expedition(MAB, ruleset=WR, check_chance=0)
    trip.open_key("1. Tower. Orm, a 3rd degree wizard (Int 15).\n2. Stair. Bare.")
    trip.do("go 1 | fight")
    assert (trip["Orm"].max_hp, trip["Orm"].power_points) == (28, "322 of 322")


def test_the_first_delve_has_a_wizard_and_one_room_to_avoid(cli):
    party = write("party.toml", game_named(WR).text("party.toml"))
    cli("campaign", "new", "c.toml", "--from", party)
    members = json.loads(cli("campaign", "show", "c.toml", "--json").out)["party"]
    assert [one["name"] for one in members if one.get("power_points") and one["powers"]] == ["Mab"]
    found = json.loads(cli("adventure", "--party", "c.toml", "--fights", 20, "--seed", 1, "--json").out)
    worst, next_worst, *_ = sorted(room["wins"] for room in found["rooms"])
    assert worst < 0.4 and next_worst > 0.8
