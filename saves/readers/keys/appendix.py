"""The monsters that a key describes outside its rooms, which the GM may call for by name."""

from collections.abc import Iterable, Sequence

from affray.rules.model.dungeon.places import Group
from affray.rules.model.rulebook import Rulebook
from affray.saves.content.library import Library
from affray.saves.readers.keys.bestiary import Bestiary
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.stat_lines import StatLines


def described_in(
    passages: Iterable[Passage], grids: Sequence[str], rules: Rulebook, library: Library
) -> tuple[Group, ...]:
    """The monsters in passages whose stat lines have been read, and in Markdown tables of figures."""
    groups = [finding.group for passage in passages for finding in passage.findings if finding.group]
    if grids:
        stat_lines = StatLines(Bestiary(rules, library))
        groups += [group for grid in grids for group in stat_lines.listed_in(grid)]
    return tuple(groups)
