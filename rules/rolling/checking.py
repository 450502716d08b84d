"""What keeps a table from being rolled: a gap, an overlap, a loop, a broken link or unreadable dice."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from affray.rules import limits
from affray.rules.dice.table_dice import parse_table_dice
from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.roll_tables import THIS_TABLE, RollTable, TableRow
from affray.rules.rolling.finding import Tables
from affray.rules.text import in_quotes, listed


def span_text(low: int, high: int) -> str:
    """A row's rolls, as a table gives them."""
    if low == high:
        return str(low)
    return f"{low} to {high}" if low < 0 else f"{low}-{high}"


def gaps_and_overlaps(rows: Sequence[TableRow], dice: str) -> list[str]:
    """Each stretch of totals that has no row, or more than one."""
    totals, faults = parse_table_dice(dice).totals(), []

    def note_gap(first: int, last: int) -> None:
        missed = totals[bisect_left(totals, first) : bisect_right(totals, last)]
        if missed:
            faults.append(f"there is a gap: no row is for {span_text(missed[0], missed[-1])}.")

    reached = min([totals[0], *(row.low for row in rows)]) - 1
    for row in sorted(rows, key=lambda row: row.low):
        note_gap(reached + 1, row.low - 1)
        if row.low <= reached:
            faults.append(f"its rows overlap at {span_text(row.low, min(reached, row.high))}.")
        reached = max(reached, row.high)
    note_gap(reached + 1, totals[-1])
    return faults


def problems_of(table: RollTable) -> list[str]:
    """Why this one table can't be rolled, leaving aside where it leads."""
    return [table.problem] if table.problem else gaps_and_overlaps(table.rows, table.dice)


def check_table(tables: Tables, first: RollTable) -> None:
    """Raise AffrayError unless the table, and every table that it may lead to, can be rolled."""
    depths: dict[tuple[str, str], int] = {}  # how many tables deep each sound one goes

    def depth_of(path: list[RollTable]) -> int:
        table = path[-1]
        places = [(one.note, one.title) for one in path]
        if places[-1] in places[:-1]:
            way = [one.title for one in path[places.index(places[-1]) + 1 : -1]]
            through = f", through {listed(way, 4)}" if way else ""
            raise AffrayError(
                f"The table {in_quotes(table.title)} refers to itself{through}. Change that row."
            )
        if len(path) + depths.get(places[-1], 1) - 1 > limits.TABLE_DEPTH:
            raise AffrayError(too_deep(first))
        if places[-1] not in depths:
            problems = problems_of(table)
            if table.adds and table is not first:
                problems.append(f"its dice add {table.adds}, so roll it by itself, with mod=.")
            if problems:
                raise AffrayError(f"The table {in_quotes(table.title)} can't be rolled: {problems[0]}")
            links = dict.fromkeys(link for row in table.rows for link in row.links if link.to != THIS_TABLE)
            below = [depth_of([*path, tables.led_to(table, link)]) for link in links]
            depths[places[-1]] = 1 + max(below, default=0)
        return depths[places[-1]]

    depth_of([first])


def too_deep(first: RollTable) -> str:
    """The refusal of a chain of tables that is too long."""
    return (
        f"The table {in_quotes(first.title)} leads down a chain of tables "
        f"that is over the limit of {limits.TABLE_DEPTH}."
    )
