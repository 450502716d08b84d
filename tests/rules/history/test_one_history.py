"""A campaign and its fights are one list of steps, and a correction runs through all of them."""

from contextlib import suppress
from random import Random

import pytest

from affray.rules.errors import AffrayError
from affray.rules.history.audit import differences
from affray.rules.history.changes import after_changes, changes_between
from affray.rules.history.playback import playback_for
from affray.saves.journal.step_text import StepText
from affray.saves.sessions.following import Follower
from affray.saves.sessions.opening import open_campaign
from affray.saves.sessions.reading import read_campaign
from affray.tui.web.server import display_json
from tests.fights import RULESETS, creature, seeded_demo, warrior, write, write_encounter
from tests.pace import first_quick
from tests.random_play import random_line

WIN = "start | damage @foes 99 by=ana | settle"
DEN = "# The Pit\n\n1. Den. An ogre (AC 5, HD 4+1, hp 19).\n2. Hall. Dust.\n"


def test_a_wound_before_a_fight_can_turn_out_to_have_killed_in_it(expedition):
    trip = expedition("Ana: fighter 1; hp 10", "Bor")
    trip.do("damage ana 2 | meeting 1 orc | fight | start | damage ana 6 | damage orc 99 by=bor | settle")
    told = trip.do("amend 3 damage ana 7")
    assert (trip["Ana"].status, trip.each("xp"), trip.in_a_fight) == ("dead", [0, 100], False)
    assert told.splitlines()[1:] == [
        "Ana now dies.",
        "Ana now earns 50 experience less.",
        "Bor now earns 50 experience more.",
    ]
    assert trip.do("undo") and (trip["Ana"].hp, trip.each("xp")) == (2, [50, 50])


def test_a_new_name_changes_only_the_name(expedition):
    trip = expedition("Ana: fighter 3; hp 17; gear potion of healing", "Bor")
    trip.do("meeting 2 orcs | fight | start | attack orc* ana | damage ana 8 | use ana potion of healing")
    trip.do("damage bor 99 | damage orc* 99 by=ana | settle treasure=10")
    before = trip["Ana"], trip["Bor"]
    assert trip.do("amend 1 add Zoe: fighter 3; hp 17; gear potion of healing").count("\n") == 0
    assert (trip["Zoe"], trip["Bor"]) == before


def test_a_thing_is_handed_over_once_however_often_that_is_told(expedition):
    trip = expedition("Ana: fighter 3; hp 17; gear potion of healing", "Bor")
    trip.do("note here | meeting 1 orc | fight | give bor potion of healing from=ana", WIN)
    trip.do("amend 3 give bor potion of healing from=ana")
    assert trip.each("gear") == [{}, {"Potion of Healing": 1}]


@pytest.mark.parametrize("number, line", [(3, "fight"), (6, "settle")])
def test_a_fights_first_or_last_step_can_be_dropped_and_put_back(expedition, number, line):
    trip = expedition()
    trip.do("meeting 1 orc | fight", WIN, "damage ana 2 | meeting 2 orcs | fight", WIN)
    before = trip["Ana"], trip.minutes, trip.chronicle()
    trip.do(f"drop {number}")
    assert (trip["Ana"].xp, trip.in_a_fight) == ((200, False) if line == "fight" else (0, True))
    trip.do(f"amend {number} {line}")
    assert (trip["Ana"], trip.minutes, trip.chronicle()) == before


def test_one_who_lives_after_all_has_a_share_of_all_that_follows(expedition):
    trip = expedition("Ana", "Bor")
    trip.do("meeting 1 orc | fight | damage bor 99", WIN, "loot 100 | meeting 1 orc | fight", WIN)
    trip.do("meeting 1 orc | fight")
    assert "Bor no longer dies." in trip.do("amend 5 damage bor 9")
    assert (trip.each("xp")[:2], trip["Bor"].hp, trip.in_a_fight) == ([150, 150], 11, True)


def test_a_settled_fight_stays_settled_though_a_foe_now_survives(expedition):
    trip = expedition(check_every=0)
    trip.open_key(DEN)
    trip.do("go 1 | fight", WIN)
    assert "Ogre no longer dies." in trip.do("amend 6 damage ogre 4")
    assert (trip.in_a_fight, trip.rooms["1"][0], trip["Ana"].xp) == (False, "broken off", 0)
    assert trip.do("go 1 | fight") and trip["Ogre"].hp == 15


@pytest.mark.parametrize(
    "meeting, wounds",
    [
        ("3 orcs and an ogre", {"Orc 2": 1, "Ogre": 2}),
        ("an ogre and 2 orcs", {"Orc 2": 1, "Ogre": 2}),
        ("2 goblins and an ogre", {"Goblin 2": 1, "Ogre": 2}),
        ("1 orc and an ogre", {"Ogre": 2}),
    ],
)
def test_blows_stay_with_their_targets_when_the_meeting_is_corrected(expedition, meeting, wounds):
    trip = expedition()
    trip.do("meeting 2 orcs and an ogre | fight | set @foes hp=9 max_hp=9 | damage orc2 1 | damage ogre 2")
    trip.do(f"amend 2 meeting {meeting}")
    lost = {name: trip[name].max_hp - trip[name].hp for name in trip.names}
    assert {name: points for name, points in lost.items() if points} == wounds


def test_survivors_stay_in_their_room_just_as_they_were(expedition):
    trip = expedition(check_every=0)
    trip.open_key(DEN)
    trip.do('go 1 | fight | start | effect ogre blinded | effect ogre asleep for="2 turns" | damage ogre 4')
    trip.do(
        'set ogre name=Grud ac=2 | give grud sword | effect grud slow for="9 turns" | set ana status=fled'
    )
    left = trip["Grud"]
    trip.do("settle | go 2 | wait 3 | go 1 | fight")
    assert trip["Grud"] == left._replace(effects={"blinded": 0, "slow": 51})
    assert "needing 17" in trip.do("attack ana grud hit=1 force")


def test_a_survivor_whose_poison_has_run_its_course_is_not_met_again(expedition):
    trip = expedition(check_every=0)
    trip.do(
        'meeting 2 orcs | fight | start | effect orc1 venom then=dead for="3 rounds" | set ana status=fled'
    )
    assert trip.do("settle | fight") and trip.names == ["Ana", "Orc 2"]


def test_what_the_gm_changes_in_a_fight_lasts_and_the_encounters_own_rules_do_not(expedition):
    trip = expedition()
    encounter = write_encounter("odnd", creature(), at_zero="down")
    trip.do(f"fight {encounter} | note a trapdoor | option check_every=3 | damage thug 99")
    assert trip["Thug"].status == "down"
    trip.do("settle | depth 1 | damage ana 99")
    assert (trip["Ana"].status, trip.coming("check")) == (
        "dead",
        "..x..x",
    ) and "a trapdoor" in trip.chronicle()
    assert "trapdoor" not in trip.chronicle(players=True)


@pytest.mark.parametrize("begin", ["meeting 6 orcs | fight", "fight fight.toml"])
def test_a_fight_that_is_undone_and_begun_again_has_the_same_dice(expedition, begin):
    trip = expedition()
    write_encounter("odnd", creature(hp="9d20", count=6), seed=None)
    trip.do(begin)
    first = trip.each("hp")
    trip.do("undo", begin.rpartition(" | ")[2])
    assert trip.each("hp") == first and len(set(first)) > 2


def test_each_fight_numbers_its_own_monsters(expedition):
    trip = expedition()
    trip.do("meeting 2 orcs | fight", WIN, "meeting 2 orcs | fight")
    assert trip.names == ["Ana", "Orc 1", "Orc 2"]


def test_a_member_who_was_away_can_step_into_a_fight(expedition):
    trip = expedition("Ana", "Bor")
    trip.do("damage bor 3 | set bor absent=true | meeting 1 orc | fight | start | add Bor")
    trip.do("damage orc 99 | settle")
    assert (trip.names, trip["Bor"].hp, trip.each("xp")) == (["Ana", "Bor"], 17, [50, 50])


BETWEEN_FIGHTS = [
    "wait",
    "rest 1",
    "loot 30",
    "fight demo.toml",
    "fight demo.toml",
    "fight",
    "settle",
    "settle",
]


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
def test_random_corrections_through_fights_can_be_put_back_and_read_again(camp, ruleset, monkeypatch):
    monkeypatch.setattr("affray.saves.sessions.campaigns.fresh_seed", lambda: 1)
    random, states = Random(ruleset), {}
    camp("new", "--from", seeded_demo(ruleset))
    with open_campaign(camp.file) as session:
        history = session.history
        for _ in range(8):
            for _ in range(14):
                with suppress(AffrayError):
                    session.run(random.choice([*BETWEEN_FIGHTS, *[random_line(random, session.state)] * 20]))
            number, before = random.randint(1, history.position), session.state
            step = history.step(number)
            if not step.is_set_aside():
                session.run(f"drop {number}")
                states[history.position] = session.state
                assert after_changes(before, changes_between(before, session.state)) == session.state
                session.run(f"amend {number} {step.command}")
                assert session.state == before, step.command
        session.save()
    saved, warnings = read_campaign(camp.file)
    assert (saved.history.state, warnings, list(differences(saved.history))) == (session.state, [], [])
    for players in (False, True):
        playback = playback_for(saved.history, players)
        assert playback.timeline.fights and any(playback.lines(n) for n in range(1, playback.end + 1))
        assert playback.find("no such words", 0) is None
    for position, state in states.items():
        saved.history.seek(position)
        assert saved.history.state == state


@pytest.mark.parametrize("gap, told", [(6 * 3600 - 1, ["first", "second"]), (6 * 3600, ["second"])])
def test_an_evening_ends_with_a_gap_of_six_hours(camp, monkeypatch, gap, told):
    camp("new", "--ruleset", "odnd")
    for now, note in ((10**9, "first"), (10**9 + gap, "second")):
        monkeypatch.setattr("time.time", lambda now=now: now)
        camp.do(f"note {note}", "treasure 1")
    assert [line.split()[-1] for line in camp("log", "--last").out.splitlines() if "Note" in line] == told


def test_the_players_copy_of_the_chronicle_has_none_of_the_keys_names(expedition):
    trip = expedition(check_every=0)
    trip.open_key(DEN.replace("Dust.", "50 gp and a potion of poison."))
    trip.do("go 2 | loot | treasure -20")
    assert all(word in trip.chronicle() for word in ("Hall", "Poison", "from 50 to 30"))
    theirs = trip.chronicle(players=True)
    assert "from 50 to 30" in theirs and "Hall" not in theirs and "oison" not in theirs


def test_nothing_shows_the_players_that_a_fight_is_being_prepared(camp):
    camp.begin("odnd", warrior(), warrior("Bor"), warrior("Cleo")).do("damage bor 99", "meeting 2 orcs")
    follower = Follower(camp.file)
    before = display_json(follower.display)
    camp.do("fight", "add Guide side=party hd=1", "damage orc1 99")
    assert follower.poll() and display_json(follower.display) == before


@pytest.mark.parametrize("line", ["damage ana 5", "damage ana,bor 5"])
def test_the_steps_of_someone_who_is_struck_out_do_not_fall_on_a_longer_name(expedition, line):
    trip = expedition("Ana", "Anabel", "Bor")
    assert "No longer happens" in trip.do(line, "drop 1")
    assert trip["Anabel"].hp == 20


def test_reading_a_step_does_not_look_through_every_correction(camp, monkeypatch):
    camp.begin("odnd", warrior())
    for number in range(1, 60, 2):
        camp.do("note first", f"amend {number} note second")
    history, asked, revised_by = read_campaign(camp.file)[0].history, [], StepText.revised_by
    monkeypatch.setattr(StepText, "revised_by", lambda *call: asked.append(call) or revised_by(*call))
    assert {history.step(number).command for number in range(1, 60, 2)} == {"note second"}
    assert len(asked) <= 60


def test_the_audit_passes_a_room_that_was_entered_at_no_depth(cli, camp, monkeypatch):
    camp.begin("odnd", warrior())("adventure", write("key.md", DEN))
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("affray.rules.verbs.rooms.go_to_level", lambda scene, depth: None)
        camp.do("go 2", "go 1")
    assert camp["depth"] == 0 and "OK" in cli("check", camp.file).out
