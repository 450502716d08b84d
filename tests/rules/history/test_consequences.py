"""What a correction does to later flights and forced blows, and what it says of deaths and results."""

import pytest

from affray.rules.errors import WrongTime
from affray.rules.history.playback import playback_for
from affray.saves.sessions.reading import read_campaign
from tests.fights import RULESETS, WR, creature, hero, orc, warrior, write_encounter

FIGHT = "meeting 1 orc | fight | start"


@pytest.mark.parametrize(
    "flight, result",
    [
        ("set ana,bor status=fled", "The party fled"),
        ("set ana status=fled | set bor status=fled", "The party fled"),
        ("set ana,bor status=surrendered", "Won by foes"),
        ("set ana status=fled", "Broken off"),
    ],
)
def test_one_who_lives_after_all_leaves_with_the_whole_party(expedition, flight, result):
    trip = expedition("Ana", "Bor", "Zed")
    trip.do("damage zed 99", FIGHT, flight, "settle")
    before = trip.chronicle(), trip.meeting
    assert trip.do("amend 4 damage zed 1").splitlines()[1:] == ["Zed no longer dies."]
    assert result in trip.chronicle() and trip.meeting == before[1]
    trip.do("amend 4 damage zed 99")
    assert (trip.chronicle(), trip.meeting) == before


@pytest.mark.parametrize("script, number", [(f"damage ana 1 | {FIGHT}", 3), (f"{FIGHT} | damage ana 1", 6)])
def test_the_rest_still_flee_when_one_of_them_has_died(expedition, script, number):
    trip = expedition("Ana", "Bor")
    trip.do(script, "set ana,bor status=fled | settle", f"amend {number} damage ana 99")
    assert "The party fled" in trip.chronicle() and trip.each("status") == ["dead", "active"]


def test_a_flight_that_a_correction_has_changed_passes_the_audit(cli, camp):
    camp.begin("odnd", warrior(), warrior("Zed"))
    camp.do("damage zed 99", *FIGHT.split(" | "), "set ana status=fled", "settle", "amend 1 damage zed 1")
    assert "OK" in cli("check", camp.file).out


def test_a_fights_new_result_is_named(expedition):
    trip = expedition()
    trip.do(FIGHT, "damage orc 99 | settle")
    assert "Orc now ends differently: Broken off after 1 round." in trip.do("amend 5 damage orc 0")
    assert "differently" not in trip.do("amend 1 add Anna: warrior 1; hp 20")


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_death_is_named_although_they_were_raised_later(expedition, ruleset):
    trip = expedition("Ana", "Bor", ruleset=ruleset)
    trip.do(f"fight {write_encounter(ruleset, orc() if ruleset == WR else creature())} | start")
    trip.do("damage bor 999 | damage @foes 999 | settle | set bor status=active hp=1")
    assert "Bor no longer dies." in trip.do("amend 5 damage bor 1")
    assert "Bor now dies." in trip.do("amend 5 damage bor 999")
    assert "dies" not in trip.do("amend 5 damage bor 998").partition("\n")[2]


@pytest.mark.parametrize("line, why", [("damage ana 99", "dead"), ("set ana absent=true", "absent")])
def test_a_member_who_takes_no_part_is_not_called_a_stranger(expedition, line, why):
    trip = expedition("Ana", "Bor")
    trip.do("damage ana 1", FIGHT, "damage orc 1 by=ana")
    assert f"No longer happens (Ana is {why}" in trip.do(f"amend 3 {line}")
    trip.refuse("damage an 1", f"Ana is {why}")


@pytest.mark.parametrize("line, why", [("damage orc1 99", "dead"), ("effect orc1 asleep", "asleep")])
def test_an_old_force_does_not_cover_a_new_helplessness(expedition, line, why):
    trip = expedition()
    trip.do("meeting 2 orcs | fight | start | note x | attack orc1 ana hit=1")
    trip.do("attack orc1 ana hit=19 damage=6 force")
    assert f"No longer happens (Orc 1 is {why}): Forced" in trip.do(f"amend 5 {line}")
    assert trip["Ana"].hp == 20
    assert trip.do("amend 5 note y") and trip["Ana"].hp == 14


def test_a_blow_that_was_forced_on_the_dead_stays(expedition):
    trip = expedition()
    trip.do("meeting 2 orcs | fight | start | damage ana 1 | damage orc1 99")
    trip.do("attack orc1 ana hit=19 damage=6 force | amend 5 damage ana 2")
    assert trip["Ana"].hp == 12


@pytest.mark.parametrize("line", ["undo", "Redo", "reroll", "drop 1", "amend 1 note x"])
def test_a_step_cannot_be_changed_into_an_undo_or_a_correction(expedition, line):
    expedition().refuse(f"amend 1 {line}", "To strike it out, write: drop 1")


def test_the_log_counts_the_steps_that_a_correction_left_out(cli, camp):
    camp.begin("odnd", warrior()).do(*FIGHT.split(" | "), "damage orc 99", "settle", "wait", "rest 1")
    assert camp.do("drop 5").out.count("No longer happens") == 2
    log = cli("log", camp.file).out
    assert log.count("No longer happens") == 2 and "That left out 2 later steps." in log


@pytest.mark.parametrize("players", [False, True])
def test_there_is_no_recap_between_fights(camp, players):
    camp.begin(WR, hero()).do(f"fight {write_encounter(WR, orc())}", "start", "damage @foes 999", "settle")
    with pytest.raises(WrongTime, match="between fights"):
        playback_for(read_campaign(camp.file)[0].history, players).recap()


def test_the_gm_is_told_whom_a_fight_is_with_although_they_hide(expedition):
    trip = expedition(check_every=0)
    trip.open_key("# The Pit\n\n1. Den. An ogre (AC 5, HD 4+1, hp 19).\n2. Hall. Dust.\n")
    trip.do("go 1 | fight | start | set ogre hidden=true | settle")
    assert trip.do("go 1 | fight") == "A fight begins: Ogre."
    trip.do("start | settle")
    assert trip.chronicle(players=True).splitlines()[-2] == "A fight"
