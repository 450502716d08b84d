"""Monsters that the GM types into a meeting or a room, in any form that `add` takes."""

import re
from collections.abc import Callable, Sequence

from affray.rules.combat.entries import entry_fields, overlaid, starting_hp
from affray.rules.errors import AffrayError
from affray.rules.model.command import Command
from affray.rules.model.dungeon.places import Group, rows_in
from affray.rules.model.fields import read_all
from affray.rules.model.state import State
from affray.rules.rolling.of_the_game import read_groups
from affray.rules.syntax.character_line import is_character_line
from affray.rules.syntax.parser import parse_command
from affray.rules.text import fold, in_quotes
from affray.saves.content.library import Library
from affray.saves.content.recruiting import with_newcomers

_OF_THE_FIGHT = ("count", "side", "kind")  # a meeting gives these
_COUNTED = re.compile(r"[0-9][^:]*:|[^:]*\([^:]*:")


class TypedMonsters:
    """Reads rows of monsters. `find` gives the figures for a name, or raises AffrayError."""

    def __init__(self, state: State, library: Library, find: Callable[[str], Group]) -> None:
        self._alone = State(state.rules)  # so that no name is taken for a member's
        self._library = library
        self._find = find

    def _as_added(self, command: Command) -> Group:
        game = self._alone.rules.game
        given = read_all(entry_fields(game), command.args, "field")
        try:
            base, *others = with_newcomers(command, self._alone, self._library).entries
        except AffrayError as refusal:
            try:
                found = self._find(given.get("from", command.text))
            except AffrayError:
                raise refusal from None
            base, others = {**found.entry, "name": command.text if "from" in given else found.name}, []
        if others:
            raise AffrayError(f"{in_quotes(command.text)} is a whole party. Name one kind of monster.")
        whole = overlaid(game, base, given)
        entry = {name: value for name, value in whole.items() if name not in (*_OF_THE_FIGHT, "from")}
        starting_hp(self._library.stocked(self._alone.rules, entry), entry)
        return Group(entry["name"], str(given.get("count", 1)), entry)

    def _stat_lines(self, text: str) -> list[Group]:
        # The readers are slow to import.
        from affray.saves.readers.importer import read_text
        from affray.saves.readers.keys.bestiary import Bestiary, group_of
        from affray.saves.readers.stat_lines.prose.blocks import holds_stat_lines

        if not holds_stat_lines(text):
            return []
        rules = self._alone.rules
        bestiary = Bestiary(rules, self._library)
        return [group_of(creature, bestiary) for creature in read_text(text, rules, "Typed").creatures]

    def _named(self, group: Group) -> Group:
        """A name that is written out needs no figures yet. One that is cut short is the library's."""
        try:
            self._find(group.name)
        except AffrayError as unknown:
            try:
                return Group(self._as_added(Command("add", text=group.name)).name, group.count)
            except AffrayError:
                raise unknown from None
        return group

    def _row(self, text: str) -> list[Group]:
        is_a_character = is_character_line(self._alone.rules, text)
        if is_a_character and _COUNTED.match(text):  # as in "4 guards: AC 4; HD 1"
            return self._stat_lines(text) or [self._as_added(parse_command(f"add {text}", self._alone))]
        if is_a_character or "=" in text:
            try:
                return [self._as_added(parse_command(f"add {text}", self._alone))]
            except AffrayError:
                groups = self._stat_lines(text)
                if groups:
                    return groups
                raise
        has_figures = re.search(r"(?i)\b(?:ac|hd|hp|sp|armou?r|hit)", text)
        groups = self._stat_lines(text) if has_figures else []
        return groups or [self._named(group) for group in read_groups(text)]

    def read(self, text: str, known: Sequence[tuple[str, Group]] = ()) -> list[Group]:
        """The monsters of each row. A row that is one of the `known` lines has that line's figures."""
        groups, unused = [], list(known)
        for row in rows_in(text):
            same = [pair for pair in (*unused, *known) if fold(pair[0]) == fold(row)]
            if same:
                groups.append(same[0][1])
                if same[0] in unused:  # two rows may be alike, and their monsters not
                    unused.remove(same[0])
            else:
                groups += self._row(row)
        return groups
