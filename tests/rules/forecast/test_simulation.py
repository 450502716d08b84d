import json
from math import sqrt

import pytest

from affray.rules.engine import perform
from affray.rules.forecast import simulation
from affray.rules.forecast.balance import fair_count
from affray.rules.forecast.simulation import Plan, Simulator, interval, simulate
from affray.rules.registry import game_named
from affray.saves.content.library import Library
from tests.fights import ROOT, WR, creature, hero, orc, seeded_demo, warrior, write, write_encounter

MARTIN = (ROOT / "examples" / "martin-duel.toml").read_text("utf-8")
TWINS = (ROOT / "examples" / "twins.toml").read_text("utf-8")
TIRING = MARTIN.replace("fatigue = false", "fatigue = true")
UNARMOURED = MARTIN.replace("armour = 9", "armour = 0")


def sim(cli, path, *flags):
    return json.loads(cli("sim", path, "--json", *flags).out)


def agrees(count, fights, exact):
    return abs(count - fights * exact) < 3 * sqrt(fights * exact * (1 - exact))


@pytest.mark.slow
@pytest.mark.parametrize(
    "text, fights, loser, exact, together",
    [
        (TWINS, 10_000, "Second", 0.539865, 0),
        (MARTIN, 20_000, "Better", 0.00223, 0),
        (TIRING, 20_000, "Better", 0.01735, 0.00264),
        (UNARMOURED, 10_000, "Better", 0.07051, 0),
    ],
    ids=["twins", "martin", "fatigue", "unarmoured"],
)
def test_the_exact_duels(cli, text, fights, loser, exact, together):
    result = sim(cli, write("duel.toml", text), "--fights", fights, "--seed", 1)
    assert agrees(result["deaths"][loser], fights, exact)
    assert agrees(result["draws"], fights, together) if together else not result["draws"]


@pytest.mark.slow
def test_a_seed_gives_one_result_on_any_number_of_cores(cli):
    path = seeded_demo(WR)
    one, three, other = (
        sim(cli, path, "--fights=60", f"--jobs={jobs}", f"--seed={seed}")
        for jobs, seed in ((1, 5), (3, 5), (1, 6))
    )
    assert one == three
    assert one["rounds"] != other["rounds"]
    assert sum(one["wins"].values()) + one["draws"] == 60


def test_a_stalemate_is_a_draw_at_the_stated_cap(cli):
    path = write_encounter(WR, hero(weapon_defense=50), orc(weapon_defense=50), fatigue=False)
    assert "draws after 7 combat-turns: 4" in cli("sim", path, "--fights=4", "--rounds=7").out


def test_it_fights_from_the_present_state(fight):
    table = fight(WR, hero(), orc(), fatigue=False)
    table.do("effect orc unconscious", "effect ana disarmed")
    results = simulate(Plan(table.state, 1), range(20))
    assert (results.wins, results.rounds) == ({"party": 20}, {2: 20})  # a round to pick up, and one blow


def test_focused_fire_takes_the_weakest_first(fight):
    state = fight("ept", warrior(), creature("Big", hp=99), creature("Small", hp=50)).state
    focused, spread = (simulate(Plan(state, 1, policy, 1), range(50)) for policy in ("focused", "random"))
    assert (set(focused.largest_blow) - {1}, set(spread.largest_blow) - {1}) == ({3}, {2, 3})


@pytest.mark.slow
def test_vary_sizes_an_encounter(cli):
    path = write_encounter("ept", warrior(level=4), creature("Ssú", hp=4))
    rows = sim(cli, path, "--vary", "ssu.count=1..9:4", "--fights=200")["results"]
    assert [row["value"] for row in rows] == [1, 5, 9]
    assert rows[0]["wins"]["party"] > rows[1]["wins"]["party"] > rows[2]["wins"]["party"]
    assert "party wins" in cli("sim", path, "--vary", "ana.hp=5..6", "--fights=9").out
    assert "no numeric field" in cli("sim", path, "--vary", "ana.weapon=1..2", expect=1).err


def test_the_interval_is_wilsons():
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_each_fight_rolls_the_hit_points_that_were_left_to_dice(cli):
    sure = creature("Ana", side="party", damage="3", hit_bonus=20)
    path = write_encounter("odnd", sure, creature(hp="d6", damage="0"), seed=None)
    assert agrees(sim(cli, path, "--fights=400", "--seed=1")["rounds"].get("1", 0), 400, 0.5)


@pytest.mark.slow
def test_four_fighters_beat_eight_orcs_as_often_as_other_simulators_say(cli):
    result = sim(cli, ROOT / "examples" / "fighters-and-orcs.toml", "--fights=20000", "--seed=1")
    assert agrees(result["wins"]["party"], 20_000, 0.663)


def mage(*powers, **fields):
    return warrior(profession="magic-user", level=5, hp=12, powers=list(powers)) | fields


def test_the_wizard_counts_and_what_it_costs_is_told(cli):
    orcs = creature(count=5, hp=4)
    armed = sim(
        cli,
        write_encounter(
            "odnd", mage("Fire Ball", "Knock"), orcs, powers=[{"name": "Knock", "note": "opens"}]
        ),
        "--fights=100",
        "--jobs=1",
    )
    assert (
        armed["wins"]["party"] > 75
        and armed["cost"]["party"]["spells"] == 1
        and next(iter(armed["not_as_written"].values())) == ["Knock"]
    )
    bare = sim(cli, write_encounter("odnd", mage(), orcs), "--fights=100", "--jobs=1")
    assert bare["wins"]["party"] < 30 and bare["cost"]["party"]["hp"] > 9


def first_deeds(table, **plan):
    commands = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulation, "perform", lambda *step: commands.append(step[1]) or perform(*step))
        Simulator(Plan(table.state, 1, **plan), remembering=False).fight(0)
    return [(one.verb, one.who, one.targets) for one in commands if one.verb != "next"]


def test_a_cleric_turns_once_and_heals_and_the_rear_rank_shoots(fight):
    cleric = warrior(profession="cleric", level=2, hp=90, powers=["Cure Light Wounds"])
    archer = warrior("Bor", profession="fighter", hp=2, max_hp=9, rear=True)
    deeds = first_deeds(fight("odnd", cleric, archer, creature(hp=99), {"from": "Skeleton"}), round_cap=3)
    assert [one for one in deeds if one[1] == (1,)][:2] == [("turn", (1,), (4,)), ("cast", (1,), (2,))]
    assert {verb for verb, who, _ in deeds if who == (2,)} == {"shoot"}
    assert {targets for _, who, targets in deeds if who == (3,)} == {(1,)}


def test_morale_lets_foes_live(cli):
    path = write_encounter(
        "odnd", warrior(profession="fighter", level=9, hp=500), creature(count=6, hp=1, morale=2)
    )
    stern, shaky = (
        sum(sim(cli, path, "--fights=20", "--jobs=1", *flag)["deaths"].values())
        for flag in ([], ["--morale"])
    )
    assert (stern, shaky < 90) == (120, True)


@pytest.mark.slow
def test_aim_finds_the_nearest_value(cli):
    path = ROOT / "examples" / "fighters-and-orcs.toml"
    assert sim(cli, path, "--vary=orc.count=4..12:4", "--aim=70", "--fights=200", "--seed=1")["nearest"] == 8
    assert "needs a range" in cli("sim", path, "--aim=70", expect=1).err
    assert [fair_count(lambda count: 1 - count / 50, aim) for aim in (0.99, 0.745, -9)] == [1, 13, 200]


@pytest.mark.parametrize("ruleset", ["ept", "odnd", "basic"])
@pytest.mark.slow
def test_every_built_in_creature_and_power_can_be_simulated(fight, ruleset):
    library = Library(game_named(ruleset))
    names = [source.name for source in library.sources() if not source.party]
    powers = list(fight(ruleset, creature()).state.rules.power_names())
    for index, name in enumerate(names):
        held = powers[index :: len(names)]
        table = fight(ruleset, creature("Ana", side="party", hd=9, powers=held), {"from": name, "count": 2})
        assert simulate(Plan(table.state, 1, round_cap=6, morale=True), range(3)).fights == 3, name
    assert len(names) > 40 and len(powers) > 40
