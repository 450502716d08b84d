import re

import pytest

from affray.rules.history.playback import GMPlayback
from tests.fights import creature, warrior


def needed(table, line="attack ana thug"):
    return int(re.search(r"needing (\d+)", table.do(f"{line} hit=1", "undo"))[1])


def damage_of(table, words):
    before = table["Thug"].hp
    table.do(f"attack ana thug {words}")
    return before - table["Thug"].hp


@pytest.mark.parametrize(
    "hd, column",
    [("1-1", 0), (1, 0), ("1+1", 1), ("2-1", 2), ("3+3", 2), (4, 3), (7, 4), (8, 5), (11, 6), (40, 7)],
)
def test_a_creature_needs_19_less_class_and_column(fight, hd, column):
    for ac in (1, 5, 9):
        assert needed(fight("ept", creature("Ana", hd=hd), creature(ac=ac))) == 19 - ac - column


@pytest.mark.parametrize(
    "level, against_9, against_1", [(3, 11, 19), (4, 8, 16), (9, 5, 13), (12, 2, 10), (13, 1, 7)]
)
def test_the_characters_table(fight, level, against_9, against_1):
    table = fight("ept", warrior(level=level), creature(), creature("Knight", ac=1))
    assert (needed(table), needed(table, "attack ana knight")) == (against_9, against_1)


def test_damage_dice_follow_the_formula_at_any_level(fight):
    for level in (1, 4, 6, 13, 30, 31, 32, 45):
        for hd, column in ((1, 0), (3, 2), (12, 7)):
            told = fight("ept", warrior(level=level), creature(hd=hd)).do("attack ana thug hit=19")
            assert int(re.search(r"(\d*)d6", told)[1] or 1) == max(1, (level - column) // 2)


def test_talents_add_up_and_missiles_get_no_talent_damage(fight):
    table = fight("ept", warrior(strength=96, intelligence=81, constitution=61, dexterity=20), creature())
    assert "8 + 3 = 11, needing 11. d6 (1) + 2 = 3" in table.do(
        "attack ana thug hit=8 damage=1 stray=99", "round"
    )
    assert "8 + 3 = 11, needing 11. d6 (1) = 1" in table.do("shoot ana thug hit=8 damage=1 stray=99")


def test_range_reads_another_row_and_is_marked_as_a_stand_in(fight):
    table = fight("ept", warrior(level=4), creature())
    assert [needed(table, f"shoot ana thug range={one}") for one in ("short", "medium", "long")] == [5, 8, 11]
    assert "†" not in table.do("shoot ana thug range=long hit=1")


@pytest.mark.parametrize(
    "options, fields, words, damage",
    [
        ({}, {"intelligence": 1}, "hit=19 damage=1", 1),
        ({"minimum_damage": 0}, {"intelligence": 1}, "hit=19 damage=1", 0),
        ({}, {"weapon": "dagger", "level": 4}, "hit=19 damage=6,6", 12),
        ({"extra_dice": "weapon"}, {"weapon": "dagger", "level": 4}, "hit=19 damage=8", 8),
        ({}, {"weapon": "mace", "strength": 81}, "hit=20 kill=1 damage=3", 8),
        ({"double_weapon_plus": True}, {"weapon": "mace", "strength": 81}, "hit=20 kill=1 damage=3", 9),
        ({}, {"weapon": "tail", "damage": "2d4+1", "level": 9}, "hit=19 damage=4,4", 9),
    ],
)
def test_damage_options(fight, options, fields, words, damage):
    assert damage_of(fight("ept", warrior(**fields), creature(), **options), words) == damage


def test_extra_dice_of_the_weapon_have_its_sides(fight):
    table = fight("ept", warrior(weapon="dagger", level=4), creature(), extra_dice="weapon")
    table.refuse("attack ana thug hit=19 damage=6,6", "a d4 has no 6")


@pytest.mark.parametrize("improves, number", [(False, 15), (True, 16)])
def test_metal_improves_ac(fight, improves, number):
    mailed = {"name": "Thug", "hd": 1, "armour": "chain", "metal": True}
    assert needed(fight("ept", warrior(), mailed, metal_improves_ac=improves)) == number


@pytest.mark.parametrize(
    "when, roll, status",
    [
        ("near_limit", 30, "active"),
        ("near_limit", 29, "captured"),
        ("never", 49, "captured"),
        ("always", 1, "active"),
    ],
)
def test_capture_save(fight, when, roll, status):
    table = fight("ept", warrior(attacks=2), creature(), capture_save=when)
    table.do(f"capture ana thug roll={roll} save=20")
    assert table["Thug"].status == status
    table.refuse("feat ana leap", "no attack left")


@pytest.mark.parametrize(
    "line, left",
    [
        ("attack ana thug3", [0, 4, 0, 1, 4]),
        ("attack ana thug3 nospill", [4, 4, 0, 4, 4]),
        ("attack ana thug3 then=thug5", [4, 4, 0, 4, 0]),
        ("shoot ana thug3", [4, 4, 0, 4, 4]),
    ],
)
def test_spill_over(fight, line, left):
    table = fight("ept", warrior(level=6), creature(count=5, hp=4))
    table.do("set thug2 hidden=true", f"{line} hit=19 damage=11")
    assert [table[f"Thug {n}"].hp for n in range(1, 6)] == left


def test_the_log_reads_like_the_book(fight):
    table = fight(
        "ept", warrior("Arjái", level=6, strength=81), creature("Ssú", count=2, hd="2+3", ac=2, hp=7)
    )
    assert table.do("attack arjai ssu2 hit=17 damage=4,5") == (
        "Arjái hits Ssú 2: 17 + 1 = 18, needing 15. 2d6 (4, 5) + 1 = 10. Ssú 2 dies; 3 spills to Ssú 1. "
        "Ssú 1 has 4 left."
    )


def test_a_shot_uses_both_blows_of_two_weapons(fight):
    table = fight("ept", warrior(off_hand="dagger"), creature())
    table.do("shoot ana thug hit=1")
    table.refuse("attack ana thug", "no attack left")


def test_saves(fight):
    table = fight("ept", warrior(), warrior("Pri", profession="priest", level=5), creature(hd=4))
    assert "Ana fails to save against spells: 15, needing 16" in table.do("save ana spells roll=15")
    assert "lesser of half damage and 2d6" in table.do("save pri poison roll=11")
    assert "Thug saves against paralysis: 12, needing 12.†" in table.do("save thug paralysis roll=12")


def test_surprise_costs_the_first_round(fight):
    table = fight("ept", warrior(), creature(), start=False)
    assert "Nobody is surprised" in table.do("surprise party=1 foes=2")
    table.do("surprise party=2 foes=3", "start")
    table.refuse("attack thug ana", "surprised")
    assert "Thug misses" in table.do("round", "attack thug ana hit=1")


def test_morale_is_announced_once_at_each_mark(fight):
    table = fight("ept", warrior(), creature(count=10, hd=2))
    assert "morale" not in table.do("damage thug1,thug2,thug3,thug4,thug5,thug6 99")
    assert "3 of 10 left" in table.do("damage thug7 99")
    assert "holds" in table.do("morale thug roll=6")
    assert "morale" not in table.do("add Dog hd=1")
    table.do("morale thug roll=5")
    assert {table[f"Thug {n}"].status for n in (8, 9, 10)} == {"fled"}


@pytest.mark.parametrize("level, points", [(3, 200), (4, 100), (7, 50), (9, 20), (10, 10)])
def test_experience(fight, level, points):
    table = fight("ept", warrior(level=level), creature(hd="4+1"))
    table.do("attack ana thug hit=20 kill=20")
    assert GMPlayback(table.session.history).recap().scores[0].experience == points


def test_forbidden_gear_earns_a_warning_only(fight):
    table = fight("ept", warrior(profession="priest", weapon="sword"), creature())
    assert "edged weapon" in table.session.notices[0]
    assert damage_of(table, "hit=19 damage=2") == 2


def test_left_out_hit_points_come_from_hit_dice(fight):
    table = fight("ept", {"name": "Lord", "profession": "warrior", "level": 12}, {"name": "Rat", "hd": "1-9"})
    assert (table["Lord"].hp_dice, table["Rat"].hp) == ("12d6+4", 1)


def test_a_morale_group_is_one_kind_on_one_side_in_sight(fight):
    others = (
        creature("Ally", kind="Thug", side="party", count=3),
        creature("Lurker", kind="Thug", hidden=True, count=9),
    )
    table = fight("ept", *others, creature(count=4))
    assert "Thug: 1 of 4 left" in table.do("damage thug1,thug2,thug3 99")
    table.do("morale thug roll=2")
    assert [one.name for one in table.state.combatants.values() if one.status == "fled"] == ["Thug 4"]


def test_damage_never_spills_into_one_of_more_hit_dice(fight):
    table = fight("ept", warrior(level=6), creature("Boss", kind="Thug", hd=9), creature(count=2, hp=2))
    table.do("attack ana thug1 hit=19 damage=18")
    assert (table["Boss"].hp, table["Thug 2"].hp) == (20, 0)


def test_a_shot_may_spill_and_a_rock_be_thrown(fight):
    table = fight("ept", warrior(missile="thrown rock"), creature(count=2, hp=3), missile_spill=True)
    assert "d4 (4) = 4. Thug 1 dies; 1 spills to Thug 2" in table.do("shoot ana thug1 hit=19 damage=4")


@pytest.mark.parametrize(
    "words, told",
    [
        (
            '"trip" thug1 roll=40 save=13',
            "succeeds against Thug 1 (trip): 40, under 50.\nThug 1 saves against",
        ),
        (
            "trip thug 1 roll=5 save=20",
            "succeeds against Thug 1 (trip): 5, under 50. (The save roll of 20 was not needed.)",
        ),
        ("leap over the pit roll=5", "succeeds (leap over the pit)"),
    ],
)
def test_a_feat_may_have_a_victim(fight, words, told):
    assert told in fight("ept", warrior(), creature(count=2)).do(f"feat ana {words}")
