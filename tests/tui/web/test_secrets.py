"""Random evenings, followed as `watch --web` follows them. The page sends only when its message changes."""

import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from affray.rules.errors import AffrayError
from affray.rules.registry import GAMES
from affray.saves.sessions.following import Follower
from affray.saves.sessions.opening import open_campaign
from affray.tui.web.server import display_json
from tests.fights import WR, creature, hero, orc, warrior, write, write_encounter
from tests.pace import first_quick

SECRET = re.compile(rb"(?i)zz|777|speed|wandering|check|\xe2\x80\xa0")
KEY = """# Zztitle

## 1. Zzgate
Zztext hides a pit. An urn holds 20 gp.

## 2. Zzhall
More Zztext.

## Wandering monsters
| d6 | Met |
|---|---|
| 1-6 | Zzwind blows |
"""
UNSEEN_ANYWHERE = [
    *["note Zzplot", "roll 3d6", "react", "set ana notes=Zznote", "set bor real_dice=false"],
    *["effect ana Zzcurse secret", "effect bor Zzgift secret defense=2", "clear ana Zzcurse"],
]
UNSEEN_BETWEEN_FIGHTS = [
    *["depth 1", "depth 2", "wander", "table wandering", "avoid"],
    *["effect bor light secret turns=900", "damage zzaway 1", "give zzaway rope"],
]
UNSEEN_IN_A_FIGHT = [
    *["damage zzlurker 1", "heal zzlurker 2", "effect zzlurker held", "add Zzimp from=Zzlurker hidden=true"],
    *[
        "set ogre notes=Zznote",
        "effect ogre Zzrage secret attack=777",
        "give ogre Zzruby",
        "save zzlurker {save}",
    ],
    *["set ogre {armour}", "order zzlurker before ogre"],
]
OPEN_BETWEEN_FIGHTS = [
    "go 1",
    "go 2",
    "wait",
    "wait",
    "use ana torch",
    "damage ana 1",
    "heal ana 1",
    "loot 10",
    "save bor {save}",
]
OPEN_IN_A_FIGHT = [
    *["next", "next", "round", "attack ana ogre force", "attack @foes @party", "attack zzlurker bor force"],
    *["damage ogre 3", "effect ogre blessed attack=777", "use bor potion force"],
]


class Evening:
    def __init__(self, ruleset, seed):
        self.random, self.follower, self.messages = Random(seed), Follower(None), set()
        self.words = (
            {"save": "luck", "armour": "armour=3"} if ruleset == WR else {"save": "poison", "armour": "ac=3"}
        )
        self.unseen_steps = 0

    def message(self):
        self.follower.poll()
        self.messages.add(data := display_json(self.follower.display, self.follower.notice))
        assert not SECRET.search(data) and not self.follower.notice
        for one in json.loads(data)["combatants"]:
            assert one["own"] or one["hp"] is one["max_hp"] is one["card"] is None
        return data

    def play(self, session, unseen, open_lines, steps):
        for _ in range(steps):
            before, lines = (
                self.message(),
                self.random.choice([unseen, open_lines] if open_lines else [unseen]),
            )
            line = self.random.choice(lines).format(**self.words)
            with suppress(AffrayError):
                session.do(line)
                self.unseen_steps += lines is unseen
            if lines is unseen:
                assert self.message() == before, line


@pytest.mark.parametrize("seed", first_quick(range(2)))
@pytest.mark.parametrize("ruleset", first_quick(GAMES))
def test_no_secret_reaches_the_page_in_what_it_is_sent_or_when(cli, ruleset, seed, monkeypatch):
    monkeypatch.setattr("affray.saves.sessions.campaigns.fresh_seed", lambda: seed)
    member, monster = (hero, orc) if ruleset == WR else (warrior, creature)
    party = [
        member(hp=300, gear=["6 Torch"]),
        member(
            "Bor", hp=300, gear=["3 Potion of Speed (known as a potion)", "Zzblade +2 (known as a blade)"]
        ),
        member("Zzaway", absent=True),
    ]
    cli("campaign", "new", "c.toml", "--from", write_encounter(ruleset, *party, file="party.toml"))
    cli("campaign", "adventure", "c.toml", write("key.md", KEY))
    evening = Evening(ruleset, seed)
    with open_campaign(Path("c.toml")) as campaign:
        for number in range(2):
            evening.play(campaign, UNSEEN_ANYWHERE + UNSEEN_BETWEEN_FIGHTS, OPEN_BETWEEN_FIGHTS, 25)
            foes = monster("Zzlurker", hp=77700, hidden=True), monster("Ogre", kind="Zzdemon", hp=77700)
            lair = write_encounter(ruleset, *foes, monster("Rat"), file=f"lair{number}.toml", seed=seed)
            before = evening.message()
            campaign.do(f"fight {lair}")
            assert evening.message() == before
            evening.play(campaign, [*UNSEEN_IN_A_FIGHT, "damage rat 1", "add Rat from=Rat"], [], 4)
            campaign.do("start")
            evening.play(campaign, UNSEEN_ANYWHERE + UNSEEN_IN_A_FIGHT, OPEN_IN_A_FIGHT, 30)
            campaign.do("settle")
            assert b"The fight is over." in evening.message()
    assert evening.unseen_steps > 35 and len(evening.messages) > 25


def test_a_secret_sleep_does_not_take_anyone_out_of_the_order(fight):
    table = fight("odnd", warrior(), creature())
    table.session.save()
    before = display_json(Follower(table.session.path).display)
    table.session.do("effect thug asleep secret")
    assert display_json(Follower(table.session.path).display) == before
