import re
from contextlib import suppress
from fractions import Fraction

import pytest

from affray.rules import parse_command
from affray.rules.combat.attacks import likely_targets
from affray.rules.combat.traits import uses_left
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.forecast.odds import endings, odds_of
from affray.rules.forecast.power_odds import cast_odds
from affray.rules.forecast.simulation import Plan, simulate
from affray.rules.history.audit import differences
from affray.rules.history.playback import GMPlayback, PlayersPlayback
from affray.rules.log.player_view import player_view, sightings
from affray.rules.model.powers import Amount, Power, power_table, read_power
from affray.rules.syntax.builder import forced, line_of
from affray.saves.sessions.opening import open_session
from affray.tui.reports.recap import recap_lines
from tests.fights import RULESETS, WR, creature, orc, warrior, write, write_encounter
from tests.pace import first_quick


def mage(*powers, **fields):
    return warrior("Zed", **{"profession": "magic user", "level": 9, "powers": list(powers)} | fields)


def zap(**keys):
    return [{"name": "Zap", **keys}]


@pytest.mark.parametrize(
    "ruleset, save, faces", [("ept", "spells", "20,1"), ("odnd", "spells", "20,1"), (WR, "luck", "1,20")]
)
def test_a_power_works_in_every_game(fight, ruleset, save, faces):
    make = orc if ruleset == WR else creature
    table = fight(
        ruleset,
        make("Zed", powers=["2 Zap"]),
        make("Orc", count=2),
        powers=zap(damage="2d6", save=save, saved="half", effect="held", lasts="1 turn"),
    )
    table.do(f"use zed zap orc* damage=3,4 save={faces}")
    assert [(table[name].hp, table.effects(name)) for name in ("Orc 1", "Orc 2")] == [
        (17, {}),
        (13, {"held": 100 if ruleset == WR else 10}),
    ]
    table.refuse("cast zed zap orc1", "no attack left")
    table.do("cast zed zap orc1 force")
    table.refuse("cast zed zap orc1", "no use of Zap left")
    assert list(differences(table.session.history)) == []


@pytest.mark.parametrize(
    "typed", ["cure light wounds", '"Cure Light Wounds"', "curelight", "cure light", "light", "CURE"]
)
def test_a_powers_name_matches_loosely(fight, typed):
    table = fight("ept", mage("cure light wounds"), warrior(hp=5, max_hp=20))
    table.do(f"cast zed {typed} ana heal=4")
    assert table["Ana"].hp == 9


def test_with_no_target_it_is_the_caster_and_own_hp_is_the_present_figure(fight):
    table = fight("odnd", creature("Zed", hp=9, max_hp=30, powers=["Fire Breath", "Bless"]), creature())
    table.do("use zed fire thug save=1", "round", "cast zed bless")
    assert (table["Thug"].hp, table.effects("Zed")) == (11, {"blessed": 60})


def test_bands_roll_apart_and_the_log_says_why_anyone_was_passed_over(fight):
    table = fight(
        "odnd",
        mage("Sleep"),
        creature("Orc", count=3),
        creature("Gnoll", hd=2, count=3),
        creature("Troll", hd="6+3"),
        creature("Elf", immune=["asleep"]),
    )
    told = table.do("cast zed sleep @foes targets=2,3")
    assert [one.name for one in table.state.combatants.values() if one.effects] == [
        "Orc 1",
        "Orc 2",
        "Gnoll 1",
        "Gnoll 2",
        "Gnoll 3",
    ]
    for reason in (
        "having over 4+1 hit dice: Troll",
        "being immune to asleep: Elf",
        "being past its number: Orc 3",
    ):
        assert f"Unaffected, {reason}." in told


def test_chance_aim_and_a_fixed_save_come_in_order(fight):
    table = fight(
        "odnd",
        mage("Zap"),
        creature(count=3),
        powers=zap(chance=30, aimed=True, save=12, saved="d4", status="dead"),
    )
    assert "Not this time" in table.do("use zed zap thug* chance=31")
    table.do("round", "use zed zap thug* chance=30 hit=1,20,20 save=12,11 saved=3")
    assert [table[f"Thug {n}"].hp for n in (1, 2, 3)] == [20, 17, 0]


def test_the_caster_is_credited_and_an_eye_earns_half_the_dice_rounded_up(fight):
    table = fight(
        "ept",
        mage("Zap", "Splendid Eye of Krá", level=1),
        creature(count=3, hd=3, hp=4),
        powers=zap(status="dead"),
    )
    table.do("use zed zap thug1", "round", "use zed splendid thug2 hit=19 save=1", "damage thug3 9 by=zed")
    score = GMPlayback(table.session.history).recap().scores[0]
    assert (score.dealt, score.kills, score.experience) == (12, 3, 400)


def test_drain_takes_levels_with_their_share_of_the_points(fight):
    table = fight("odnd", {"from": "Spectre"}, warrior(profession="fighter", level=4, hp=22))
    table.do("attack spectre ana hit=19 damage=1")
    assert (table["Ana"].sheet["level"], table["Ana"].hp, table["Ana"].max_hp) == (2, 12, 12)
    table.do("round", "attack spectre ana hit=19 damage=1")
    assert table["Ana"].status == "dead"


def test_a_routine_in_short(fight):
    table = fight("odnd", creature("Cat", damage="1-3/1-3/1d6 + poison"), creature())
    table.refuse("attack cat thug hit=19 damage=4", "a d3 has no 4")
    table.do(*["attack cat thug hit=19 damage=3"] * 2, "attack cat thug hit=19 damage=6 save=20")
    assert table["Thug"].hp == 8
    table.refuse("attack cat thug", "no attack left")


def test_a_routine_and_its_rider_in_wizards_realm(fight):
    table = fight(
        WR, orc("Cat", routine=["2 claws + Zap"]), orc(), powers=zap(damage="d4"), wound_shock=False
    )
    table.do("attack cat orc attack=12 defense=10 rider=3", "attack cat orc attack=1 defense=20")
    assert table["Orc"].hp == 15
    table.refuse("attack cat orc", "no attack left")


@pytest.mark.parametrize("label", ["asleep", "Paralyzed", "paralysed", "held", "petrified"])
def test_the_helpless_lose_their_turns_and_are_always_hit(fight, label):
    table = fight("odnd", creature("A", attacks=2), creature("B", ac=2), creature("C"))
    table.do(f"effect b {label} turns=2")
    table.refuse("attack b a", label)
    assert "turn passes" in table.do("next") and (table.turn, table.effects("B")) == ("C", {label: 1})
    assert "wide" in table.do("shoot a b hit=1")
    table.do("attack a b hit=1 damage=2")
    assert (table["B"].hp, bool(table.effects("B"))) == (18, label != "asleep")


def test_the_sure_hit_is_an_option(fight):
    table = fight("ept", warrior(), creature(effects=["held"]), helpless_hit=False)
    assert "misses" in table.do("attack ana thug hit=1")


def test_the_controlled_change_sides_and_come_back(fight):
    table = fight("ept", mage("Control Person"), creature(tags=["person"], hp=777), creature("Boss"))
    table.do("cast zed control thug save=1")
    assert (table["Thug"].side, likely_targets(table.state, table["Thug"])[0].name) == ("party", "Boss")
    assert "777" not in str(player_view(table.state))
    assert "One side" in table.do("damage boss 99")
    table.do(*["round"] * 30)
    assert table["Thug"].side == "foes"


@pytest.mark.parametrize("factor, blows", [(2, [2, 2, 2, 2]), (0.5, [1, 0, 1, 0]), (0.33, [1, 0, 0, 1])])
def test_haste_and_slow(fight, factor, blows):
    table, made = fight("odnd", creature("A"), creature("B")), []
    table.do(f"effect a paced blows={factor}")
    for _ in blows:
        made.append(0)
        with suppress(AffrayError):
            while made[-1] < 5:
                made[-1] += bool(table.do("attack a b hit=1"))
        table.do("round")
    assert made == blows


def test_an_effect_helps_saves_and_takes_dice_for_its_time(fight):
    table = fight("ept", warrior(), creature())
    table.do("effect ana warded saves=2 turns=2d4 lasts=5")
    assert table.effects("Ana") == {"warded": 5} and "14 + 2 = 16, needing 16" in table.do(
        "save ana spells roll=14"
    )


def test_a_grip_hurts_until_it_is_broken_or_the_holder_falls(fight):
    table = fight("ept", {"from": "Tletlákha"}, warrior(count=2))
    table.do("attack tlet ana1 hit=19 damage=1 chance=60", "attack tlet ana2 hit=19 damage=1 chance=1 force")
    table.do("round each_round=2,3 escape=40,41")
    assert [(table[name].hp, table.effects(name)) for name in ("Ana 1", "Ana 2")] == [
        (17, {}),
        (16, {"latched onto": 0}),
    ]
    assert "latched onto ends" in table.do("damage tlet 99")


def test_the_summoned_serve_their_time(fight):
    table = fight("ept", mage("Creatures I"), creature(), rounds_per_turn=1)
    table.do('cast zed "creatures i" count=2')
    assert table["Lesser creature 2"].side == "party"
    table.do(*["round"] * 3)
    assert table["Lesser creature 2"].status == "fled" and list(differences(table.session.history)) == []


@pytest.mark.parametrize("then, state", [([], ("active", 6)), (["damage troll 1 type=fire"], ("dead", 0))])
def test_a_troll_gets_up_unless_it_is_burned(fight, then, state):
    table = fight("odnd", creature("Ana", side="party"), {"from": "Troll", "hp": 30})
    table.do("damage troll 99", *then, "round", "round")
    assert (table["Troll"].status, table["Troll"].hp) == state


def test_the_rear_rank_is_spared_until_the_front_falls(fight):
    table = fight(
        "odnd", creature("Zed", side="party", rear=True), creature("Ana", side="party"), creature(count=3)
    )
    assert likely_targets(table.state, table["Thug 1"])[0].name == "Ana"
    assert "Zed" not in table.do("attack thug* @party")
    assert "Zed" in table.do("round", "shoot thug* @party") and "Zed" in table.do("round", "attack thug* zed")
    assert (
        "Zed"
        in table.do("round", "set ana hp=0", "set zed hp=20", "attack thug* @party").partition("Zed: ")[2]
    )


def test_the_players_see_no_uses_and_no_secret_effect(fight):
    curse = zap(effect={"name": "doomed", "secret": True, "each_round": "1"}, lasts="1 round")
    table = fight("ept", creature("Hag", powers=["37 Zap"]), warrior(), powers=curse)
    assert "36 left" in table.do("use hag zap ana")
    now = str(player_view(table.state))
    table.do("round")
    assert not re.search(
        "doomed|Zap|3[67]", now + "\n".join(recap_lines("", PlayersPlayback(table.session.history), False))
    )


@pytest.mark.parametrize("line", ["use hag zap ana hit=19", "attack hag ana hit=19 damage=1"])
@pytest.mark.parametrize("save", [1, 20])
@pytest.mark.parametrize("key", ["effect", "foe_effect"])
def test_the_players_see_only_the_wound_of_a_secret_power(fight, key, save, line):
    effects = {"effect": "cheered", key: {"name": "doomed", "secret": True}}
    curse = zap(aimed=True, save="spells", damage=4, saved="half", **effects)
    table = fight(
        "odnd",
        creature("Hag", powers=["Zap"], damage="d4 + Zap"),
        creature("Ana", side="party"),
        powers=curse,
    )
    events = table.session.run(f"{line} save={save}")
    seen = " ".join(one.text for one in sightings(events, table.state, ()))
    assert f"Ana loses {4 if save == 1 else 2}" in seen and not re.search("doomed|Zap|save|strikes", seen)


def test_a_power_may_be_aimed_as_a_blow_in_wizards_realm(fight):
    table = fight(
        WR, orc("Zed", powers=["Zap"]), orc(), powers=zap(aimed=True, melee=True, hit_mod=-2, damage=1)
    )
    table.do("use zed zap orc hit=10", "round", "use zed zap orc hit=9")
    assert table["Orc"].hp == 19


def test_the_gm_defines_gives_and_recharges_in_the_fight(fight):
    table = fight("ept", warrior(), creature())
    table.do(
        'power Dart kind=item damage=d4 effect="slowed attack=-1"',
        'set ana powers="5 Dart, Sleep"',
        "use ana dart thug damage=2",
    )
    table.do('set ana uses="9 Dart"', "power dart effect= damage=2d4")
    assert uses_left(table.state.rules, table["Ana"]) == {"Dart": 9, "Sleep": 1}
    assert table.state.rules.power("dart") == Power("Dart", "item", damage=Amount(parse_dice("2d4")))
    table.do("undo", "undo", "undo")
    assert (table["Thug"].hp, uses_left(table.state.rules, table["Ana"])["Dart"]) == (20, 5)


def test_a_session_keeps_its_own_copy_of_a_library_power(fight, home):
    shelf = write(
        home / "library/mine.toml",
        'ruleset = "ept"\n[[power]]\nname = "Sleep"\ndamage = 7\n[[power]]\nname = "Poke"\ndamage = 1',
    )
    table = fight("ept", mage("Sleep"), creature())
    table.do("set thug powers=poke")
    table.session.save()
    table.session.close()
    shelf.unlink()
    with open_session(table.session.path) as session:
        session.do("cast zed sleep thug")
        session.do("use thug poke zed")
        assert [one.hp for one in session.state.combatants.values()] == [19, 13]
        assert list(differences(session.history)) == []


@pytest.mark.parametrize(
    "keys, fields, message",
    [
        ({"damge": "d6"}, {}, 'power 1 ("Zap"): unknown key "damge". Did you mean damage?'),
        ({"save": "spels"}, {}, 'save: "spels" is unknown. Did you mean spells?'),
        ({"effect": "held", "lasts": 3}, {}, "needs its unit"),
        ({"saved": "half", "damage": 1}, {}, "no save to make"),
        ({"damage": "d6 + Zap"}, {}, "set itself off"),
        ({}, {"powers": ["Zapp"]}, 'powers: there is no power "Zapp". Did you mean Zap?'),
        ({}, {"routine": ["bite d6 + Zapp"]}, "routine: there is no power"),
        ({}, {"routine": ["101 claws"]}, "limit of 100"),
        ({}, {"routine": ["bite" + " + Zap" * 5]}, "limit of 4 riders"),
        ({}, {"routine": ["bite d6 d8"]}, "is not a blow"),
        ({}, {"powers": ["99999 Zap"]}, "limit of 10,000"),
    ],
)
def test_a_bad_power_gets_its_place_and_its_fix(cli, keys, fields, message):
    assert (
        message in cli("check", write_encounter("ept", creature(**fields), powers=zap(**keys)), expect=1).err
    )


def test_a_blows_odds_include_its_rider(fight):
    state = fight(
        "odnd",
        creature("Snake", hit_bonus=20, routine=["bite 4 + Zap"]),
        creature(hp=5),
        powers=zap(damage=2, save=11, effect="held", lasts="9d9 rounds"),
    ).state
    odds = odds_of(state, parse_command("attack snake thug", state), quick=True)
    assert (odds.damage, odds.kill) == ({4: Fraction(1, 2), 6: Fraction(1, 2)}, Fraction(1, 2))


def test_a_casts_odds_are_those_of_the_whole_command(fight):
    power = zap(
        kind="spell", targets="d3", damage="d4", save="spells", saved="half", effect="held", alone_mod=-5
    )
    state = fight(
        "ept", mage("Zap", level=2), creature(hp=3, count=2), creature("Ogre", hd=4, hp=2), powers=power
    ).state
    command = parse_command("cast zed zap @foes", state)
    felled = held = Fraction()
    for ending, ways, out_of in endings(state, command):
        felled += Fraction(ways, out_of) * sum(one.status == "dead" for one in ending.roster.values())
        held += Fraction(ways, out_of) * sum(one.has("held") for one in ending.roster.values())
    odds = cast_odds(state, command)
    assert felled and (
        odds.mean(lambda one: one.kill),
        odds.mean(lambda one: one.results.get("held", 0)),
    ) == (felled, held)


@pytest.mark.parametrize("ruleset", first_quick(["ept", "odnd", "basic"]))
def test_every_built_in_power_is_cast(fight, ruleset):
    tags = ["person", "animal", "underworld", "arcane", "snake"]
    table = fight(
        ruleset,
        mage(),
        creature(count=3, tags=tags, hp=15, max_hp=20),
        creature("Bones", tags=["undead"]),
        creature("Plain"),
        creature("Corpse", tags=tags, hp=0, max_hp=5),
    )
    for name in table.state.rules.power_names():
        power = table.state.rules.power(name)
        assert (
            read_power(table.state.rules.game.saves, power_table(power)) == power and power.origin != "house"
        )
        table.do(
            line_of("set", "zed", args={"powers": name}),
            *(line_of("effect", "thug1", end, args={"by": "thug2"}) for end in power.ends[-1:]),
            *(line_of("set", "plain", args={"tags": tag}) for tag in power.only[:1]),
        )
        before, dice = table.state, "chance=1 hit=20,20,20,20 save=1,1,1,1,1"
        dice += "" if ruleset == "basic" else " constitution=1"
        told = table.do(f"{line_of('cast', 'zed', name, '@foes')} {dice}")
        changes = [
            one
            for who, one in table.state.combatants.items()
            if who > 1 and one != before.combatants.get(who)
        ]
        assert (changes or power.note or power.counts_as) and power.note in told, name
        assert list(differences(table.session.history)) == []
        table.do(*["undo"] * (table.session.history.position - 1))


@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
def test_every_built_in_creature_fights(fight, ruleset):
    make = orc if ruleset == WR else creature
    table = fight(ruleset, make("Dummy", side="party", hp=9000, **({} if ruleset == WR else {"hd": 30})))
    library = table.session.library
    for source in library.sources():
        table.do(line_of("add", "It", args={"from": source.name}))
        assert "It" in table.do("attack it* dummy")
        for name in uses_left(table.state.rules, table["It"]):
            assert name in table.do(forced(line_of("use", "it", name, "it")))
            table.do("undo")
        table.do("undo")
        assert simulate(Plan(table.state, 1, round_cap=3), range(1)).rounds
        table.do("undo")
    assert not library.problems
