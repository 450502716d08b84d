"""A campaign to test with: command lines go in, and plain facts come out.

Only this file knows how a campaign and its fights are held, so the tests that use it state rules alone.
"""

from collections import Counter, deque
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
import tomli_w

from affray.rules import AffrayError
from affray.rules.campaign.marching import marching_order
from affray.rules.campaign.outcome import FightOutcome
from affray.rules.combat.power_points import power_text
from affray.rules.combat.traits import is_absent, traits_of, uses_left
from affray.rules.delve.turns import coming_turns
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import RollNeeded
from affray.rules.history.chronicle import chronicle_of
from affray.rules.history.display import display_of
from affray.rules.log.narration import narrate, plain
from affray.rules.model.campaign import Campaign
from affray.rules.model.durations import MINUTE, minutes_in
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.experience import is_due, share_of, xp_of
from affray.rules.party.load import load_with, loads_of
from affray.rules.party.purses import funds_of, money_text
from affray.rules.registry import game_named
from affray.rules.things.thing import things_in
from affray.saves.content.house_rules import read_house_rules
from affray.saves.content.library import Library
from affray.saves.disk.folders import library_folder
from affray.saves.journal.header import Heading
from affray.saves.journal.saved import new_history
from affray.saves.sessions.session import Session
from affray.tui.web.server import display_json
from tests.fights import WR, write

SEED = 7


class Member(NamedTuple):
    hp: int
    max_hp: int
    status: str
    level: int | None
    xp: int
    level_due: bool
    share: float
    absent: bool
    real_dice: bool
    effects: dict[str, int]  # the minutes left of each, rounded up, or 0 if it has no end
    powers: dict[str, int | None]  # the uses left of each
    power_points: str  # as in "300 of 342"
    gear: dict[str, int]  # the number of each, by its true name
    charges: dict[str, int]  # of each sort of thing in all, or the minutes of oil in an unlit lantern
    equipped: list[str]
    purse: Fraction  # with what they have stashed
    load: int
    move: int


class Met(NamedTuple):
    monsters: dict[str, int]
    distance: int
    surprised: tuple[str, ...]
    reaction: str
    pursuing: bool


@cache
def built_in_library(ruleset):
    """Read once, since it would take a third of each test's time."""
    return Library(game_named(ruleset))


class Expedition:
    """From `fight` until `settle`, `trip[name]` is anyone in the fight."""

    def __init__(self, ruleset, house_rules):
        rules = Rulebook(game_named(ruleset))
        rules = read_house_rules(Path("house.toml"), tomli_w.dumps(house_rules).encode(), rules)
        start = State(rules, campaign=Campaign("party"))
        self._session = Session(Path("trip.campaign.toml"), Heading("Trip", SEED), new_history(start))
        if not library_folder().exists():
            self._session.supplies.library = self._session.dungeon.library = built_in_library(ruleset)

    def close(self):
        self._session.close()

    @property
    def _campaign(self):
        return self._session.campaign

    def _run(self, line, answers=None):
        events = self._session.run(line, answers)
        return [plain(told) for told in narrate(events, self._session.state)]

    def do(self, *scripts):
        """Run each command, and return what the last one told the GM. A script has ` | ` between commands."""
        told = []
        for line in [line for script in scripts for line in script.split(" | ") if line]:
            told = self._run(line)
        return "\n".join(told)

    def refuse(self, line, reason):
        """Check that the command is refused for that reason, and that it changes nothing."""
        before = self._session.state
        with pytest.raises(AffrayError) as refusal:
            self._run(line)
        assert reason in str(refusal.value)
        assert self._session.state == before

    def asks_for(self, line):
        """The name of the first real die that the command asks for. If there is none, the command is run."""
        try:
            self._run(line, answers=[])
        except RollNeeded as needed:
            return needed.request.name
        return None

    @contextmanager
    def loaded_dice(self, *faces):
        """Within this, Affray's own dice show just these faces. It is for dice that no command can type."""
        waiting = deque(faces)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(SeededDice, "_face", lambda dice, sides: waiting.popleft())
            yield
        assert not waiting

    def open_key(self, text, file="key.md"):
        self.do(f"adventure {write(file, text)}")

    @property
    def in_a_fight(self):
        return not self._session.state.between_fights

    @property
    def names(self):
        """Of the members, or of everyone in the fight."""
        state = self._session.state
        return [state.combatants[who].name for who in state.order]

    def __getitem__(self, name):
        state = self._session.state
        rules = state.rules
        (one,) = (one for one in state.combatants.values() if one.name == name)
        gear, charges, effects = Counter(), Counter(), {}
        for thing in traits_of(rules, one.sheet).gear:
            gear[thing.name] += thing.number
            if thing.left is not None:
                charges[thing.name] += thing.left * thing.number
        for effect in sorted(one.effects, key=lambda effect: effect.rounds):
            effects[effect.name] = minutes_in(effect.rounds, rules.rounds_per_turn)
        load = loads_of(state).get(one.id) or load_with(rules, one)
        return Member(
            hp=one.hp,
            max_hp=one.max_hp,
            status=one.status,
            level=rules.game.level(one.sheet),
            xp=xp_of(one),
            level_due=is_due(rules, one),
            share=float(share_of(rules, one)),
            absent=is_absent(one),
            real_dice=one.real_dice,
            effects=effects,
            powers=dict(uses_left(rules, one)),
            power_points=power_text(rules, one),
            gear=dict(gear),
            charges=dict(charges),
            equipped=[arm.name for arm in traits_of(rules, one.sheet).equipment.in_use],
            purse=funds_of(rules, one.sheet).worth,
            load=load.weight,
            move=load.move,
        )

    def each(self, fact):
        """That fact of everyone, in order."""
        return [getattr(self[name], fact) for name in self.names]

    @property
    def minutes(self):
        return self._campaign.clock // MINUTE

    @property
    def day(self):
        return self._campaign.day

    @property
    def time(self):
        return self._campaign.time

    @property
    def ranks(self):
        """The marching order, as it is typed."""
        return " ".join(",".join(one.name for one in rank) for rank in marching_order(self._session.state))

    @property
    def in_the_rear(self):
        combatants = self._session.state.combatants.values()
        return sorted(one.name for one in combatants if one.sheet.get("rear"))

    def shown_to_the_players(self):
        """Their page, and their chronicle."""
        return display_json(display_of("Trip", self._session.history)), self.chronicle(players=True)

    @property
    def depth(self):
        return self._campaign.depth

    @property
    def treasure(self):
        return self._campaign.treasure

    @property
    def coins(self):
        """The treasure that the party carries, in words."""
        return money_text(self._session.state.rules, self._campaign.carried)

    @property
    def to_share(self):
        """The number of each thing that nobody has taken yet, by its true name."""
        numbers = Counter()
        for thing in things_in(self._session.state.rules, self._campaign.found):
            numbers[thing.name] += thing.number
        return dict(numbers)

    @property
    def books_treasure(self):
        """What a settlement would offer to roll for the beaten foes."""
        return list(FightOutcome(self._session.state).hoards())

    def left_lying(self):
        """The things that nobody has taken, with where they lie."""
        return ", ".join(self._campaign.found)

    @property
    def meeting(self):
        meeting = self._campaign.meeting
        if meeting is None:
            return None
        monsters = Counter()
        groups = self._session.dungeon.groups(self._session.state, meeting)
        for group, band in zip(groups, meeting.monsters, strict=True):
            monsters[group.name] += band.count
        return Met(dict(monsters), meeting.distance, meeting.surprised, meeting.reaction, meeting.pursuing)

    @property
    def monsters(self):
        """Those of the meeting, if there is one."""
        return self.meeting.monsters if self.meeting else {}

    @property
    def room(self):
        return self._campaign.room

    @property
    def rooms(self):
        """For each room that was entered, how its last meeting ended, and whether it is looted."""
        return {number: (memory.ending, memory.looted) for number, memory in self._campaign.rooms.items()}

    def coming(self, what, turns=6):
        """The controller's marks for `check` or for `rest`, as in `..x...`."""
        ahead = coming_turns(self._session.state.rules, self._campaign, turns)
        return "".join("x" if getattr(turn, what) else "." for turn in ahead)

    def chronicle(self, players=False):
        entries = chronicle_of(self._session.history, players)
        return "\n".join(line for entry in entries for line in (entry.title, *entry.lines))


def character(name, ruleset="odnd"):
    """The line of a plain character of the first level."""
    if ruleset == WR:
        return f"{name}: degree 1; SP 20"
    return f"{name}: warrior 1; AC 9; hp 20"


@pytest.fixture
def expedition():
    """Makes the test's one campaign. A member is a character's line, or only a name."""
    made = []

    def make(*members, ruleset="odnd", tables=None, gear=(), powers=(), **options):
        house_rules = {
            "ruleset": ruleset,
            "options": {"initiative": "listed"} | options,
            "tables": tables or {},
        }
        made.append(Expedition(ruleset, house_rules | {"gear": gear, "power": powers}))
        for member in members or ("Ana",):
            made[-1].do(f"add {member if ':' in member else character(member, ruleset)}")
        return made[-1]

    yield make
    for trip in made:
        trip.close()
