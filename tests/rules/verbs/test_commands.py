import pytest

from affray.rules import SeededDice, apply, parse_command
from tests.fights import creature, warrior


@pytest.fixture
def table(fight):
    return fight("ept", warrior("Arjái", level=6), warrior("N'lýss"), creature("Ssú", count=11, hp=4))


def test_apply_is_pure(table):
    before = table.state
    command = parse_command("attack arjai ssu1 hit=19", before)
    first, second = (apply(before, command, SeededDice(1)) for _ in range(2))
    assert first == second
    assert first[0].combatants[3].hp < before.combatants[3].hp == 4


@pytest.mark.parametrize(
    "typed, name",
    [("ARJAI", "Arjái"), ("ar", "Arjái"), ("nlyss", "N'lýss"), ("ssu1", "Ssú 1"), ("Ssu\u0301 10", "Ssú 10")],
)
def test_names_match_loosely(table, typed, name):
    table.do(f"damage {typed} 1")
    assert [one.name for one in table.state.combatants.values() if one.hp < one.max_hp] == [name]


@pytest.mark.parametrize(
    "line, reason",
    [
        ("damage ssu 1", "could be Ssú 1, Ssú 2"),
        ("damage ssu12 1", "Nobody is called"),
        ("atack arjai ssu1", "Did you mean attack"),
        ("attack arjai", "TARGET is missing"),
        ("attack arjai ssu1 hti=20", "hti"),
        ("attack arjai ssu1 hit=21", "a d20 has no 21"),
        ("attack arjai ssu1 hit=19 damage=3,4", "3 faces"),
        ("attack arjai ssu1 hit=19 damage=19", "3 to 18"),
        ("attack arjai ssu1 hit=1 hit=2", "twice"),
        ("attack ssu* arjai hit=20", "group's dice"),
        ('feat arjai "leap', "not closed"),
        ("roll 9999999d999999999", "1,000 dice"),
        ("roll 1d0", "sides"),
        ("roll 2d", "not a number or dice"),
        ("roll " + "+".join("1" * 900), "terms"),
        ("damage arjai -3", "0 or more"),
        ("clear arjai prone", "no effect"),
        ("set arjai colour=red", "unknown field"),
        ("set ssu1 name=arjai", "already called"),
        ("add Guard\x1b[2J hd=1", "control character"),
        ("add Crowd hd=1 count=5000", "limit of 5,000"),
        ("start", "already started"),
        ("redo", "nothing to redo"),
        ("reroll", "nothing to reroll"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(table, line, reason):
    table.refuse(line, reason)


def test_percentile_dice_read_as_they_are_printed(table):
    assert ": 100, not under" in table.do('feat arjai "leap" roll=00')
    assert ": 5, under" in table.do('feat nlyss "leap" roll=05')


def test_the_log_shows_a_total_as_a_total_and_names_an_unneeded_roll(table):
    told = table.do("attack arjai ssu1 hit=19 kill=7 damage=5")
    assert "3d6 (total 5)" in told
    assert "kill roll of 7 was not needed" in told


def test_force_is_logged(table):
    table.do("effect arjai stunned")
    table.refuse("attack arjai ssu1", "Arjái is stunned")
    assert "Forced, although Arjái is stunned" in table.do("attack arjai ssu1 force")


def test_a_group_attack_is_one_step_dealt_round_the_targets(table):
    told = table.do("attack ssu* arjai,nlyss")
    assert table.session.history.position == 2
    assert [table[f"Ssú {n}"].last_target for n in (1, 2, 3)] == [1, 2, 1]
    assert "Group of 11" in told


def test_hit_points_stop_at_both_ends(table):
    table.do("damage arjai 5", "heal arjai 50", "effect ssu1 prone", "damage ssu1 50")
    assert (table["Arjái"].hp, table["Ssú 1"].hp, table.effects("Ssú 1")) == (20, 0, {})
    table.refuse("heal ssu1 1", "dead")
    table.do("set ssu1 hp=2", "set arjai hp=0")
    assert (table["Ssú 1"].status, table["Arjái"].status) == ("active", "dead")


def test_those_who_saved_take_half(table):
    table.do("damage arjai,nlyss 7 half=nlyss")
    assert (table["Arjái"].hp, table["N'lýss"].hp) == (13, 17)


def test_at_zero_down(fight):
    table = fight("ept", warrior(), creature(), at_zero="down")
    assert "One side is left standing: party" in table.do("damage thug 99")
    assert table["Thug"].status == "down"
    table.do("heal thug 3")
    assert table["Thug"].status == "active"
    table.do("attack ana thug hit=20 kill=19")
    assert table["Thug"].status == "dead"


def test_an_effects_modifiers_reach_the_sum(fight):
    table = fight("ept", warrior(), creature())
    table.do("effect ana blessed attack=+2 damage=+3", "effect thug shielded defense=+1")
    assert "10 + 2 = 12, needing 12 (11 + 1 shielded). d6 (1) + 3 = 4" in table.do(
        "attack ana thug hit=10 damage=1"
    )


def test_an_option_changes_as_an_undoable_step(table):
    table.do("option at_zero=down", "damage ssu1 9")
    assert table["Ssú 1"].status == "down"
    table.do("undo", "undo", "damage ssu1 9")
    assert table["Ssú 1"].status == "dead"


def test_a_signed_number_changes_a_figure_by_that_much(table):
    table.do(
        "set ssu1,arjai hp=+3",
        "set nlyss hp=-25",
        "set arjai level=+1 max_hp=+2 hit_bonus=-1",
        "set arjai hit_bonus=-1",
    )
    ana = table["Arjái"]
    assert (table["Ssú 1"].hp, table["N'lýss"].status, ana.hp, ana.max_hp) == (7, "dead", 23, 25)
    assert (ana.sheet["level"], ana.sheet["hit_bonus"]) == (7, -1)
    table.refuse("set ssu1 level=+1", "none given")


def test_an_incomplete_newcomer_is_told_what_is_missing(table):
    table.refuse("add Guard level=3 hp=5", "profession: a character with a level needs one")
