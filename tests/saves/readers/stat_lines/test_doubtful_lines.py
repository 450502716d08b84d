"""Lines that look like one thing and mean another: each is read rightly, or the GM is told."""

import pytest

from affray.rules.combat.traits import routine_of
from affray.rules.errors import AffrayError
from tests.saves.readers.stat_lines.test_stat_lines import read

FIGURES = "AC 6; HD 2; Dmg 1d6"


def creature(text, ruleset="odnd"):
    return read(text, ruleset).creatures[-1]


def told(one):
    return " ".join(one.remarks)


def unread(one):
    return " ".join(piece.words for piece in one.unread)


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("Seventeen", 17),
        ("Sixty", 60),
        ("One thousand", 1000),
        ("Thirty-two", 32),
        ("forty one", 41),
        ("Three dozen", 36),
        ("2 dozen", 24),
        ("A dozen", 12),
        ("Half a dozen", 6),
        ("A pair of", 2),
        ("Two pairs of", 4),
        ("A score of", 20),
        ("Two hundred and ten", 210),
    ],
)
def test_a_count_may_be_in_words(words, count):
    for text in (f"{words} Mudlings: {FIGURES}", f"The pool hides {words.lower()} Mudlings ({FIGURES})."):
        one = creature(text)
        assert (one.name, one.entries[0]["count"]) == ("Mudlings", count)


@pytest.mark.parametrize(
    ("heading", "is_told"),
    [("Mudlings", True), ("Several Mudlings", True), ("3 Mudlings", False), ("Cyclops Boss", False)],
)
def test_a_plural_with_no_number_is_pointed_out(heading, is_told):
    assert ("no number was read" in told(creature(f"{heading}: {FIGURES}"))) == is_told


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"5-headed Newt: {FIGURES}", "5-headed Newt"),
        (f"The elder lifts his club ({FIGURES})", "elder"),
        (f"12' Eel: {FIGURES}", "12' Eel"),
        (f"3 Mudlings: {FIGURES}. Elder has AC 4, HD 3.", "Elder"),
        (f"3 Mudlings ({FIGURES}) and their elder (AC 4, HD 3)", "elder"),
    ],
)
def test_a_name_keeps_its_measure_and_loses_its_small_words(text, name):
    one = creature(text)
    assert (one.name, one.entries[0].get("count", 1)) == (name, 1)


@pytest.mark.parametrize("ruleset", ["odnd", "ept", "basic"])
@pytest.mark.parametrize("label", ["", "SD ", "Special: "])
@pytest.mark.parametrize(
    ("words", "immune"),
    [
        ("Immunities: cold, poison", {"cold", "poison"}),
        ("immune to fire, sleep, and poison", {"fire", "sleep", "poison"}),
        ("immune to mind effects, poison", {"poison"}),
        ("unharmed by fire, sleep, poison", set()),
        ("resists cold, poison", set()),
        ("Weaknesses: silver, poison", set()),
    ],
)
def test_what_it_is_proof_against_is_not_its_power(words, immune, label, ruleset):
    one = creature(f"Mudling: {FIGURES}; {label}{words}", ruleset)
    assert set(one.entries[0].get("immune", ())) == immune
    assert one.entries[0].keys().isdisjoint(("routine", "powers"))
    assert ("poison" in unread(one)) == (not immune)


@pytest.mark.parametrize(
    "words",
    ["SA hug, poison", "SA +1 to hit, poison", "immune to cold; poison", "SD immune to cold, SA poison"],
)
def test_a_power_outside_such_a_list_is_still_read(words):
    assert "sets off Poison" in told(creature(f"Mudling: {FIGURES}; {words}"))


def blows(one):
    return [str(blow.dice) for blow in routine_of(one.entries[0])] or [str(one.entries[0]["damage"])]


@pytest.mark.parametrize(
    ("attacks", "is_told"),
    [
        ("Atk flail (1d6) / great sword (1d10)", True),
        ("mace 1d6, knife 1d3", True),
        ("Atk pike +2 melee (1d8) / bite +1 melee (1d4)", True),
        ("Atk mace (1d6) and knife (1d3)", False),
        ("Att 1 x mace (1d6), 1 x knife (1d3)", False),
        ("Atk claw (1d4), bite (1d6)", False),
    ],
)
def test_weapons_that_may_be_a_choice_are_pointed_out(attacks, is_told):
    assert ("may be a choice" in told(creature(f"Mudling: AC 6; HD 2; {attacks}"))) == is_told


@pytest.mark.parametrize("damage", ["1d6", "1d4"])
def test_dice_that_count_blows_are_not_damage(damage):
    one = creature(f"Mudling: AC 6; HD 2; #AT 1-6 claws; Dmg {damage}")
    assert (blows(one), unread(one)) == ([damage[1:]], "#AT 1-6 claws")
    assert "may be a number of blows" in told(creature("Mudling: AC 6; HD 2; #AT 1d6 claws"))


def test_damage_that_it_suffers_is_not_taken_silently_for_its_own():
    suffers = "Mudling: AC 6; HD 2; suffers damage 3d6 from salt"
    assert blows(creature(f"{suffers}; Atk slam (1d10)")) == ["d10"]
    assert "middle of a phrase" in told(creature(suffers))
    assert "different dice" in told(creature("Mudling: AC 6; HD 2; Atk slam (1d10); Dmg 1d4"))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Level 4 Fighter: AC 4, hp 20", 1),
        ("4th-level thief: AC 7, hp 12", 1),
        ("Three 4th level fighters: AC 4, hp 20", 3),
        ("Mudling: Armor 13, 4 Hit Dice, 20 hit points", 1),
    ],
)
def test_a_level_or_hit_dice_may_come_first(text, count):
    entry = creature(text).entries[0]
    assert (str(entry["hd"]), entry.get("count", 1)) == ("4", count)


def test_a_dungeon_level_gives_no_hit_dice():
    with pytest.raises(AffrayError, match="no hit dice"):
        read("Level 4 Mudling: AC 4, hp 20")


def test_figures_that_were_borrowed_or_converted_are_named():
    assert "no hit dice were read, so it has the library's 1" in told(creature("Orc: AC 4; hp 19"))
    assert "no armour class was read, so it has the library's 6" in told(creature("Orc: HD 3; hp 19"))
    assert "13 becomes 7" in told(creature("Mudling: AC 13; HD 2"))


def test_a_statblock_may_give_an_average_before_its_dice():
    action = '  - name: Slam\n    desc: "Melee: +4 to hit, reach 5 ft. Hit: 9 (2d6 + 2) cold damage."'
    one = creature(f"```statblock\nname: Mudling\nac: 13\nhit_dice: 3d8\nactions:\n{action}\n```")
    assert blows(one) == ["2d6+2"]


@pytest.mark.parametrize("words", ["2 hp lost each round", "2 hit points every turn", "2 hp each turn"])
def test_hit_points_in_a_phrase_are_not_its_own(words):
    one = creature(f"Mudling: {FIGURES}; sucks blood, {words}")
    assert "hp" not in one.entries[0]
    assert words in unread(one)
    assert creature(f"3 Mudlings: {FIGURES}, 2 hp each").entries[0]["hp"] == 2


@pytest.mark.parametrize(
    ("attacks", "routine"),
    [
        ("Att 2 claws, 1 bite; Dmg bite 1d8, claw 1d3", "2 claws d3, bite d8"),
        ("Att 1 bite, 2 claws; Dmg 1d3 claw/1d3 claw/1d8 bite", "bite d8, 2 claws d3"),
        ("Att claw/bite/claw; Dmg claw 1d3/bite 1d8/claw 1d4", "claw d3, bite d8, claw d4"),
        ("Att 1 bite, 1 sting; Dmg 1d4 (sting) + poison, 1d8", "bite d8, sting d4 + Poison"),
    ],
)
def test_damage_goes_to_the_blow_that_it_names(attacks, routine):
    assert ", ".join(creature(f"Mudling: AC 6; HD 2; {attacks}").entries[0]["routine"]) == routine


@pytest.mark.parametrize(
    ("attacks", "left"),
    [
        ("2 claws 1d4 x2", ""),
        ("2 claws x2 (1d4)", ""),
        ("2 claws (1d4) (x2)", ""),
        ("2 claws 1d4 x3", "x3"),
        ("2 claws (3x1d4)", "(3x1d4)"),
    ],
)
def test_blows_that_are_counted_twice_are_not_multiplied(attacks, left):
    one = creature(f"Mudling: AC 6; HD 2; Att {attacks}")
    assert (one.entries[0]["attacks"], unread(one)) == (2, left)


@pytest.mark.parametrize(
    ("attacks", "words"),
    [
        ("#AT 0; Dmg 1d8", "Dmg 1d8"),
        ("Att sword (1d8) or bow (1d6) or sling (1d4)", "or sling (1d4)"),
        ("Att bow (1d6) or sling (1d4)", "or sling (1d4)"),
        ("Att sword (1d8) or 2 x bow (1d6)", "one shot a round, not 2"),
        ("Att sword or bow (1d10)", "d10 for a shot is not used"),
        ("Att 2 claws, 1 bite; Dmg 1d8 (bite)", 'damage of "bite" is given to another blow'),
    ],
)
def test_an_attack_that_is_not_kept_as_printed_is_pointed_out(attacks, words):
    one = creature(f"Mudling: AC 6; HD 2; {attacks}")
    assert words in f"{unread(one)} {told(one)}"


@pytest.mark.parametrize("figures", ["HD 2; hp 9 (2d8)", "HD 2 (2d8 + 1)"])
def test_dice_beside_hit_points_are_not_damage(figures):
    one = creature(f"Mudling: AC 6; {figures}; bite 1d4")
    assert (blows(one), unread(one)) == (["d4"], figures[figures.index("(") :])


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Mudling: AC 6; HD 2 (9 hp); hp 12", 12),
        ("Mudling: AC 6; hp 2d6; HD 2 (9 hp)", "2d6"),
        ("Name,HD,AC,hp\nMudling,2 (9 hp),6,12", 12),
    ],
)
def test_labelled_hit_points_come_before_those_beside_the_hit_dice(text, points):
    one = creature(text)
    assert (one.entries[0]["hp"], unread(one)) == (points, "(9 hp)")


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("Odo: AC 6; Level 3; Fighter 5", True),
        ("Odo: AC 6; HD F5; Level 3", True),
        ("Odo (Thief 3): AC 6; HD F5", True),
        ("Odo (Fighter 5): AC 6; hp 20; Level 5", False),
    ],
)
def test_levels_that_disagree_are_pointed_out(text, is_told):
    assert ("more than one level is given, and 5 is used" in told(creature(text))) == is_told


def test_a_bonus_to_no_hit_dice_is_not_dropped():
    with pytest.raises(AffrayError, match="no hit dice"):
        read("Mudling: AC 6; HD 0+3")


@pytest.mark.parametrize("label", ["SD", "Special Defenses:", "SPECIAL DEFENCES:"])
def test_a_defence_does_not_ride_on_its_blows(label):
    one = creature(f"Mudling: {FIGURES}; {label} invisibility, poison")
    assert (one.entries[0]["powers"], unread(one)) == (("Invisibility",), "poison")
    assert "routine" not in one.entries[0]


@pytest.mark.parametrize("cell", ["- 2", "– 2"])
def test_a_minus_in_a_cell_is_not_a_bullet(cell):
    assert creature(f"Name,HD,AC\nMudling,2,{cell}").entries[0]["ac"] == -2


@pytest.mark.parametrize(
    ("heading", "count"),
    [("1d6 + 2 Mudlings", "d6+2"), ("Mudlings (1d6 + 2)", "d6+2"), ("2 to 8 Mudlings", "2d4")],
)
def test_a_rolled_count_may_have_spaces(heading, count):
    one = creature(f"{heading}: {FIGURES}")
    assert (one.name, one.entries[0].get("count"), unread(one)) == ("Mudlings", count, "")


@pytest.mark.parametrize("move", ["MV 1,200'", "MV 1.5m"])
def test_a_move_is_not_cut_short_at_a_point_or_comma(move):
    assert "move" not in creature(f"Mudling: {FIGURES}; {move}").entries[0]


def test_an_empty_statblock_is_not_called_bad_yaml():
    with pytest.raises(AffrayError, match="no hit dice"):
        read("```statblock\n```")
