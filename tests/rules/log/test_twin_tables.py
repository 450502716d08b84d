"""Two tables play the same random evening, and one of them has secrets. Their players are shown the same."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from affray.rules.dice.sources import SeededDice
from affray.rules.errors import AffrayError
from affray.rules.history.display import display_of
from affray.rules.history.playback import PlayersPlayback
from affray.rules.text import quote
from affray.saves.sessions.opening import open_campaign
from affray.tui.reports.campaign import chronicle_lines
from affray.tui.reports.recap import recap_lines
from affray.tui.screen.panes.players_roster import players_roster_rows
from affray.tui.web.server import display_json
from tests.fights import RULESETS, WR, creature, hero, orc, warrior, write, write_encounter
from tests.pace import first_quick
from tests.random_play import random_line

SEEDS = first_quick(range(3))
SECRET_EFFECTS = [
    "effect {a} {effect} secret",
    "effect {a} {effect} secret rounds={n}",
    'effect {a} {effect} secret for="{n} turns"',
    "set {own} hidden=true",
    "set {own} hidden=false",
]
HIDDEN_FOES = [
    "add Extra kind=Lurker hp=9 hd=1 hidden=true",
    "add Orc from=Lurker count={n} hidden=true",
    "damage {hidden} d6",
    "heal {hidden} 3",
    "effect {hidden} blessed rounds={n}",
    "effect {hidden} burning each_round=d3",
    "attack {hidden} {hidden} force",
    "cast {hidden} sleep {hidden} force",
    "order {hidden} before {a}",
    "remove {hidden}",
]
WITH_THINGS = [
    "use {a} potion",
    "use {a} potion force",
    "use {a} wand {b} force",
    "use {a} torch force",
    "use {a} lantern force",
    "give {a} potion from={b}",
    "give {a} wand from={b}",
    "give {a} sword from={b}",
    "effect {a} blessed rounds=2",
    "effect {a} prone",
]
BETWEEN_FIGHTS = [
    *["wait", "wait 2", "wait 5", "rest 1", "damage {a} 2", "loot 10", "go 1", "go 2", "loot", "loot"],
    *['give {a} "Potion of {true}"', 'give {a} "Wand of {true}"', 'give {a} "Sword {plus}"'],
]


@pytest.fixture
def shake(monkeypatch):
    """Dice that fall by what they are rolled for, so that a secret's rolls don't shift the others."""
    thrown, seed, roll = Counter(), [0], SeededDice.roll

    def keyed(_, request):
        # The GM's numbers for foes differ between the tables.
        key = request.name, request.pool, re.sub(r" \d+$", "", request.roller)
        thrown[key] += request.name != "each_round"
        return roll(SeededDice(Random(repr((seed, key, thrown[key]))).getrandbits(60)), request)

    def shake(number):
        seed[0] = number
        thrown.clear()

    monkeypatch.setattr(SeededDice, "roll", keyed)
    return shake


def powers_called(true_name):
    return [
        {"name": f"Potion of {true_name}", "kind": "item", "heal": "d6", "charges": 1},
        {"name": f"Wand of {true_name}", "kind": "item", "damage": "d4"},
    ]


def in_sight(state):
    return {who: one for who, one in state.combatants.items() if not state.rules.is_hidden(one)}


def succeeds(session, line):
    with suppress(AffrayError):
        session.run(line)
        return True
    return False


def add_a_secret(random, session, templates):
    state = session.state

    def any_of(wanted):
        return quote(
            random.choice([one.name for one in state.combatants.values() if wanted(one)] or ["nobody"])
        )

    line = random.choice(templates).format(
        a=any_of(lambda one: not state.rules.is_hidden(one)),
        own=any_of(lambda one: state.rules.is_players(one.true_side)),
        hidden=any_of(state.rules.is_hidden),
        effect=random.choice(["blessed", "Blessed", "torch", "lantern", "prone", "cursed"]),
        n=random.randint(1, 4),
    )
    return succeeds(session, line)


def open_line(number, session, rules, templates, **words):
    """The same deed at either table, by the names that its GM has for those in sight."""
    random, state = Random(number), replace(session.state, combatants=in_sight(session.state), rules=rules)
    names = [quote(one.name) for one in state.combatants.values()] or ["nobody"]
    if state.campaign or random.random() < 0.3:
        return random.choice(templates).format(a=random.choice(names), b=random.choice(names), **words)
    foes = [quote(one.name) for one in state.combatants.values() if one.side == "foes"] or ["nobody"]
    return random_line(random, state).replace("@foes", ",".join(foes))


def shown(session):
    """The page and the players' screen, both as they are and step by step."""
    history = session.history
    display, playback = display_of("T", history), PlayersPlayback(history)
    screen = players_roster_rows(display.view, 80, 24)
    if history.state.campaign:
        return display_json(display), screen, chronicle_lines("T", history, markdown=True, players=True)
    return display_json(display), screen, recap_lines("T", playback, markdown=True)


def told(session):
    """As `shown`, but however it is cut into steps."""
    playback = PlayersPlayback(session.history)
    sighted = [one for number in range(1, playback.end + 1) for one in playback.sightings(number)]
    return playback.view, sighted, playback.recap()


@pytest.mark.parametrize("hidden_take_turns", first_quick([False, True]))
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
def test_in_a_fight(fight, shake, ruleset, seed, hidden_take_turns):
    member, monster = (hero, orc) if ruleset == WR else (warrior, creature)
    random, sessions = Random(seed), []
    for true_name, lurkers in (("Aaa", []), ("Zzz", [monster("Lurker", hp=90, hidden=True)])):
        gear = [f"9 Potion of {true_name}", f"Wand of {true_name} (90 charges)", f"Sword of {true_name}"]
        party = member(hp=60, gear=["6 Torch"]), member("Bor", hp=60, gear=["Lantern"])
        foes = monster("Orc", count=2, gear=gear), monster("Ogre", kind=true_name, hp=60, gear=gear)
        sessions.append(fight(ruleset, *party, *lurkers, *foes, powers=powers_called(true_name)).session)
    plain, secret = sessions
    compared = told if hidden_take_turns else shown
    steps = secrets = 0
    for number in range(1000 * seed, 1000 * seed + 70):
        secrets += add_a_secret(random, secret, random.choice([SECRET_EFFECTS, HIDDEN_FOES]))
        for one in secret.state.combatants.values():
            if secret.state.rules.is_hidden(one) and not (hidden_take_turns or one.helpless()):
                succeeds(secret, f"effect {quote(one.name)} held")
        lines = [open_line(number, session, plain.state.rules, WITH_THINGS) for session in sessions]
        # These would show the hidden, shift them in the order or take the secret step for their own.
        if re.match(r"reroll|skip|option (initiative|ties)", lines[0]):
            continue
        lines[1] = re.sub("(?i)aaa", "Zzz", lines[1])
        shake(number)
        if not succeeds(plain, lines[0]):
            continue
        shake(number)
        secret.run(lines[1])
        while secret.state.turn and secret.state.turn not in in_sight(secret.state):
            assert PlayersPlayback(secret.history).view.turn or not plain.state.turn
            secret.run("next")
        steps += 1
        assert compared(secret) == compared(plain), lines
    assert steps > 25 and secrets > 25


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
def test_between_fights(cli, shake, ruleset, seed):
    member, random = hero if ruleset == WR else warrior, Random(seed)
    worlds = [{"true": "Aaa", "plus": "+1"}, {"true": "Zzz", "plus": "+3"}]
    for words in worlds:
        name, party = words["true"], (member(gear=["6 Torch"]), member("Bor", gear=["Lantern", "9 Oil"]))
        hoard = "An urn holds 20 gp, a sword {plus}, 2 potions of {true} and a Wand of {true}.".format(
            **words
        )
        roster = write_encounter(ruleset, *party, file=f"{name}/party.toml", powers=powers_called(name))
        cli("campaign", "new", f"{name}/c.toml", "--from", roster)
        key = write(f"{name}/key.md", f"# Crypt\n\n## 1. Gate\n{hoard}\n\n## 2. Hall\n{hoard}\n")
        cli("campaign", "adventure", f"{name}/c.toml", key)
    with open_campaign(Path("Aaa/c.toml")) as plain, open_campaign(Path("Zzz/c.toml")) as secret:
        for session in (plain, secret):
            for line in ("option check_chance=0", "go 1", "loot"):
                session.run(line)
        for number in range(1000 * seed, 1000 * seed + 60):
            add_a_secret(random, secret, SECRET_EFFECTS)
            lines = [
                open_line(number, session, plain.state.rules, BETWEEN_FIGHTS + WITH_THINGS, **words)
                for session, words in zip((plain, secret), worlds, strict=True)
            ]
            gift = re.fullmatch(r'give \S+ "(.*)"', lines[0])
            if gift and gift[1] not in str(plain.state.campaign.found):  # the GM would be naming a new thing
                continue
            shake(number)
            if succeeds(plain, lines[0]):
                shake(number)
                secret.run(lines[1])
            assert shown(secret) == shown(plain), lines
        assert re.search("Zzz|Sword", str([one.sheet for one in secret.state.combatants.values()]))


def test_a_secret_light_does_not_put_off_the_warning(cli):
    cli("campaign", "new", "c.toml", "--from", write_encounter("odnd", warrior(gear=["Torch"])))
    with open_campaign(Path("c.toml")) as campaign:
        for line in ("use ana torch", 'effect ana torch secret for="9 turns"', "wait 5"):
            campaign.run(line)
        display = display_of("T", campaign.history)
    assert [light.minutes for light in display.view.lights] == [10]
    assert display.story[-1][-1] == "The last light has 1 turn left."
