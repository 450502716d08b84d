"""Giving a command whatever its action needs from the library, the dungeon key or an encounter's file."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules.combat.action import Need
from affray.rules.combat.traits import powers_of
from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.model.campaign import Campaign
from affray.rules.model.command import Command, Key
from affray.rules.model.dungeon.places import Room
from affray.rules.model.state import State
from affray.rules.text import listed
from affray.saves.content.library import Library
from affray.saves.content.recruiting import with_newcomers, with_summoned
from affray.saves.disk.paths import relative_to, with_home
from affray.saves.sessions.dungeon import Dungeon, without_text

_WARNINGS_TOLD = 3  # of a key's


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
            "key": self._key,
            "named room": self._named_room,
            "present room": self._present_room,
            "fight's room": lambda command, state: replace(command, room=self.room_of_the_fight(state)),
            "foes": lambda command, state: self._foes(command, state, seed),
        }
        for need in game_of(state.rules).verbs[command.verb].needs:
            command = ways[need](command, state)
        return command

    def _powers(self, command: Command, _: State) -> Command:
        return replace(command, powers=(*command.powers, *self.library.powers()))

    def _tables(self, command: Command, state: State) -> Command:
        problems: list[str] = []
        tables = self.dungeon.tables(state, problems)
        self._notices += [problem for problem in problems if problem not in self._problems_told]
        self._problems_told.update(problems)
        return replace(command, tables=tables)

    def _tables_in_a_dungeon(self, command: Command, state: State) -> Command:
        return self._tables(command, state) if _campaign(state).depth else command

    def _key(self, command: Command, state: State) -> Command:
        """Unless the GM says, a key is the same adventure if it has the same title, or has only moved."""
        campaign, path = _campaign(state), with_home(command.text)
        adventure, key = self.dungeon.read(path, state.rules), relative_to(self.dungeon.folder, path)
        self._notices += adventure.warnings[:_WARNINGS_TOLD]
        same = command.args.get("same")
        if same is None and campaign.rooms and key not in campaign.memories:
            try:
                same = self.dungeon.adventure(state).title == adventure.title
            except AffrayError:
                same = campaign.rooms.keys() <= {room.number for room in adventure.rooms}
            if same:
                self._notices.append(
                    "It is taken for the same adventure, so its rooms remember what happened."
                )
        return replace(command, key=Key(key, bool(same)))

    def _named_room(self, command: Command, state: State) -> Command:
        number = re.sub(r"(?i)^room |\.$", "", command.text)
        return replace(command, room=without_text(self.dungeon.adventure(state).room(number)))

    def _present_room(self, command: Command, state: State) -> Command:
        number = _campaign(state).room
        if command.text or not number:
            return command
        return replace(command, room=without_text(self.dungeon.adventure(state).room(number)))

    def room_of_the_fight(self, state: State) -> Room | None:
        """The room that the present fight's monsters live in, if it has one and the key can be read."""
        if state.campaign and state.campaign.present and state.campaign.present.room:
            with suppress(AffrayError):
                return without_text(self.dungeon.adventure(state).room(state.campaign.present.room))
        return None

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
