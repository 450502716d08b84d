"""The simulator gives the same results with and without its shortcut."""

from random import Random

import pytest
from msgspec.structs import replace

from affray.rules.combat.scene import Referee
from affray.rules.dice.notation import D6
from affray.rules.engine import perform
from affray.rules.forecast import known_blows, simulation
from affray.rules.forecast.simulation import Plan, Simulator
from affray.rules.forecast.tactics import POLICIES
from affray.rules.registry import GAMES, game_named
from affray.saves.content.encounter import load_encounter
from tests import fourth_game
from tests.fights import RULESETS, WR, creature, hero, orc, warrior

POWERS = [
    {"name": "Sting", "damage": "d3"},
    {"name": "Numb", "effect": "paralysed", "lasts": "d2 rounds", "chance": 50},
    {"name": "Lure", "effect": "controlled", "lasts": "2 rounds", "targets": 1},
    {"name": "Scorch", "damage": "d4", "type": "fire"},
    {"name": "Mend", "heal": "d4", "targets": 1},
    {"name": "Puff", "damage": "d3", "often": "2 in 6", "catches": "d2"},
    {"name": "Lull", "kind": "spell", "effect": "asleep", "lasts": "d3 rounds", "catches": 2},
    {"name": "Hex", "kind": "spell", "effect": "hexed defense=-4", "targets": 1},
]
TRAITS = [
    {"rises": "1 rounds"},
    {"rises": "d3 rounds", "regenerate": 1, "regenerate_except": ["fire"]},
    {"regenerate": 2, "regenerate_except": ["fire"]},
    {"weapon_type": ["fire"]},
    {"weapon_type": ["silver", "fire"]},
    {"harmed_only_by": ["silver"]},
    {"routine": ["2 claws d2", "bite d4"]},
    {"routine": ["claw d2 + Sting", "bite d3"]},
    {"routine": ["touch 1 + Numb"]},
    {"tags": ["undead"]},
]
RARE_TRAITS = [{"rear": True}, *({"powers": [f"1 {name}"]} for name in ("Lure", "Scorch", "Mend"))]


@pytest.fixture(autouse=True)
def fourth_game_registered(monkeypatch):
    monkeypatch.setitem(GAMES, "pillows", "tests.fourth_game")


@pytest.fixture
def no_turn_hooks(monkeypatch):
    for hook in ("begin_turn", "end_turn"):
        monkeypatch.setattr(fourth_game.PillowFight, hook, getattr(Referee, hook))


def both_ways(plan, fights):
    """Asserts that they agree. Returns the results, and the share of steps that the engine still took."""
    steps = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulation, "perform", lambda *step: steps.append(1) or perform(*step))
        in_full, every_step = Simulator(plan, remembering=False).run(range(fights)), len(steps)
        assert Simulator(plan).run(range(fights)) == in_full
    return in_full, len(steps) / every_step - 1


def random_entry(random, ruleset, name, side):
    entry = {"name": name, "side": side, "count": random.randint(1, 3), "hp": random.choice([2, 7, "2d6"])}
    if ruleset == "pillows":
        return entry | {"fluff": random.randint(0, 2)}
    if ruleset == WR:
        entry |= {"hp": random.choice([6, 25, "4d6"]), "constitution": random.randint(2, 12)}
    elif side == "party" and random.random() < 0.3:
        entry |= {"profession": "cleric" if ruleset == "odnd" else "warrior", "level": random.randint(1, 5)}
    else:
        entry |= {"hd": random.randint(1, 4), "ac": random.randint(5, 9)}
    for trait in random.sample(TRAITS, random.randint(0, 2)):
        entry |= trait
    return entry | (random.choice(RARE_TRAITS) if random.random() < 0.12 else {})


def random_plan(fight, ruleset, seed):
    random = Random(f"{ruleset} {seed}")
    sides = ["party", "foes", *random.sample(["party", "foes", "others"], random.randint(0, 2))]
    random.shuffle(sides)
    entries = [random_entry(random, ruleset, name, side) for name, side in zip("ABCD", sides, strict=False)]
    options = {
        "initiative": random.choice(["side", "individual", "listed"]),
        "reroll_initiative": random.random() < 0.5,
        "at_zero": random.choice(["dead", "down"]),
    }
    if seed % 4 == 3:
        options |= {"ties": random.choice(["broken", "simultaneous"]), "declared_spells": True}
    if ruleset == WR:
        options |= {"wound_shock": random.random() < 0.5, "fatigue": random.random() < 0.5}
    state = fight(ruleset, *entries, start=random.random() < 0.2, powers=POWERS, **options).state
    return Plan(state, seed, random.choice(POLICIES), 8, hp_unrolled=True, morale=random.random() < 0.5)


@pytest.mark.parametrize("seeds", [range(8), range(8, 25)], ids=str)
@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.slow
def test_random_encounters_full_of_powers(fight, monkeypatch, ruleset, seeds):
    held = (["Puff"], ["2 Lull"], ["Hex", "1 Mend"], ["1 Lure", "Puff"])
    traits = [{"powers": powers, "rear": rear} for powers in held for rear in (False, True)]
    monkeypatch.setitem(globals(), "TRAITS", [*TRAITS, *traits])
    for seed in seeds:
        both_ways(random_plan(fight, ruleset, seed), 6)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_demos(ruleset):
    state = load_encounter(game_named(ruleset).folder / "demo.toml").start(1)[0]
    share = both_ways(Plan(state, 1, hp_unrolled=True), 30)[1]
    assert share < 0.4 or ruleset == WR


@pytest.mark.parametrize("ruleset", [*RULESETS, "pillows"])
@pytest.mark.slow
def test_random_encounters(fight, no_turn_hooks, ruleset):
    shares = [both_ways(random_plan(fight, ruleset, seed), 6)[1] for seed in range(40)]
    assert sum(share < 0.5 for share in shares) >= 8, "the shortcut was hardly used"


def test_a_game_with_hooks_on_turns_is_played_in_full(fight):
    assert {both_ways(random_plan(fight, "pillows", seed), 3)[1] for seed in range(5)} == {1}


@pytest.mark.parametrize(
    "ruleset, entries, options",
    [
        ("odnd", [creature("Ana", side="party", count=3), creature(count=4, hp=7)], {}),
        ("ept", [warrior(), creature()], {}),
        (WR, [hero(), orc()], {"wound_shock": False}),
    ],
)
def test_a_plain_fight_hardly_needs_the_engine(fight, ruleset, entries, options):
    assert both_ways(Plan(fight(ruleset, *entries, start=False, **options).state, 1), 10)[1] < 0.2


def test_it_may_stop_learning_in_the_middle_of_a_blow(fight, monkeypatch):
    monkeypatch.setattr(known_blows, "_FIRST_BLOWS_LEARNT", 0)
    state = fight(WR, hero(count=2), orc(count=2), start=False, wound_shock=False).state
    assert both_ways(Plan(state, 1), 10)[1] > 0.2


def test_one_who_falls_after_their_turn_rises_no_sooner(fight):
    troll = creature("Troll", hp=2, damage="1", hit_bonus=20, rises="1 rounds")
    imp = creature("Imp", hp=4, damage="1", hit_bonus=20)
    ana = creature("Ana", side="party", hp=7, damage="2", hit_bonus=20)
    state = fight("odnd", troll, imp, ana, start=False, reroll_initiative=False).state
    assert 120 < both_ways(Plan(state, 1), 300)[0].wins["party"] < 170  # 48%


@pytest.mark.parametrize(
    "ana, foe",
    [
        (creature("Ana", side="party", routine=["claw 1 + Sting"]), {}),
        (warrior(profession="cleric", level=3), {"tags": ["undead"]}),
        (
            creature("Ana", side="party", weapon_type=["fire"]),
            {"regenerate": 3, "regenerate_except": ["fire"]},
        ),
    ],
    ids=["a rider", "turning undead", "the weapon's type"],
)
def test_what_a_blow_carries_is_not_dropped(fight, ana, foe):
    both_ways(Plan(fight("odnd", ana, creature(hp=8, **foe), start=False, powers=POWERS).state, 1), 20)


def bleed(self, fight, who):
    fight.harm(who, 1)


def quake_every_third_round(self, fight):
    for one in list(fight.active()) if fight.round % 3 == 0 else ():
        fight.harm(one.id, 1, wound=False)


def crowd_saps_everyone(self, fight):
    for one in standing if len(standing := list(fight.active())) > 2 else ():
        fight.harm(one.id, 1, wound=False)


def wound_may_slay(self, fight, before, wound):
    if wound and fight.roll("luck", D6) == 1:
        fight.befall(before.id, "dead")


def wound_heals_the_rest(self, fight, before, wound):
    for one in list(fight.active()) if wound else ():
        if one.id != before.id:
            fight.heal(one.id, 1)


@pytest.mark.parametrize("foes", [1, 3])
@pytest.mark.parametrize(
    "hook, rule",
    [
        ("begin_turn", bleed),
        ("end_turn", bleed),
        ("end_round", quake_every_third_round),
        ("end_round", crowd_saps_everyone),
        ("hp_changed", wound_may_slay),
        ("hp_changed", wound_heals_the_rest),
    ],
)
def test_a_games_hook_is_noticed(fight, monkeypatch, hook, rule, foes):
    state = fight("odnd", creature("Ana", side="party", hd=5), creature(count=foes, hp=8), start=False).state
    monkeypatch.setattr(type(game_named("odnd")), hook, rule)
    both_ways(Plan(state, 1), 20)


TWISTS = {
    "the wounded hit harder": lambda fight, one, foe: one.hp < one.max_hp and fight.harm(foe.id, 1),
    "even rounds hurt": lambda fight, one, foe: fight.round % 2 or fight.harm(foe.id, 1),
    "numbers tell": lambda fight, one, foe: len(list(fight.active())) > 2 and fight.harm(foe.id, 1),
    "a swing heals": lambda fight, one, foe: fight.heal(one.id, 1),
    "a swing is a wound": lambda fight, one, foe: fight.harm(one.id, 1),
    "a swing sets hit points": lambda fight, one, foe: fight.change(one.id, hp=3),
    "a swing frightens": lambda fight, one, foe: (
        fight.roll("fear", D6) > 1 or fight.set_status(foe.id, "fled")
    ),
}


@pytest.mark.parametrize("twist", TWISTS)
def test_a_blow_that_depends_on_more_than_two_sheets_is_noticed(fight, monkeypatch, no_turn_hooks, twist):
    def twisted(fight, command):
        swing.run(fight, command)
        TWISTS[twist](fight, fight.roster[command.who[0]], fight.roster[command.targets[0]])

    verbs = fourth_game.GAME.verbs
    swing = verbs["attack"]
    monkeypatch.setitem(verbs, "attack", replace(swing, run=twisted))
    state = fight("pillows", hero(hp=9), orc(count=2, hp=5), start=False).state
    both_ways(Plan(state, 1, round_cap=12), 20)
