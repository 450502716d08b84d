"""A command, once its line has been read."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from affray.rules.model.campaign import FirstSight
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.checks import CheckRule
from affray.rules.model.dungeon.meetings import Move
from affray.rules.model.dungeon.places import Group, Room
from affray.rules.model.dungeon.roll_tables import RollTable
from affray.rules.model.powers import Power
from affray.rules.model.rules_change import RulesChange

Entry = Mapping[str, Any]
"""One [[combatant]] of an encounter or a library, with its values read."""

Named = dict[str, tuple[int, ...]]
"""The ids that each name or pattern in a command's line stood for."""


class Typed(Struct, frozen=True):
    label: str  # as the GM wrote it
    values: tuple[str, ...]


class Prepared(Struct, frozen=True, omit_defaults=True):
    """An encounter that the GM has made ready, as a campaign's fight takes it in."""

    title: str
    combatants: tuple[Combatant, ...] = ()
    rules: RulesChange | None = None  # its own options, tables and powers
    notes: tuple[str, ...] = ()


class Key(Struct, frozen=True, omit_defaults=True):
    """A dungeon key that is being opened."""

    path: str  # from the campaign's folder
    is_same: bool = False  # it is the present adventure, in another file
    fingerprint: int = 0
    summary: str = ""  # of its rooms and wandering tables
    titles: Mapping[str, str] = {}  # by number, for remembered rooms that the GM says are the same
    checks: tuple[CheckRule, ...] = ()  # its own rules for wandering monsters


class Command(Struct, frozen=True):
    verb: str
    who: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    text: str = ""
    args: Mapping[str, Any] = {}
    typed: Mapping[str, Typed] = {}
    several: bool = False  # a name was given as a list or a pattern
    name_is_whole: bool = False  # a character called Ho is no Hobgoblin
    named: Named = {}

    # What its action needs from the library or the key.
    entries: tuple[Entry, ...] = ()  # what `add` or a summoning starts from
    powers: tuple[Power, ...] = ()  # for any that the rules have yet to copy
    room: Room | None = None  # that the party enters, loots or has fought in
    tables: tuple[RollTable, ...] | None = None  # the GM's own, as they are now
    first_sights: Mapping[str, FirstSight] | None = None  # of the GM's own monsters, as they are now
    checks: tuple[CheckRule, ...] | None = None  # the rules for wandering checks in the key, as it is now
    figures: tuple[tuple[str, Group], ...] = ()  # the name and monsters of each band that is fought or typed
    encounter: Prepared | None = None
    key: Key | None = None
    moves: tuple[Move, ...] = ()  # of remembered rooms whose numbers have changed in the key

    # Its place in the history.
    step: int = 0  # the number that it will have
    last_id: int = 0  # the highest that anyone has had so far
    earlier_ids: Mapping[tuple[str, int], int] = {}  # when it is run again: its newcomers', by `name_parts`
    # When a group attacks again: whom each attacker's first, second... blow has been dealt to before.
    earlier_targets: Mapping[tuple[int, int], tuple[int, ...]] = {}
