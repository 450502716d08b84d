import pytest

from tests.fights import WR, hero, orc


@pytest.fixture
def table(fight):
    return fight(WR, hero(), orc(count=3))


def test_a_passive_defence_saves_the_active_one_and_is_marked(table):
    assert "(passive).†" in table.do("attack orc1 ana passive attack=1")
    told = table.do("attack orc2 ana attack=1 defense=20", "attack orc3 ana attack=1 defense=20")
    assert "passive" not in told


def test_double_defense_false_meets_the_second_blow_passively(fight):
    table = fight(WR, hero(double_defense=False), orc(count=2))
    table.do("attack orc1 ana attack=1 defense=20", "attack orc2 ana attack=3 defense=20")
    assert table["Ana"].hp == 17


@pytest.mark.parametrize("effect, left", [("stunned", 49), ("unconscious", 27)])
def test_the_senseless_cannot_defend_or_dodge(fight, effect, left):
    table = fight(WR, hero(hp=50, weapon_defense=9), orc(count=2))
    table.do(f"effect ana {effect}", "attack orc1 ana attack=1")
    assert table["Ana"].hp == left
    table.refuse("punch orc2 ana dodge", "no state to dodge")


@pytest.mark.parametrize(
    "lost, roll, effects",
    [
        (4, 6, {}),
        (5, 3, {}),
        (5, 4, {"disarmed": 0}),
        (5, 5, {"lost initiative": 1}),
        (9, 6, {"stunned": 2}),
        (10, 1, {"lost initiative": 1}),
        (10, 2, {"disarmed": 0}),
        (10, 3, {"disarmed": 0, "lost initiative": 1}),
        (10, 5, {"stunned": 2}),
        (10, 6, {"unconscious": 2}),
    ],
)
def test_wound_tables(table, lost, roll, effects):
    table.do(f"damage ana {lost}", "heal ana 20", f"round wound={roll} turns=2")
    assert table.effects("Ana") == effects


@pytest.mark.parametrize(
    "options, start, effects",
    [
        ({}, 24, {"disarmed": 0}),
        ({"wound_shock": False}, 24, {}),
        ({"wound_span": "blow"}, 24, {}),
        ({}, 12, {"disarmed": 0}),
        ({"wound_base": "current"}, 12, {"stunned": 1}),
    ],
)
def test_wound_options(fight, options, start, effects):
    table = fight(WR, hero(hp=start, max_hp=24), orc(), **options)
    table.do("damage ana 3", "damage ana 3", "round wound=4 turns=1")
    assert table.effects("Ana") == effects


def test_lost_initiative_means_last_for_one_round(table):
    table.do("damage ana 5", "round wound=5")
    assert table.order[-1] == "Ana"
    table.do("round")
    assert table.order[0] == "Ana"


def test_the_disarmed_lose_the_weapon_until_they_pick_it_up(fight):
    table = fight(WR, hero(weapon_defense=3), orc())
    table.do("effect ana disarmed", "attack orc ana attack=12 defense=10")
    assert table["Ana"].hp == 18
    table.refuse("shoot ana orc", "disarmed")
    table.do("pickup ana")
    table.refuse("attack ana orc", "no attack left")
    assert "Ana hits" in table.do("round", "attack ana orc attack=11 defense=10")


@pytest.mark.parametrize("fatigue, status", [(True, "dead"), (False, "active")])
def test_fatigue_can_kill(fight, fatigue, status):
    table = fight(WR, hero(hp=1, constitution=0), orc(), fatigue=fatigue)
    table.do("attack ana orc attack=1 defense=20", "round")
    assert table["Ana"].status == status


def test_a_dodge_gives_up_the_attack(table):
    table.do("punch orc1 ana dodge agility=12 attack=3")
    assert table["Ana"].hp == 17
    table.refuse("attack ana orc1", "gave up")
    table.refuse("punch orc2 orc1 dodge", "can't dodge")


def test_ranged_fire(fight):
    table = fight(WR, hero(missile_damage=[9, 6, 3]), orc(count=3, armour=2))
    assert "wide" in table.do("shoot ana orc1 size=small aim=8")
    assert "dodges" in table.do("shoot ana orc1 aim=9 dodge agility=11 force")
    table.do("shoot ana orc2 range=short size=large aim=13 attack=10 force")
    assert [table[f"Orc {n}"].hp for n in (1, 2)] == [20, 14]


def test_a_wrestling_tie_throws_nobody(table):
    table.do("wrestle ana orc1 attack=9 defense=9")
    assert table.effects("Ana") == table.effects("Orc 1") == {}


def test_danger_of_death_and_the_clock(table):
    assert "In danger of death" in table.do("damage ana 17")
    assert "Combat-turn 2 (0:06)" in table.do("round")


def test_initiative_adds_agility_less_the_burden(fight):
    table = fight(WR, hero(agility=15, armour=14), orc(), start=False, initiative="individual")
    table.do("start ana=8 orc=10")
    assert table.order == ["Orc", "Ana"]


def test_the_unaware_can_neither_roll_against_a_punch_nor_dodge_a_shot(table):
    table.do("punch orc1 ana unaware luck=20 attack=3 defense=20")
    assert table["Ana"].hp == 17
    table.do("shoot orc2 ana unaware dodge luck=20 aim=1 agility=1 attack=12")
    assert table["Ana"].hp == 16


@pytest.mark.parametrize("guard, left", [("best", 15), ("shield", 15), ("weapon", 12)])
def test_a_defender_may_choose_weapon_or_shield(fight, guard, left):
    table = fight(WR, hero(weapon_defense=1, shield_defense=4), orc())
    table.do(f"attack orc ana guard={guard} attack=10 defense=1")
    assert table["Ana"].hp == left
