"""Small fights to test with."""

from pathlib import Path

import pytest
import tomli_w

from affray.rules import AffrayError
from affray.rules.log.narration import narrate, plain
from affray.rules.registry import game_named

ROOT = Path(__file__).parents[1]
SAMPLES = Path(__file__).with_name("samples")
IN_OLD_FORMATS = ("ept", "wizards-realm", "odnd")  # the games that have saved samples
RULESETS = (*IN_OLD_FORMATS, "basic")
WR = "wizards-realm"


def warrior(name="Ana", **fields):
    return {"name": name, "side": "party", "profession": "warrior", "level": 1, "hp": 20, "ac": 9} | fields


def creature(name="Thug", **fields):
    return {"name": name, "hd": 1, "hp": 20, "ac": 9} | fields


def hero(name="Ana", **fields):
    return {"name": name, "side": "party", "hp": 20} | fields


def orc(name="Orc", **fields):
    return {"name": name, "hp": 20} | fields


def write_encounter(ruleset, *combatants, file="fight.toml", tables=None, seed=7, powers=(), **options):
    document = {"ruleset": ruleset, "options": {"initiative": "listed"} | options, "combatant": combatants}
    document |= ({"tables": tables} if tables else {}) | ({} if seed is None else {"seed": seed})
    return write(file, tomli_w.dumps(document | ({"power": powers} if powers else {})))


def write(file, text):
    path = Path(file)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def seeded_demo(ruleset, seed=3, file="demo.toml"):
    return write(file, f"seed = {seed}\n" + (game_named(ruleset).folder / "demo.toml").read_text("utf-8"))


def named(state, name):
    return next(one for one in state.combatants.values() if one.name == name)


class Fight:
    def __init__(self, session):
        self.session = session

    @property
    def state(self):
        return self.session.state

    @property
    def turn(self):
        return self.state.combatants[self.state.turn].name

    @property
    def order(self):
        return [self.state.combatants[who].name for who in self.state.order]

    def __getitem__(self, name):
        return named(self.state, name)

    def effects(self, name):
        return {effect.name: effect.rounds for effect in self[name].effects}

    def do(self, *lines):
        """The log lines of the commands."""
        return "\n".join(
            plain(told) for line in lines for told in narrate(self.session.run(line), self.state)
        )

    def refuse(self, line, reason=""):
        before = (self.state, self.session.store.whole_text(0))
        with pytest.raises(AffrayError) as refusal:
            self.session.run(line)
        assert reason in str(refusal.value)
        assert (self.state, self.session.store.whole_text(0)) == before
