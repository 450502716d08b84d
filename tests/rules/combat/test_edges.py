"""The edges of rules that other tests only pass through."""

import pytest

from affray.rules.campaign.rest import days_to_heal
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import parse_treasure
from affray.rules.registry import game_named
from tests.fights import creature, warrior


def mage(*powers, **fields):
    return warrior("Zed", **{"profession": "magic user", "level": 9, "powers": list(powers)} | fields)


def zap(**keys):
    return [{"name": "Zap", **keys}]


def test_each_of_several_takes_their_own_typed_save(fight):
    told = fight("ept", warrior(), warrior("Bor"), creature()).do("save ana,bor poison roll=20,1")
    assert "Ana saves" in told and "Bor fails" in told


@pytest.mark.parametrize("written", ["2 Zap", "Zap x2", "Zap ×2", "Zap (2)"])
def test_a_number_of_uses_is_read_before_or_after_the_name(fight, written):
    table = fight("odnd", mage(written), creature(), powers=zap(damage="1"))
    assert "(1 left)" in table.do("cast zed zap thug")


def test_one_who_rises_has_half_their_points_unless_told_otherwise(fight):
    table = fight("odnd", creature(hp=20, rises="1 round"), warrior(profession="fighter"))
    table.do("damage thug 20", "round", "round")
    assert (table["Thug"].status, table["Thug"].hp) == ("active", 10)


def test_a_percentage_may_be_100_and_no_more(fight):
    table = fight(
        "ept", mage("Zap", level=1), creature(routine=["bite 1 + Zap"]), powers=zap(chance=50, damage="1")
    )
    table.refuse("cast zed zap thug works=101")
    table.refuse("attack thug zed hit=15 chance=101")
    table.do("attack thug zed hit=15 chance=100")
    assert table["Zed"].hp == 19


def test_helping_a_foe_or_harming_a_friend_is_no_attack(fight):
    powers = [{"name": "Zap", "damage": "1"}, {"name": "Mend", "heal": "1"}]
    table = fight("odnd", mage("2 Zap", "Mend"), warrior(profession="fighter"), creature(), powers=powers)
    table.do("effect zed unseen until_attack", "cast zed mend thug", "cast zed zap ana force")
    assert "unseen" in table.effects("Zed")
    table.do("cast zed zap thug force")
    assert "unseen" not in table.effects("Zed")


def test_a_made_save_takes_the_lesser_of_half_and_the_dice(fight):
    table = fight(
        "odnd", mage("Zap"), creature(), powers=zap(damage="12", save="spells", saved="half or 2d6")
    )
    table.do("cast zed zap thug save=20 saved=6,6")
    assert table["Thug"].hp == 14


def test_a_rolled_number_of_dice_may_be_one(fight):
    table = fight("odnd", mage("Zap"), creature(), powers=zap(damage="(d6)d6"))
    table.do("cast zed zap thug count=1 damage=1")
    assert table["Thug"].hp == 19


def test_a_power_that_becomes_unlimited_forgets_its_spent_uses(fight):
    table = fight("odnd", mage("Zap"), creature(), powers=zap(damage="1"))
    table.do("cast zed zap thug", "power Zap kind=ability")
    assert table["Zed"].uses == {}


def test_a_drain_takes_no_ability_with_the_spells(fight):
    elf = warrior(profession="cleric", level=2, powers=["Cure Light Wounds", "Zap"])
    powers = [*zap(kind="ability", damage="1"), {"name": "Sap", "kind": "ability", "drain": 1}]
    table = fight("odnd", elf, creature(powers=["Sap"]), powers=powers)
    table.do("cast thug sap ana")
    assert table["Ana"].sheet["powers"] == ("Zap",)


def test_the_days_until_all_are_whole_go_by_the_worst_wound(fight):
    table = fight("odnd", warrior(profession="fighter", hp=5, max_hp=8), creature(hp=19, max_hp=20))
    assert days_to_heal(table.state) == 6


def test_treasure_may_be_a_range_but_not_a_subtraction():
    rules = Rulebook(game_named("odnd"))
    assert parse_treasure(rules, "2-8 gp") == parse_treasure(rules, "2d4 gp")
    with pytest.raises(AffrayError, match="no range"):
        parse_treasure(rules, "50-20 gp")


@pytest.mark.parametrize(("hit_dice", "left"), [("3", 19), ("3+1", 20)])
def test_a_limit_of_hit_dice_takes_that_many_and_no_more(fight, hit_dice, left):
    table = fight("odnd", mage("Zap"), creature(hd=hit_dice, hp=20), powers=zap(damage="1", max_hd="3"))
    table.do("cast zed zap thug")
    assert table["Thug"].hp == left
