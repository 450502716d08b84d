"""Giving a command whatever its action needs from the library, the dungeon key or an encounter's file."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules.combat.action import Need
from affray.rules.combat.traits import powers_of
from affray.rules.delve.memory import moves_for, renumbered
from affray.rules.delve.rooms import group_lines
from affray.rules.delve.terrain import may_be_for_outdoors, terrains_of
from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.model.campaign import Campaign
from affray.rules.model.command import Command, Key
from affray.rules.model.dungeon.places import Exact, Group, Proposal, Room
from affray.rules.model.state import State
from affray.rules.party.finds import hoard_table_names
from affray.rules.party.treasure import names_a_hoard
from affray.rules.rolling.names import table_meant
from affray.rules.text import fold, listed, names_meant
from affray.saves.content.library import Library
from affray.saves.content.recruiting import with_newcomers, with_summoned
from affray.saves.disk import atomic
from affray.saves.disk.paths import relative_to, with_home
from affray.saves.sessions.dungeon import Dungeon, fingerprint_of_key, without_text
from affray.saves.sessions.outlines import adventure_summary
from affray.saves.sessions.typed_monsters import TypedMonsters

_WARNINGS_TOLD = 3  # of a key's
_OF_ROOMS: tuple[Need, ...] = (
    "named room",
    "present room",
    "room to correct",
    "room to confirm",
    "typed monsters",
    "fight's room",
    "foes",
)
# An action with one of these needs may pass turns underground, or bring about a meeting.
_OF_CHECKS: tuple[Need, ...] = ("tables", "tables in a dungeon")
_OF_MEETINGS: tuple[Need, ...] = (
    *_OF_CHECKS,
    "tables for wanderers",
    "named table",
    "typed monsters",
    "room to confirm",
)


def _campaign(state: State) -> Campaign:
    assert state.campaign  # only a campaign's actions have these needs
    return state.campaign


class Supplies:
    """Fills in commands. Whatever the GM should hear of is added to `notices`."""

    def __init__(self, folder: Path, library: Library, notices: list[str]) -> None:
        self.library = library
        self.dungeon = Dungeon(folder, library)
        self._notices = notices
        self._problems_told: set[str] = set()  # so that they are not told at every turn

    def supply(self, command: Command, state: State, seed: int) -> Command:
        """The command with all that it needs. `seed` is for an encounter that has none of its own."""
        ways: dict[Need, Callable[[Command, State], Command]] = {
            "powers": self._powers,
            "newcomers": lambda command, state: with_newcomers(command, state, self.library),
            "summoned": lambda command, state: with_summoned(command, state, self.library),
            "tables": self._tables,
            "tables in a dungeon": self._tables_in_a_dungeon,
            "tables for wanderers": self._tables_for_wanderers,
            "named table": self._named_table,
            "tables for a hoard": self._tables_for_a_hoard,
            "key": self._key,
            "named room": self._named_room,
            "present room": self._present_room,
            "room to correct": self._room_to_correct,
            "room to confirm": self._room_to_confirm,
            "typed monsters": self._typed_monsters,
            "fight's room": self._fights_room,
            "foes": lambda command, state: self._foes(command, state, seed),
        }
        needs = game_of(state.rules).verbs[command.verb].needs
        if state.campaign and any(need in _OF_ROOMS for need in needs):
            command = replace(command, moves=self.dungeon.moves(state))
            state = replace(state, campaign=renumbered(state.campaign, command.moves))
        if state.between_fights and any(need in _OF_CHECKS for need in needs):
            command = replace(command, checks=self.dungeon.checks(state))
        if state.between_fights and any(need in _OF_MEETINGS for need in needs):
            command = replace(command, first_sights=self.dungeon.first_sights(state))
        for need in needs:
            command = ways[need](command, state)
        return command

    def _powers(self, command: Command, _: State) -> Command:
        return replace(command, powers=(*command.powers, *self.library.powers()))

    def _tell_once(self, problems: list[str]) -> None:
        self._notices += [
            problem for problem in dict.fromkeys(problems) if problem not in self._problems_told
        ]
        self._problems_told.update(problems)

    def _tables(self, command: Command, state: State, names: Sequence[str] = ()) -> Command:
        problems: list[str] = []
        tables = self.dungeon.tables(state, problems, names)
        self._tell_once(problems)
        return replace(command, tables=tables)

    def _tables_for_wanderers(self, command: Command, state: State) -> Command:
        if command.verb == "wander" and not _campaign(state).outdoors:
            return self._tables(command, state)
        terrains, names = terrains_of(state.rules), self.dungeon.own_table_names(state, [])
        return self._tables(command, state, [name for name in names if may_be_for_outdoors(name, terrains)])

    def _named_table(self, command: Command, state: State) -> Command:
        problems: list[str] = []
        names = list(self.dungeon.table_names(state, problems))
        try:
            name, _ = table_meant(names, command.text, command.args.get("column", ""))
        except AffrayError as error:
            raise AffrayError([*error.problems, *problems, *self.library.problems]) from None
        # Any row may give a hoard, or lead to one of the game's tables that the GM has replaced.
        return self._tables(command, state, [name, *hoard_table_names(state.rules)])

    def _tables_for_a_hoard(self, command: Command, state: State) -> Command:
        texts = [command.text, *map(str, command.args.values())]
        if state.campaign and command.room:
            texts.append(state.campaign.corrected(command.room).treasure)
        if state.campaign and any(names_a_hoard(state.rules, text) for text in texts):
            return self._tables(command, state, hoard_table_names(state.rules))
        return command

    def _tables_in_a_dungeon(self, command: Command, state: State) -> Command:
        return self._tables(command, state) if state.between_fights and _campaign(state).depth else command

    def _key(self, command: Command, state: State) -> Command:
        """Read the key. It takes the present one's memory if the GM says so, or if it has only moved."""
        campaign, path = _campaign(state), with_home(command.text)
        if path.name in ("", ".."):  # a folder of notes
            path = atomic.real_path(path)
        key, said = relative_to(self.dungeon.folder, path), command.args.get("same")
        outline = command.args.get("outline") or campaign.outline_of(campaign.adventure if said else key)
        adventure = self.dungeon.read(path, state.rules, outline)
        self._notices += adventure.warnings[:_WARNINGS_TOLD]
        same = bool(said)
        if said is None and self.dungeon.has_only_moved(state, key, adventure):
            same = True
            self._notices.append("It is the same key in a new place, so its rooms remember what happened.")
        elif said is None and self.dungeon.may_be_the_same(state, key, adventure):
            self._notices.append(
                "It begins as a new adventure. If it is the last one, undo, and add the word same."
            )
        owner = campaign if same else replace(campaign, adventure=key)
        moves = moves_for(owner, adventure.rooms, by_number=same)
        moved = {move.old for move in moves}
        titles = {
            room.number: room.title
            for room in adventure.rooms
            if same and room.number in owner.known_rooms and room.number not in moved
        }
        checks = adventure.checks.rules
        return replace(
            command,
            key=Key(key, same, fingerprint_of_key(adventure), adventure_summary(adventure), titles, checks),
            moves=moves,
        )

    def _room_called(self, name: str, state: State) -> Room:
        return self.dungeon.adventure(state).room(re.sub(r"(?i)^room |\.$", "", name))

    def _named_room(self, command: Command, state: State) -> Command:
        return replace(command, room=without_text(self._room_called(command.text, state)))

    def _present_room(self, command: Command, state: State) -> Command:
        number = _campaign(state).room
        if command.text or not number:
            return command
        return replace(command, room=without_text(self.dungeon.adventure(state).room(number)))

    def _room_to_correct(self, command: Command, state: State) -> Command:
        number = _campaign(state).room
        if not (command.args and number):
            return command
        room = without_text(self.dungeon.adventure(state).room(number))
        return self._tables(replace(command, room=room), state)

    def typed_monsters(self, state: State, text: str, room: Room | None = None) -> list[Group]:
        """Read monsters in any form that `add` takes. A row of the room's own list keeps its figures."""
        campaign, known = _campaign(state), []
        if room:
            answer = campaign.answer_for(room.number)
            answered = answer.monsters if answer and answer.monsters else ()
            read: list[Exact | Proposal] = [*room.exact, *room.proposals]
            known = [(one.line, one.group) for one in sorted(read, key=lambda one: one.start) if one.group]
            confirmed = list(zip(group_lines(answered), answered, strict=True))
            if answer and answer.fingerprint == room.fingerprint:
                known = [*confirmed, *known]
            else:
                known += confirmed
        met = campaign.meeting.monsters if campaign.meeting else ()
        typed_before = [band.figures for band in met if band.figures] + [group for _, group in known]

        def find(name: str) -> Group:
            for group in typed_before:
                if group.entry and fold(group.name) in names_meant(name):
                    return group
            for band in met:
                if band.survivors and fold(band.name) in names_meant(name):
                    return Group(band.name)
            return self.dungeon.figures_for(state, name, room)

        groups = TypedMonsters(state, self.library, find).read(text, known)
        if room:  # a room's answer holds its own figures
            return [one if one.entry else replace(find(one.name), count=one.count) for one in groups]
        return groups

    def _typed_monsters(self, command: Command, state: State) -> Command:
        meeting = _campaign(state).meeting
        is_the_rooms = command.args.get("here") or (meeting and meeting.room)
        room = self.dungeon.present_room(state) if is_the_rooms else None
        groups = self.typed_monsters(state, command.text, room)
        return replace(command, figures=tuple((group.name, group) for group in groups))

    def _room_to_confirm(self, command: Command, state: State) -> Command:
        self.dungeon.adventure(state)
        name = command.text or _campaign(state).room
        if not name:
            raise AffrayError("The party is in no room yet. Give the room's number.")
        room = self._room_called(name, state)
        groups = self.typed_monsters(state, command.args.get("monsters", ""), room)
        return replace(command, room=without_text(room), figures=tuple((one.name, one) for one in groups))

    def room_of_the_fight(self, state: State) -> Room | None:
        """The room that the fight's monsters live in. If the key has lost it, it is as it was last read."""
        campaign = state.campaign
        if not (campaign and campaign.present and campaign.present.room):
            return None
        number = campaign.present.room
        with suppress(AffrayError):
            return without_text(self.dungeon.adventure(state).room(number))
        memory = campaign.known_rooms.get(number)
        if memory is None or not memory.fingerprint:
            return None
        return Room(
            number, memory.title, "", (), memory.treasure, memory.gear, fingerprint=memory.fingerprint
        )

    def _fights_room(self, command: Command, state: State) -> Command:
        room = self.room_of_the_fight(state)
        if state.campaign and state.campaign.present and state.campaign.present.room:
            missing = self.dungeon.missing_key(state)
            if missing:
                self._notices.append(f"{missing} The room is as it was last read." if room else missing)
        return replace(command, room=room)

    def _foes(self, command: Command, state: State, seed: int) -> Command:
        if command.encounter:
            return command
        if command.text:
            return self._encounter(command, state, seed)
        meeting = _campaign(state).meeting
        if meeting is None:
            return command
        groups = self.dungeon.groups(state, meeting)
        figures = tuple((band.name, group) for band, group in zip(meeting.monsters, groups, strict=True))
        return replace(command, figures=figures, powers=self.dungeon.powers(state))

    def _encounter(self, command: Command, state: State, seed: int) -> Command:
        from affray.saves.sessions.prepared import read_prepared  # which only a campaign pays for

        path = with_home(command.text.strip('"'))
        encounter = read_prepared(path, state.rules, seed, self._notices)
        theirs = state.rules.changed_by(encounter.rules)
        held = {power for one in state.party() for power in powers_of(state.rules, one.sheet)}
        replaced = sorted(power.name for power in held if theirs.power(power.name) != power)
        if replaced:
            self._notices.append(
                f"This fight has its own {listed(replaced)}. While it lasts, the party uses that too."
            )
        return replace(command, encounter=encounter)
