"""A lone fight that becomes a campaign's first, and what a campaign takes for an encounter."""

import pytest

from affray.saves.sessions.campaigns import campaign_in_a_fight
from affray.saves.sessions.opening import open_session
from tests.fights import creature, warrior, write_encounter

ANA = "add Ana: fighter 3; hp 9; xp 4500; side party"


@pytest.fixture
def after(camp):
    """Makes a campaign of a lone fight that has had these commands."""

    def make(*lines):
        with open_session(write_encounter("odnd", creature(), warrior("Bor"))) as fight:
            for line in lines:
                fight.run(line)
            campaign_in_a_fight(camp.file, "Band", fight, "party")
        return camp

    return make


def test_a_foe_never_takes_the_place_of_a_member_whose_coming_was_undone(after):
    camp = after("note first", ANA)
    camp.do("undo", "add Orc hd=1", "settle")
    assert [one["name"] for one in camp["party"]] == ["Bor"]


@pytest.mark.parametrize(
    "lines, xp", [(("start", "set ana level=2"), 2000), (("set ana level=2", "start"), 4500)]
)
def test_a_level_that_was_drained_in_the_fight_must_be_earned_again(after, lines, xp):
    camp = after(ANA, *lines)
    camp("settle")
    assert camp["Ana"]["xp"] == xp


def test_an_option_that_was_changed_twice_passes_the_audit(cli, after):
    camp = after("option at_zero=down", "option at_zero=dead")
    assert "OK" in cli("check", camp.file).out


def test_a_campaign_is_refused_as_an_encounter(camp):
    camp.begin("odnd", warrior()).do("note first")
    assert "it is a campaign, not a fight" in camp("fight", camp.file, expect=1).err


@pytest.mark.parametrize("taken_back", [None, ("undo", "undo"), ("drop 1", "drop 2")])
def test_a_rule_from_before_the_campaign_lasts_only_while_its_step_does(after, taken_back):
    camp = after("option at_zero=down", "power Zap damage=d6")
    camp.do(*taken_back or (), "settle", "damage bor 99")
    with open_session(camp.file) as session:
        kept = bool(session.state.rules.find_power("Zap"))
    assert (camp["Bor"]["status"], kept) == (("dead", False) if taken_back else ("down", True))
