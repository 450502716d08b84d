import pytest

from affray.rules.history.playback import GMPlayback
from tests.fights import creature, warrior


def fighter(**fields):
    return warrior(**{"profession": "fighter"} | fields)


@pytest.mark.parametrize(
    "hd, number",
    [
        (1, 17),
        ("1+1", 16),
        (3, 15),
        ("3+1", 13),
        (4, 13),
        ("4+1", 12),
        (6, 12),
        (8, 11),
        (10, 9),
        ("10+1", 7),
    ],
)
def test_creatures_against_class_2(fight, hd, number):
    assert f"needing {number}." in fight("odnd", creature(hd=hd), fighter(ac=2)).do("attack thug ana hit=1")


@pytest.mark.parametrize("level, number", [(3, 17), (4, 15), (7, 12), (10, 10), (13, 8), (16, 5), (40, 5)])
def test_fighters_against_class_2(fight, level, number):
    assert f"needing {number}." in fight("odnd", fighter(level=level), creature(ac=2)).do(
        "attack ana thug hit=1"
    )


def test_magic_armour_goes_past_class_2_and_a_20_can_miss(fight):
    table = fight("odnd", fighter(), creature(ac=2, armour_bonus=4))
    assert table.do("attack ana thug hit=20") == "Ana misses Thug: 20, needing 21."


def test_missiles_gain_at_closer_range_and_nothing_spills(fight):
    table = fight("odnd", fighter(level=9, attacks=2), creature(count=2, hp=2))
    assert "3 + 2 = 5, needing 5" in table.do("shoot ana thug1 range=short hit=3 damage=1")
    table.do("attack ana thug1 hit=20 damage=6")
    assert (table["Thug 1"].status, table["Thug 2"].hp) == ("dead", 2)


@pytest.mark.parametrize(
    "fields, kind, number",
    [
        ({}, "poison", 12),
        ({"level": 13}, "paralysis", 5),
        ({"race": "dwarf"}, "spells", 14),
        ({"race": "halfling"}, "breath", 15),
        ({"profession": "thief", "level": 6}, "stone", 11),
        ({"profession": "cleric", "level": 9}, "wands", 7),
    ],
)
def test_saving_throws(fight, fields, kind, number):
    assert f"1, needing {number}." in fight("odnd", fighter(**fields)).do(f"save ana {kind} roll=1")


def test_turning_destroys_routs_or_fails_by_the_row(fight):
    undead = [
        {"from": "Skeleton"},
        {"from": "Wight", "name": "Lord"},
        creature("Shade", hd=4, tags=["undead"]),
        {"from": "Vampire"},
    ]
    table = fight("odnd", fighter(profession="cleric", level=4), *undead, creature())
    told = table.do("turn ana @foes roll=8 count=6")
    assert [one.status for one in table.state.combatants.values()][1:] == [
        "dead",
        "fled",
        "active",
        "active",
        "active",
    ]
    assert "being too strong: Vampire" in told and "not being undead: Thug" in told and "†" in told
    table.refuse("attack ana thug", "no attack left")
    table.refuse("turn thug shade", "no cleric")


def test_morale_is_due_at_a_third_lost_and_goes_by_the_score(fight):
    table = fight("odnd", fighter(), creature(count=6, morale=9), creature("Bones", count=2, morale=False))
    assert "due" not in table.do("damage thug1,bones1 99") and "4 of 6 left" in table.do("damage thug2 99")
    assert "holds" in table.do("morale thug roll=9") and "breaks" in table.do("morale thug roll=9 mod=-1")
    table.refuse("morale bones", "never checks")


def test_hit_points_spells_and_experience_go_by_level(fight):
    mage = {
        "name": "Zed",
        "side": "party",
        "profession": "magic user",
        "level": 4,
        "powers": ["5 Sleep", "Fire Ball", "Bless"],
    }
    table = fight("odnd", mage, fighter(), fighter(name="Cai"), {"from": "Troll"}, {"from": "Kobold"})
    warnings = " ".join(table.session.notices)
    assert table["Zed"].hp_dice == "2d6+1" and "Bless is not a magic user's" in warnings
    assert (
        "5 spells of level 1, and a magic user of level 4 has 4 a day" in warnings
        and "has none a day" in warnings
    )
    table.do("damage cai,troll,kobold 99 type=fire")
    assert [one.experience for one in GMPlayback(table.session.history).recap().scores] == [
        400,
        400,
        None,
        None,
        None,
    ]


def test_the_monsters_powers_are_at_work(fight):
    monsters = [{"from": name, "hp": 30} for name in ("Ghoul", "Gargoyle", "Red Dragon", "Orc")]
    table = fight(
        "odnd", fighter(hp=50), fighter(name="Elf", race="elf", weapon_type="magic"), *monsters, light="day"
    )
    assert "only magic harms Gargoyle" in table.do("attack ana gargoyle hit=20")
    table.do("attack elf gargoyle hit=20 damage=4", "use red fire ana save=15")
    assert (table["Gargoyle"].hp, table["Ana"].hp) == (26, 35)
    table.do("attack ghoul elf hit=20 save=1", "attack ghoul ana hit=20 save=1 force")
    assert (table.effects("Elf"), table.effects("Ana")) == ({}, {"paralysed": 90})
    assert "10 - 1 = 9, needing 10" in table.do("attack orc elf hit=10")


@pytest.mark.parametrize(
    "hd, face, marked",
    [("4+1", 11, False), ("4+1", 12, True), ("4+1", 13, False), (4, 13, False), ("1+1", 16, False)],
)
def test_a_blow_is_marked_only_when_the_other_band_would_have_changed_it(fight, hd, face, marked):
    assert ("†" in fight("odnd", creature(hd=hd), fighter(ac=2)).do(f"attack thug ana hit={face}")) == marked


@pytest.mark.parametrize("face, marked", [(10, False), (11, True), (12, True), (13, False)])
def test_a_monsters_save_is_marked_only_when_another_table_would_have_changed_it(fight, face, marked):
    assert ("†" in fight("odnd", creature(), fighter()).do(f"save thug death roll={face}")) == marked
