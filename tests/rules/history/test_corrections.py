import json
import os
import shutil
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest

from affray.rules.engine import RollNeeded
from affray.rules.errors import AffrayError
from affray.rules.history.audit import differences
from affray.rules.history.changes import changes_between
from affray.rules.history.playback import GMPlayback, PlayersPlayback
from affray.rules.log.narration import plain
from affray.rules.registry import GAMES
from affray.saves import open_session
from affray.saves.sessions.opening import first_steps
from affray.saves.sessions.reading import read_fight
from tests.fights import IN_OLD_FORMATS, SAMPLES, creature, hero, orc, seeded_demo, warrior
from tests.pace import first_quick
from tests.random_play import random_line


def log(playback):
    return "\n".join(plain(line) for number in range(1, playback.end + 1) for line in playback.lines(number))


@pytest.fixture
def two_rounds(fight):
    made = fight("ept", warrior(), creature(count=2, hp=5))
    made.do("attack ana thug1 hit=12 damage=2", "next", "attack thug1 ana hit=15 damage=3", "next")
    made.do("attack thug2 ana hit=15 damage=4", "next", "attack ana thug2 hit=12 damage=1")
    return made


def test_a_forgotten_bonus_turns_a_miss_into_a_hit_with_the_same_die(fight):
    made = fight("ept", warrior(real_dice=True), creature())
    made.do("attack ana thug hit=10", "next")
    with pytest.raises(RollNeeded, match="damage"):
        made.session.run("amend 2 attack ana thug mod=1", answers=[])
    made.do("amend 2 attack ana thug mod=1 damage=4")
    assert (made["Thug"].hp, made.turn) == (16, "Thug")
    assert "10 + 1 = 11" in log(GMPlayback(made.session.history))


def test_later_deeds_keep_their_turns_and_one_undo_takes_it_all_back(two_rounds):
    before, history = two_rounds.state, two_rounds.session.history
    told = two_rounds.do("amend 2 attack ana thug1 damage=5")
    assert "No longer happens (Thug 1 is dead): Thug 1 hits Ana" in told
    assert (two_rounds["Ana"].hp, two_rounds["Thug 2"].hp, two_rounds.state.round, two_rounds.turn) == (
        16,
        4,
        2,
        "Ana",
    )
    ana = GMPlayback(history).recap().scores[0]
    assert (ana.kills, ana.taken) == (1, 4)
    assert "corrected" in log(GMPlayback(history)) and "orrect" not in log(PlayersPlayback(history))
    assert history.state_at(2).combatants[2].status == "dead"
    two_rounds.do("undo")
    assert two_rounds.state == before and "corrected" not in log(GMPlayback(history))
    two_rounds.do("redo", "amend 2 attack ana thug1 damage=2")
    assert two_rounds.state == before


def test_one_who_lives_after_all_does_not_put_the_turns_out_of_step(fight):
    made = fight("ept", warrior(), creature(count=2, hp=5))
    made.do("attack ana thug1 hit=12 damage=5", "next", "next", "attack ana thug2 hit=12 damage=1", "drop 2")
    assert (made["Thug 1"].hp, made["Thug 2"].hp, made.state.round, made.turn) == (5, 4, 2, "Ana")
    assert list(differences(made.session.history)) == []


def test_each_keeps_their_own_die_when_another_has_gone(fight):
    made = fight("wizards-realm", hero(), orc(count=6), initiative="individual")
    made.do("damage orc1 1", "round")
    order = [name for name in made.order if name != "Orc 1"]
    made.do("amend 2 damage orc1 99")
    assert [name for name in made.order if name != "Orc 1"] == order


@pytest.mark.parametrize(
    "line, reason",
    [
        ("amend", "Write: amend STEP COMMAND"),
        ("amend 2", "Write: amend STEP COMMAND"),
        ("drop 2 next", "Write: drop STEP"),
        ("drop two", "Write: drop STEP"),
        ("drop ²", "Write: drop STEP"),
        ("drop 99", "no step 99"),
        ("drop 9", "itself a correction"),
        ("amend 2 attack ana nobody", "nobody"),
    ],
)
def test_refusals(two_rounds, line, reason):
    two_rounds.do("drop 4")
    two_rounds.refuse(line, reason)


def play_on(session, random, steps):
    for _ in range(steps):
        with suppress(AffrayError):
            session.run(random_line(random, session.state))


@pytest.mark.parametrize("seed", first_quick(range(4)))
@pytest.mark.parametrize("ruleset", GAMES)
def test_corrections_reload_audit_clean_and_change_nothing_when_they_are_none(ruleset, seed):
    random = Random(seed)
    with open_session(seeded_demo(ruleset, seed)) as session:
        history, states = session.history, {}
        for _ in range(8):
            play_on(session, random, 10)
            number, before = random.randint(1, history.position), session.state
            if not (step := history.step(number)).is_set_aside():
                session.run(f"amend {number} {step.command}")
                assert session.state == before, step.command
            other = random_line(random, history.state_at(number - 1))
            with suppress(AffrayError):
                session.run(random.choice([f"drop {number}", f"amend {number} {other}"]))
            states[history.position] = session.state
            assert log(GMPlayback(history)) and PlayersPlayback(history).timeline.stops
        session.save()
    saved, warnings = read_fight(session.path)
    assert (saved.history.state, warnings, list(differences(saved.history))) == (session.state, [], [])
    assert log(GMPlayback(saved.history)) == log(GMPlayback(history))
    branch = first_steps(history, 20)
    assert (len(branch), branch.state) == (20, history.state_at(20))
    for position, state in states.items():
        saved.history.seek(position)
        assert saved.history.state == state


@pytest.mark.parametrize("ruleset", IN_OLD_FORMATS)
def test_a_saved_sample_with_powers_and_corrections_opens_whole(cli, ruleset):
    sample = SAMPLES / "format-2" / f"{ruleset}.session.toml"
    expected = json.loads(sample.with_name(f"{ruleset}.json").read_text("utf-8"))
    assert json.loads(cli("show", sample, "--json").out) == expected
    assert "corrected" in cli("log", sample).out and "OK" in cli("check", sample).out
    cli("do", shutil.copy(sample, "."), "undo", "redo", "next")


def rolls_by_owner(history):
    """Every roll in force, under its step and whose it is."""
    found = defaultdict(list)
    for number in range(1, history.position + 1):
        if not (step := history.step(number)).is_set_aside():
            for roll in step.rolls:
                found[number, roll.name, roll.dice, roll.owner, roll.target].append((roll.total, roll.faces))
    return found


@pytest.fixture
def ogres(fight):
    zed = warrior("Zed", profession="magic user", level=5, powers=["Fire Ball"])
    made = fight("odnd", zed, creature("Ogre", hd=4, hp=30, count=3))
    made.do("damage ogre1 1")
    return made


def test_each_keeps_their_own_typed_save_when_another_has_died(ogres):
    ogres.do("cast zed fire ogre* damage=20 save=20,1,2", "amend 2 damage ogre1 99")
    assert [ogres[f"Ogre {n}"].hp for n in (2, 3)] == [10, 10]
    assert list(differences(ogres.session.history)) == []


@pytest.mark.parametrize("typed", ["", "damage=20 save=20"])
def test_someone_added_to_a_spell_rolls_a_save_of_their_own(ogres, typed):
    ogres.do("cast zed fire ogre2 damage=20 save=20")
    with pytest.raises(RollNeeded) as needed:
        ogres.do("amend 2 set ogre1 real_dice=true")
        ogres.session.run(f"amend 3 cast zed fire ogre1,ogre2 {typed}", answers=[])
    assert needed.value.request.roller == "Ogre 1"
    ogres.do(f"amend 3 cast zed fire ogre1,ogre2 {typed}")
    assert ogres["Ogre 2"].hp == 20


def test_the_wrong_name_is_put_right_with_the_same_blow_but_not_the_same_save(fight):
    made = fight(
        "odnd",
        warrior(powers=["Hold Person"]),
        warrior("Bor"),
        creature(count=2, tags=["person"], real_dice=True),
    )
    made.do("attack ana thug1 hit=19 damage=4", "amend 2 attack bor thug2")
    assert (made["Thug 1"].hp, made["Thug 2"].hp) == (20, 16)
    made.do("cast ana hold thug1 targets=1 save=1")
    with pytest.raises(RollNeeded, match="save"):
        made.session.run("amend 4 cast ana hold thug2", answers=[])
    made.do("amend 4 cast ana hold thug2 save=1")
    assert made["Thug 2"].has("held")


def test_each_blow_of_a_group_keeps_its_target(fight):
    made = fight(
        "odnd", warrior("Mirel"), warrior("Borin"), creature("Goblin", count=4, hit_bonus=20, damage="d4")
    )
    made.do("damage goblin1 1", "attack goblin* mirel,borin")
    borin, mirel, first = made["Borin"].hp, made["Mirel"].hp, made.session.history.step(3).rolls[1]
    made.do("amend 2 damage goblin1 99")
    assert (first.owner, first.target) == (made["Goblin 1"].id, made["Mirel"].id)
    assert (made["Borin"].hp, made["Mirel"].hp) == (borin, mirel + first.total)


def test_fresh_dice_are_counted_as_drawn(fight):
    made = fight("ept", warrior(), creature())
    made.do("note nothing")
    first = made.do("amend 2 roll 9d20") and made.session.history.step(2).rolls[0].faces
    made.do("roll 9d20")
    assert made.session.history.step(4).rolls[0].faces != first


def test_an_older_session_is_corrected_with_each_die_in_its_owners_hand():
    with open_session(shutil.copy(SAMPLES / "campaign-1-in-a-fight" / "gate.session.toml", ".")) as session:
        recorded = [roll.total for roll in session.history.step(4).rolls if roll.name == "hit"]
        session.run("amend 3 damage guard1 9")
        (hit,) = (roll for roll in session.history.step(4).rolls if roll.name == "hit")
    names = [session.state.anyone(who).name for who in (hit.owner, hit.target)]
    assert len(recorded) == 2 and (*names, hit.total) == ("Guard 2", "Nélel", recorded[1])


@pytest.mark.parametrize("seed", first_quick(range(int(os.environ.get("AFFRAY_SEEDS", "4")))))
@pytest.mark.parametrize("ruleset", GAMES)
def test_rolls_stay_with_their_owners_and_amending_back_restores_the_state(ruleset, seed):
    random, tries = Random(seed), 0
    with open_session(seeded_demo(ruleset, seed)) as session:
        history = session.history
        while tries < 12:
            play_on(session, random, 6)
            number = random.randint(1, history.position or 1)
            if not history.position or (step := history.step(number)).is_set_aside():
                continue
            state, rolls = session.state, rolls_by_owner(history)
            victim = random.choice(list(history.state_at(number - 1).combatants.values()) or [None])
            kill = f'damage "{victim.name}" 99' if victim else "next"
            try:
                other = random_line(random, history.state_at(number - 1))
                session.run(f"amend {number} {random.choice([kill, other])}")
            except AffrayError:
                continue
            for key, now in rolls_by_owner(history).items():
                shared = min(len(now), len(rolls.get(key, ())))
                assert key[0] == number or now[:shared] == rolls.get(key, [])[:shared], key
            tries += 1
            if tries % 3:  # the rest stay amended, so that later tries are over earlier corrections
                session.run(f"amend {number} {step.command}")
                assert changes_between(state, session.state) == [] and session.state == state, number


def test_an_amended_group_attack_keeps_its_targets_unless_they_are_changed(fight):
    made = fight("odnd", warrior("Mirel", hp=90), warrior("Borin", hp=90), creature("Goblin", count=3))
    made.do("note nothing", "attack goblin* mirel,borin")

    def targets():
        rolls = made.session.history.step(3).rolls
        return [made.state.anyone(roll.target).name for roll in rolls if roll.name == "hit"]

    made.do("amend 2 damage goblin1 99", "amend 3 attack goblin* mirel,borin mod=1")
    assert targets() == ["Borin", "Mirel"]
    made.do("amend 3 attack goblin* borin,mirel mod=2", "amend 2 note nothing")
    assert targets()[0] == "Borin"


def test_only_the_amended_step_is_marked_as_corrected(fight):
    made = fight("odnd", warrior(), creature())
    made.do("damage thug 1", "damage thug 2", "amend 2 damage thug 3")
    first_kinds = [made.session.history.events(number)[0].kind for number in (2, 3)]
    assert first_kinds[0] == "amended" and first_kinds[1] != "amended"


def test_a_die_that_is_typed_anew_replaces_the_old_one_for_good(fight):
    made = fight("odnd", warrior(), creature())
    made.do(
        "note nothing",
        "attack ana thug hit=2",
        "amend 3 attack ana thug hit=19 damage=4",
        "amend 2 heal thug 1",
    )
    assert made["Thug"].hp == 16
