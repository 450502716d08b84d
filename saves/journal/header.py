"""The opening and the header of a fight's or a campaign's file. docs/dev/file-format.md describes them."""

import os
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from affray.rules.combat.entries import NAME
from affray.rules.combat.traits import check_sheet
from affray.rules.errors import AffrayError
from affray.rules.history.history import History
from affray.rules.model.campaign import Campaign
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.fields import read_all
from affray.rules.model.powers import power_table, read_power
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.rules_change import PlainTable, RulesChange, plain_table, table_from, with_tuples
from affray.rules.model.state import State
from affray.rules.registry import GAMES
from affray.rules.text import in_quotes, keyword, listed, printable
from affray.saves.content.games.finding import game_of_session
from affray.saves.disk import atomic
from affray.saves.disk.paths import SESSION_SUFFIX, is_campaign, opening_in, opening_of
from affray.saves.disk.write import toml_text

FORMAT = 4
HEADER_END = b"\n[end]\n"
OPENING_BYTES = 256  # at most
_OPENING_KEYS = ("format", "steps", "position", "check", "steps_check")
_FORMAT_LINE = re.compile(r"(?:[^\[\n][^\n]*+\n|\n)*?format[ \t]*=[ \t]*([0-9]{1,9})")
_OPENING = re.compile(
    rb"#.*\nformat = %d\nsteps = ([0-9]{1,9}) *\nposition = ([0-9]{1,9}) *\n"
    rb'check = "[0-9a-f]{8}"\nsteps_check = "([0-9a-f]{8})"\n' % FORMAT
)


class NotInstalled(AffrayError):
    """A file of a game that this Affray doesn't have."""


class Heading(Struct, frozen=True):
    """What a file says of itself, besides its rules, its roster and its steps."""

    title: str
    seed: int
    sources: dict[str, int] = {}  # as Encounter.sources, the encounter first
    fixed: int = 0  # how many of the first steps came with it, and can't be undone
    folder: str = ""  # that the paths of a campaign's keys start from, if it is not the campaign's own

    def keys_folder(self, campaign: Path) -> Path:
        """The folder that the paths of the campaign's keys start from."""
        return Path(os.path.normpath(atomic.real_path(campaign.parent) / self.folder))


class HeaderText(NamedTuple):
    """A header as it is written, from the end of the opening to the first step."""

    data: bytes
    checksum: int  # of its values, so that it survives another program's layout
    of_campaign: bool


class Opening(NamedTuple):
    """The first few lines, which change with every step. They are always of the same length."""

    steps: int
    position: int
    steps_check: int

    def check(self, header_checksum: int) -> str:
        return check_of(FORMAT, self.steps, self.position, header_checksum)

    def text(self, header: HeaderText) -> bytes:
        if header.of_campaign:
            advice = "An Affray campaign. Change it in Affray, not in this file."
        else:
            advice = "An Affray session. Edit the encounter, not this file."
        return (
            f"# {advice}\nformat = {FORMAT}\nsteps = {self.steps:<6}\nposition = {self.position:<6}\n"
            f'check = "{self.check(header.checksum)}"\nsteps_check = "{self.steps_check:08x}"\n'
        ).encode()


def opening_at_the_start_of(data: bytes | bytearray) -> Opening | None:
    """The file's opening, or None if it is not just as Affray writes one."""
    found = _OPENING.match(data)
    return Opening(int(found[1]), int(found[2]), int(found[3], 16)) if found else None


class Start(Struct, forbid_unknown_fields=True, omit_defaults=True):
    drawn: int
    combatants: list[Combatant]
    campaign: Campaign | None = None
    usual_rules: RulesChange | None = None  # if the campaign began in a fight


class RulesAtTheStart(Struct, kw_only=True):
    """The part of a header that holds the rules. Every format has it."""

    ruleset: str
    options: dict[str, Any]
    tables: dict[str, PlainTable]
    power: list[dict[str, Any]] = []
    game: dict[str, str] = {}  # the files of a GM's own game

    def rulebook(self) -> Rulebook:
        """The rules that it holds. Raises NotInstalled if their game is missing."""
        if not self.game and keyword(self.ruleset) not in map(keyword, GAMES):
            raise NotInstalled(
                f"its game, {in_quotes(self.ruleset)}, isn't installed. "
                f"This Affray has {listed(GAMES)}. The file is untouched."
            )
        game = game_of_session(self.ruleset, self.game)
        tables = {
            name: table_from(with_tuples(plain), game.tables[name]) for name, plain in self.tables.items()
        }
        rules = Rulebook(game, read_all(game.options, self.options, "option"), tables)
        return rules.with_powers(read_power(game.saves, table) for table in self.power)


class Header(RulesAtTheStart, kw_only=True, forbid_unknown_fields=True):
    """All that comes before a file's steps, as TOML reads it."""

    format: int
    steps: int
    position: int
    check: str
    steps_check: str
    campaign: bool = False
    title: str
    seed: int
    sources: dict[str, int]
    fixed: int = 0
    folder: str = ""
    start: Start
    end: dict[str, Any]  # so that a header that was cut short never passes for a whole one

    def heading(self) -> Heading:
        return Heading(printable(self.title), self.seed, self.sources, self.fixed, self.folder)

    def state(self) -> State:
        """The starting state. Raises AffrayError if it makes no sense."""
        rules, usual = self.rulebook(), self.start.usual_rules
        roster = checked_roster(rules, self.start.combatants)
        usual_rules = rules.changed_by(with_tuples(usual)) if usual else None
        return State(
            rules, roster, order=tuple(roster), campaign=self.start.campaign, usual_rules=usual_rules
        )


def checked_roster(rules: Rulebook, combatants: list[Combatant]) -> dict[int, Combatant]:
    """A file's starting roster, with its sheets read. Raises AffrayError if it makes no sense."""
    sheets: dict[str, Any] = {}  # a group shares one, so its numbers are worked out once
    roster = {}
    for number, one in enumerate(combatants, 1):
        key = repr(one.sheet)
        if key not in sheets:
            sheets[key] = read_all(rules.game.fields, one.sheet, "field")
            check_sheet(rules, sheets[key])
        roster[number] = changed(one, sheet=sheets[key])
        if one.id != number or not 0 <= one.hp <= one.max_hp > 0:
            raise AffrayError(f"combatant {number} makes no sense.")
        if printable(one.name) != one.name or not one.name:
            NAME.read(one.name)
    return roster


def format_of(data: bytes | bytearray) -> int | None:
    """The number of the file's format, or None if its first lines give none."""
    found = _FORMAT_LINE.match(opening_in(bytes(data[:4096])))
    return int(found[1]) if found else None


def is_session(path: Path) -> bool:
    """Whether it is the file of a lone fight."""
    named = path.name.endswith(SESSION_SUFFIX)
    return named or (bool(_FORMAT_LINE.match(opening_of(path))) and not is_campaign(path))


def checksum_of(document: Mapping[str, Any]) -> int:
    """The checksum of a header's values, apart from those that change with each step."""
    values = {key: value for key, value in document.items() if key not in (*_OPENING_KEYS, "step")}
    return zlib.crc32(msgspec.json.encode(values, order="sorted"))


def check_of(version: int, steps: int, position: int, header_checksum: int) -> str:
    """The opening's `check`, which covers the header and these three numbers."""
    return f"{zlib.crc32(f'{version} {steps} {position}'.encode(), header_checksum):08x}"


def _is_saved(rules: Rulebook, name: str) -> bool:
    """The game's own tables of magic things are long, and a step records whatever they gave."""
    table = rules.tables[name]
    return table.shape.gives not in ("things", "words") or table != rules.game.tables[name]


def header_text(heading: Heading, history: History) -> HeaderText:
    """The header for a file of this history."""
    start, rules = history.start, history.start.rules
    usual = (rules.change_to(start.usual_rules) or RulesChange()) if start.usual_rules else None
    values = {
        "campaign": bool(start.campaign),
        "title": heading.title,
        "ruleset": rules.game.id,
        "seed": heading.seed,
        "sources": heading.sources,
        "fixed": heading.fixed,
        "folder": heading.folder,
        "options": rules.options,
        "tables": {
            name: plain_table(table) for name, table in rules.tables.items() if _is_saved(rules, name)
        },
        "power": list(map(power_table, rules.powers.values())),
        "game": dict(rules.game.own_files),
        "start": Start(history.start_drawn, list(start.combatants.values()), start.campaign, usual),
        "end": {},
    }
    optional = ("campaign", "fixed", "folder", "power", "game")
    plain = msgspec.to_builtins({key: value for key, value in values.items() if value or key not in optional})
    return HeaderText(toml_text(plain).encode(), checksum_of(plain), bool(start.campaign))
