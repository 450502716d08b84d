"""What the players are handed, not only what is drawn from it."""

import re
from contextlib import suppress
from random import Random

import msgspec
import pytest

from affray.rules.errors import AffrayError
from affray.rules.history.playback import PlayersPlayback
from affray.rules.log.player_view import player_view
from affray.rules.registry import game_named
from affray.tui.reports.recap import recap_lines
from affray.tui.reports.roster import conditions
from tests.fights import RULESETS, WR, creature, orc, warrior, write_encounter
from tests.pace import first_quick


def handed_to_players(table):
    playback = PlayersPlayback(table.session.history)
    sighted = [playback.sightings(number) for number in range(1, playback.end + 1)]
    return msgspec.json.encode([playback.view, sighted, playback.recap()]).decode()


def test_notes_and_sheets_stay_with_the_gm(fight):
    told = handed_to_players(fight("ept", warrior(), creature(notes="weak to salt", move="burrows")))
    assert "Thug" in told and "salt" not in told and "burrows" not in told


def test_a_disguise_keeps_its_true_kind(fight):
    told = handed_to_players(fight("ept", warrior(), creature("Beggar", kind="Tsú'uru")))
    assert "Beggar" in told and "Tsú'uru" not in told


def test_an_effect_is_known_by_its_name_alone(fight):
    table = fight("ept", warrior(), creature())
    table.do("effect thug blessed attack=731 defense=732 damage=733 turns=734")
    told = handed_to_players(table)
    assert "blessed" in told and "73" not in told


def test_a_foes_numbers_and_sums_are_not_handed_over(fight):
    table = fight("ept", warrior(damage_bonus=417), creature(hp=5000))
    assert "417 = 420. Thug has 4580 left" in table.do("attack ana thug hit=19 damage=3")
    told = handed_to_players(table)
    assert "hit" in told and not [number for number in ("417", "420", "4580", "5000") if number in told]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_players_template_shows_a_sum(ruleset):
    templates = [text for kind in game_named(ruleset).kinds.values() for text in (kind.public, kind.party)]
    assert any(templates) and not [text for text in templates if "{sum" in text or "{terms" in text]


def players_log(table):
    return "\n".join(recap_lines("T", PlayersPlayback(table.session.history), markdown=False))


def everything_shown(table):
    playback = PlayersPlayback(table.session.history)
    stops = [msgspec.json.encode(playback.view_at(stop)) for stop in playback.timeline.stops]
    return players_log(table), playback.view, stops, playback.timeline.strength


AMONG_THE_HIDDEN = [
    *["attack {a} {b} force", "attack {a} {b} hit=20 force", "attack {a} {b} hit=20 kill=20 force nospill"],
    *[
        "shoot {a} {b} force",
        "punch {a} {b} dodge force",
        "wrestle {a} {b} force",
        'feat {a} "trip" {b} force',
    ],
    *[
        "capture {a} {b} force",
        "attack {a} {b} unaware force",
        "save {a} poison",
        "save {a} luck",
        "damage {a},{b} d6",
    ],
    *[
        "heal {a} 3",
        "effect {a} stunned turns=1",
        "set {a} status=fled",
        "set {a} side=others",
        "set {a} name=Zed",
    ],
    *["add Orc from=Lurker hidden=true count=2", "remove {a}", "order {a} before {b}", "morale lurker force"],
]


@pytest.mark.parametrize("seed", first_quick(range(6)))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_actions_among_the_hidden_change_nothing_for_the_players(fight, ruleset, seed):
    random, make = Random(seed), orc if ruleset == WR else creature
    roster = (make("Ana", side="party"), make("Orc", count=2), make("Lurker", count=4, hp=9, hidden=True))
    quiet, busy = fight(ruleset, *roster), fight(ruleset, *roster)
    done = 0
    for line in (
        "damage orc1 3",
        "add Orc",
        "round",
        "effect ana prone",
        "add Orc count=2",
        "damage orc* 99",
        "round",
    ):
        for _ in range(8):
            a, b = random.choices(
                [f'"{one.name}"' for one in busy.state.combatants.values() if one.hidden] or [""], k=2
            )
            with suppress(AffrayError):
                done += bool(busy.do(random.choice(AMONG_THE_HIDDEN).format(a=a, b=b)))
        assert everything_shown(busy) == everything_shown(quiet)
        quiet.do(line)
        busy.do(line)
    assert done > 10


def test_a_great_blow_that_involves_the_hidden_is_not_told(fight):
    table = fight(
        "ept", warrior(attacks=2), creature("Lurker", kind="Orc", hp=1, hidden=True), creature("Orc")
    )
    table.do("attack lurker ana hit=20 kill=1 damage=1", "attack ana lurker hit=20 kill=20 damage=6")
    log = players_log(table).partition("Round 1\n")[2].split()
    assert " ".join(log) == "Ana loses 2 and has 18 left. Orc is hurt."


def test_the_players_numbers_have_no_gaps(fight):
    table = fight("ept", warrior(), creature("Orc", count=2), creature("Imp", hidden=True))
    table.do(
        "add Orc count=2 hidden=true",
        "add Orc",
        "add Imp",
        "set orc4 hidden=false",
        "set orc1 hidden=true",
        "set orc1 hidden=false",
    )
    assert [one.name for one in player_view(table.state).combatants] == [
        "Ana",
        "Orc 1",
        "Orc 2",
        "Orc 4",
        "Orc 3",
        "Imp",
    ]
    assert "Orc 3 arrives" in players_log(table) and "Orc 5" not in players_log(table)
    assert "known to the players as Orc 3" in conditions(table.state, table["Orc 5"])


def test_a_replay_begins_with_the_fight_as_it_was_prepared(fight):
    table = fight("ept", warrior(), creature("Vampire"), creature("Lurker"), creature("Spare"), start=False)
    table.do("damage lurker 1", "set vampire name=Beggar", "set lurker hidden=true", "remove spare", "start")
    assert not re.search("Vampire|Lurker|Spare", str(everything_shown(table)))
    table.do("set lurker hidden=false")
    playback = PlayersPlayback(table.session.history)
    assert "Lurker" not in str(playback.view_at(0)) and "Lurker is hurt" not in players_log(table)


def test_a_fight_that_goes_on_is_not_called_won(fight):
    table = fight("ept", warrior(), creature(), creature("Lurker", hidden=True))
    table.do("damage thug 99", "round", "round")
    assert "Round 3 is under way. In sight: party." in players_log(table)


def test_an_error_for_the_players_names_nobody(cli):
    path = write_encounter("ept", creature("Lurker", hidden=True, ac=99))
    assert "Lurker" in cli("log", path, expect=1).err
    for call in (("log", path, "--players"), ("replay", path, "--players"), ("watch", path)):
        assert "has problems" in (told := cli(*call, expect=1).err) and "Lurker" not in told


@pytest.mark.parametrize(
    "hp, health, gauge", [(20, "unhurt", 3), (11, "hurt", 2), (10, "badly hurt", 1), (1, "badly hurt", 1)]
)
def test_a_foes_health_is_told_in_three_steps(fight, hp, health, gauge):
    thug = player_view(fight("ept", warrior(), creature(hp=hp, max_hp=20)).state).combatants[1]
    assert (thug.health, thug.gauge) == (health, (gauge, 3))


@pytest.mark.parametrize("sleeps", [False, True])
def test_while_someone_hidden_is_up_the_last_in_sight_seems_to_be(fight, sleeps):
    table = fight("ept", warrior(), warrior("Bor"), creature(), creature("Lurker", hidden=True))
    table.do("next", "effect thug asleep" if sleeps else "next", "next", "damage bor,thug 99")
    assert table.turn == "Lurker"
    assert PlayersPlayback(table.session.history).view.turn == ("Bor" if sleeps else "Thug")


def test_the_turn_does_not_go_back_when_the_one_who_is_up_hides(fight):
    table = fight("ept", warrior(), creature(), warrior("Bor"))
    table.do("next", "set thug hidden=true")
    assert PlayersPlayback(table.session.history).view.turn == "Bor"


@pytest.mark.parametrize(
    "change", ["set thug hidden=true", "set thug name=Vampire", "set ana absent=true", "set ana side=foes"]
)
def test_the_story_that_the_players_have_read_stays(fight, change):
    table = fight("odnd", warrior(), creature())
    table.do("attack thug ana hit=20 damage=2 force", *["round"] * 40, "damage thug,ana 1")
    before = PlayersPlayback(table.session.history)
    steps = range(before.end + 1)
    read = [(before.lines(number) if number else [], before.view_at(number)) for number in steps]
    table.do(change)
    after = PlayersPlayback(table.session.history)
    assert [(after.lines(number) if number else [], after.view_at(number)) for number in steps] == read
    assert "Thug hits Ana. Ana loses 2 and has 18 left." in players_log(table)


def test_the_players_recap_follows_a_change_of_name(fight):
    table = fight("odnd", warrior(), creature(hp=1))
    table.do("attack ana thug hit=20", "damage ana 3", "set ana name=Anna")
    score = PlayersPlayback(table.session.history).recap().scores[0]
    assert (score.name, score.taken, score.kills) == ("Anna", 3, 1)


def test_the_party_sees_its_own_who_hide(fight):
    table = fight("odnd", warrior(), creature())
    table.do("set ana hidden=true", "attack ana thug hit=20 damage=1")
    view = player_view(table.state, cards=True)
    assert (view.turn, view.outcome, view.combatants[0].card.armour) == ("Ana", "", "AC 9")
    table.do("set ana hidden=false")
    assert "Ana hits Thug" in players_log(table) and "appears" not in players_log(table)


def test_a_hidden_foe_who_joins_the_party_comes_into_sight(fight):
    table = fight("odnd", warrior(), creature("Orc", count=2, hidden=True))
    table.do("set orc2 side=party")
    assert "Orc appears." in players_log(table) and "Orc 2" not in players_log(table)


@pytest.mark.parametrize("secret_first", [False, True])
@pytest.mark.parametrize("secret", ["blessed rounds=1", "blessed rounds=2", "Blessed rounds=5 attack=2"])
def test_a_secret_effect_leaves_an_open_one_of_its_name_alone(fight, secret, secret_first):
    quiet, busy = (fight("odnd", warrior(), creature()) for _ in range(2))
    lines = ["effect ana blessed rounds=2", f"effect ana {secret} secret"]
    quiet.do(lines[0])
    busy.do(*(reversed(lines) if secret_first else lines))
    for _ in range(7):
        assert everything_shown(busy) == everything_shown(quiet)
        quiet.do("round")
        busy.do("round")
    assert "Ana is blessed" in players_log(busy) and "Ana is no longer blessed" in players_log(busy)
