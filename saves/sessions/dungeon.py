"""What a campaign's delve takes from outside it: the key as it is now, the GM's tables, and the monsters."""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from affray.rules.combat.entries import starting_hp, template_of
from affray.rules.combat.traits import names_to_stock
from affray.rules.delve.memory import are_of_the_same_rooms, moves_for, renumbered
from affray.rules.english import singular
from affray.rules.errors import AffrayError
from affray.rules.model.campaign import Campaign, FirstSight
from affray.rules.model.dungeon.checks import CheckRule
from affray.rules.model.dungeon.meetings import Band, Meeting, Move, RoomMemory
from affray.rules.model.dungeon.places import Group, Proposal, Room, RoomsAre
from affray.rules.model.dungeon.roll_tables import NO_LEVEL, RollTable
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.rolling.finding import Tables
from affray.rules.text import fold, in_quotes, names_meant, suggestion
from affray.saves.content.library import Library, Source
from affray.saves.disk import atomic
from affray.saves.sessions.library_tables import LibraryTables

if TYPE_CHECKING:
    from affray.saves.readers.documents.document import Progress
    from affray.saves.readers.keys.adventure import Adventure


def _names_only(groups: tuple[Group, ...]) -> tuple[Group, ...]:
    return tuple(Group(group.name, group.count) for group in groups)


def _with_names_only(table: RollTable) -> RollTable:
    rows = tuple(
        replace(row, monsters=_names_only(row.monsters)) if row.monsters else row for row in table.rows
    )
    return replace(table, rows=rows, columns=tuple(map(_with_names_only, table.columns)))


def without_text(room: Room) -> Room:
    """As much of the room as a step records."""
    return Room(
        room.number,
        room.title,
        "",
        _names_only(room.monsters),
        room.treasure,
        room.gear,
        room.depth,
        proposals=tuple(Proposal(one.kind, one.line, ticked=one.ticked) for one in room.proposals),
        fingerprint=room.fingerprint,
    )


def fingerprint_of(text: str) -> int:
    """A number, never 0, that changes when the words do, and not when they are only wrapped otherwise."""
    return zlib.crc32(" ".join(text.split()).encode(errors="replace")) + 1


def fingerprint_of_key(adventure: "Adventure") -> int:
    """A number that changes when the key's title or any of its rooms does."""
    rooms = (f"{room.number} {room.title} {room.fingerprint}" for room in adventure.rooms)
    return fingerprint_of(" ".join((adventure.title, *rooms)))


def _is_new(campaign: Campaign, key: str) -> bool:
    """Whether the campaign has not used this key, and has a present adventure whose memory it could take."""
    return bool(campaign.known_rooms) and key not in campaign.memories


def _all_groups(room: Room) -> tuple[Group, ...]:
    """Its monsters, and then those that were proposed and not ticked."""
    return (*room.monsters, *(one.group for one in room.proposals if one.group and not one.ticked))


def _groups_of(sources: Sequence["Adventure"]) -> Iterator[Group]:
    """Every monster with figures: those of the tables, then of the rooms, then those only described."""
    rows = (row for source in sources for table in source.tables for row in table.every_row())
    rooms = (room for source in sources for room in source.rooms)
    described = (source.monsters for source in sources)
    return chain(*(row.monsters for row in rows), *map(_all_groups, rooms), *described)


def _campaign(state: State) -> Campaign:
    assert state.campaign
    return state.campaign


class Dungeon:
    """Reads a campaign's keys and the library's tables, and finds the figures for its monsters."""

    def __init__(self, folder: Path, library: Library) -> None:
        self.folder = folder  # that the paths of its keys start from
        self.library = library
        self.library_tables = LibraryTables(library)
        self.progress: Progress | None = None  # told of a long conversion
        self._in_place: tuple[Adventure | None, Mapping[str, RoomMemory]] = None, {}  # when last matched
        self._read: dict[Path, tuple[object, Adventure]] = {}
        # The last answer of `first_sights`, after the sources that it came from.
        self._sighted: tuple[list[Adventure], list[Source], dict[str, FirstSight]] | None = None

    def read(self, path: Path, rules: Rulebook, outline: RoomsAre | None = None) -> "Adventure":
        """The key at that path. It is read again only when it, or a note that it takes in, has changed."""
        from affray.saves.readers.keys.adventure import read_adventure  # slow to import

        own = (outline, atomic.signature(path))
        if path in self._read:
            signature, adventure = self._read[path]
            if signature == (own, list(map(atomic.signature, adventure.sources))):
                return adventure
        adventure = read_adventure(path, rules, self.library, outline, self.progress)
        rooms = (replace(room, fingerprint=fingerprint_of(room.text)) for room in adventure.rooms)
        adventure = replace(adventure, rooms=tuple(rooms))
        self._read[path] = (own, list(map(atomic.signature, adventure.sources))), adventure
        return adventure

    def missing_key(self, state: State) -> str:
        """What to tell the GM if the present key's file is missing, or else nothing."""
        key = _campaign(state).adventure
        if key and not atomic.exists(self.folder / key):
            return f"The adventure's key is missing: it was {key}. Open it from its new place to go on."
        return ""

    def adventure(self, state: State) -> "Adventure":
        """The present key. Raises AffrayError if there is none, or it can't be read."""
        key = _campaign(state).adventure
        if not key:
            raise AffrayError("This campaign has no adventure yet. Open its key first.")
        missing = self.missing_key(state)
        if missing:
            raise AffrayError(missing)
        return self.read(self.folder / key, state.rules, _campaign(state).outline_of(key))

    def has_only_moved(self, state: State, key: str, adventure: "Adventure") -> bool:
        """Whether the present key's file is gone, and this one has its title and its rooms, word for word."""
        campaign = _campaign(state)
        memory = campaign.keys.get(campaign.adventure)
        if not (memory and _is_new(campaign, key) and self.missing_key(state)):
            return False
        return memory.fingerprint == fingerprint_of_key(adventure)

    def may_be_the_same(self, state: State, key: str, adventure: "Adventure") -> bool:
        """Whether only the GM can tell if this key is the present adventure in another file."""
        if not _is_new(_campaign(state), key) or self.has_only_moved(state, key, adventure):
            return False
        try:
            return self.adventure(state).title == adventure.title
        except AffrayError:
            return True

    def moves(self, state: State) -> tuple[Move, ...]:
        """How the rooms' memories must move to fit the key. None do while it can't be read."""
        campaign = _campaign(state)
        if not campaign.known_rooms:
            return ()
        try:
            adventure = self.adventure(state)
        except AffrayError:
            return ()
        last_key, in_place = self._in_place
        are_as_before = last_key is adventure and are_of_the_same_rooms(in_place, campaign.known_rooms)
        moves = () if are_as_before else moves_for(campaign, adventure.rooms)
        if not moves:
            self._in_place = adventure, campaign.known_rooms
        return moves

    def followed(self, state: State) -> State:
        """The state with its rooms under the numbers that the key has now, as the next step will."""
        moves = self.moves(state)
        return replace(state, campaign=renumbered(_campaign(state), moves)) if moves else state

    def present_room(self, state: State) -> Room | None:
        """The room that the party is in. None too if the key can't be read just now, or has lost it."""
        if not _campaign(state).room:
            return None
        try:
            return self.adventure(state).room(_campaign(self.followed(state)).room)
        except AffrayError:
            return None

    def _key_if_readable(self, state: State, problems: list[str]) -> "Adventure | None":
        try:
            return self.adventure(state) if _campaign(state).adventure else None
        except AffrayError as error:
            problems += error.problems
            return None

    def _beside_key(self, state: State) -> Path | None:
        key = _campaign(state).adventure
        return (self.folder / key).parent if key else None

    def _sources(self, state: State, problems: list[str]) -> list["Adventure"]:
        """The adventure, the library's own notes, and any other note whose table is in use."""
        key = self._key_if_readable(state, problems)
        in_use = {table.note for table in _campaign(state).tables if table.note}
        notes = self.library_tables.sources(state.rules, problems, in_use, self._beside_key(state))
        return [key, *notes] if key else notes

    def _tables_of_the_key(self, state: State, problems: list[str]) -> tuple[RollTable, ...]:
        """The key's tables or, while it can't be read, the campaign's copy of them."""
        key = self._key_if_readable(state, problems)
        if key:
            return key.tables
        return tuple(
            table for table in _campaign(state).tables if not table.note and _campaign(state).adventure
        )

    def own_table_names(self, state: State, problems: list[str]) -> dict[str, str]:
        """The name of each of the GM's tables, and where it is from."""
        keyed = self._tables_of_the_key(state, problems)
        listing = self.library_tables.listing(state.rules, keyed, problems)
        return {table.name: "the key" for table in keyed} | {
            name: note for name, (note, _) in listing.items()
        }

    def table_names(self, state: State, problems: list[str]) -> dict[str, str]:
        """The name of every table that can be rolled on, and where it is from."""
        own = self.own_table_names(state, problems)
        return {name: own.get(name, "the game") for name in Tables(state.rules, ()).names(list(own))}

    def tables(self, state: State, problems: list[str], names: Sequence[str] = ()) -> tuple[RollTable, ...]:
        """The GM's tables that a step may need: the key's, the wanderers', those named, and their links'."""
        rules, before = state.rules, _campaign(state).tables
        held = [*self._tables_of_the_key(state, problems), *self.library_tables.wanderers(rules, problems)]
        more = self.library_tables.needed(rules, held, names, problems, self._beside_key(state))
        tables = tuple(map(_with_names_only, (*held, *more)))
        # A table that was rolled on last may stay, so that the step needn't record them all again.
        spare = [table for table in before if table not in tables]
        has_them_all = len(before) - len(spare) == len(tables)
        if not names and has_them_all and all(one.depths == NO_LEVEL for one in spare):
            return before
        return tables

    def checks(self, state: State) -> tuple[CheckRule, ...] | None:
        """The present key's rules for wandering checks, or None while there is no key to read."""
        key = self._key_if_readable(state, [])
        return key.checks.rules if key else None

    def first_sights(self, state: State) -> Mapping[str, FirstSight]:
        """By folded name, each of the GM's monsters whose surprise or notes are not the bestiary's."""
        problems: list[str] = []
        sources, shelved = self._sources(state, problems), self.library.own_sources()
        if problems:  # the campaign's copy serves until the files can be read
            return _campaign(state).first_sights
        if self._sighted is None or self._sighted[:2] != (sources, shelved):
            entries = {fold(group.name): group.entry for group in reversed(list(_groups_of(sources)))}
            for source in shelved:
                if not source.party and fold(source.name) not in entries:
                    with suppress(AffrayError):  # meeting it says why
                        entries[fold(source.name)] = self.library.resolved(source.entries[0])
            sights = {
                name: FirstSight.of(entry)
                for name, entry in entries.items()
                if FirstSight.of(entry) != FirstSight.of(state.rules.game.built_in_creature(name))
            }
            self._sighted = sources, shelved, sights
        return self._sighted[2]

    def _group_for(self, band: Band, nth: int, here: tuple[Group, ...], sources: list["Adventure"]) -> Group:
        """The figures for the `nth` band of its name: from the room, or the `sources`, or the library."""
        names = names_meant(band.name)
        alike = [group for group in here if fold(group.name) in names]
        if alike:
            return alike[min(nth, len(alike) - 1)]
        for group in _groups_of(sources):
            if fold(group.name) in names:
                return replace(group, hit_points=())
        shelved = [one for one in self.library.sources() if not one.party]
        for source in shelved:
            if fold(source.name) in names:
                return Group(source.name, entry=self.library.resolved(source.entries[0]))
        advice = suggestion(singular(band.name), (one.name for one in shelved))
        raise AffrayError(f"{in_quotes(band.name)} is no monster of the adventure or the library. {advice}")

    def figures_for(self, state: State, name: str, room: Room | None = None) -> Group:
        """The monster of that name: from the room, or else the rest of the key, or else the library."""
        problems: list[str] = []
        sources = self._sources(state, problems)
        try:
            return self._group_for(Band(name, 1), 0, _all_groups(room) if room else (), sources)
        except AffrayError as error:
            raise AffrayError([*error.problems, *problems]) from None

    def _groups_in(self, state: State, number: str) -> tuple[Group, ...]:
        """The monsters of the room that had that number at the last step, if the key still has it."""
        number = next((move.new for move in self.moves(state) if move.old == number), number)
        rooms = (room for room in self.adventure(state).rooms if room.number == number)
        return next(map(_all_groups, rooms), ())

    def groups(self, state: State, meeting: Meeting) -> list[Group]:
        """The figures for each band: from its room, or else the rest of the key, or else the library."""
        problems, met = list[str](), Counter[str]()
        sources = self._sources(state, problems)
        here = self._groups_in(state, meeting.room) if meeting.room and not problems else ()
        groups = []
        for band in meeting.monsters:
            try:
                group = band.figures or self._group_for(band, met[fold(band.name)], here, sources)
            except AffrayError as error:
                if not (band.survivors and band.survivors[0].sheet):
                    raise AffrayError([*error.problems, *problems]) from None
                kind = band.survivors[0].kind
                group = Group(kind, entry=template_of(band.survivors[0], kind))
            groups.append(group)
            met[fold(band.name)] += 1
        return groups

    def still_in(self, state: State, room: Room) -> tuple[Group, ...]:
        """The monsters that are in a room now, with any wounds."""
        campaign = _campaign(state)
        memory, meeting = campaign.known_rooms.get(room.number), campaign.meeting
        if meeting and meeting.room == room.number and not meeting.as_keyed:
            bands = meeting.monsters
        elif memory and (memory.survivors or memory.ending == "cleared"):
            bands = memory.survivors
        else:
            return campaign.corrected(room).monsters
        try:
            groups = self.groups(state, Meeting(bands, room=room.number))
        except AffrayError:  # going there will say who is unknown
            return ()
        return tuple(
            replace(
                group,
                count=str(band.count),
                hit_points=tuple(one.hp for one in band.survivors) or group.hit_points,
            )
            for band, group in zip(bands, groups, strict=True)
        )

    def powers(self, state: State) -> tuple[Power, ...]:
        """The library's powers, and then those that the key's monsters need."""
        keyed = (one for source in self._sources(state, []) for one in source.powers)
        return (*self.library.powers(), *keyed)

    def check_meeting(self, state: State, meeting: Meeting) -> None:
        """Raise AffrayError unless its monsters could be fought."""
        groups = self.groups(state, meeting)
        needed = [name for group in groups for name in names_to_stock(group.entry)]
        rules = state.rules.stocked(needed, self.powers(state))
        for group in groups:
            starting_hp(rules, group.entry)
