"""The GM's roster, in turn order."""

from collections.abc import Collection
from typing import NamedTuple

from rich.cells import cell_len

from affray.rules.campaign.marching import marching_order
from affray.rules.combat.traits import uses_left
from affray.rules.game import Column, game_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.state import State
from affray.rules.party.experience import xp_of
from affray.rules.text import plural
from affray.tui.reports.roster import conditions, power_note, powers_left
from affray.tui.screen.drawing.rows import Row, Span, fit, highlighted, row_width
from affray.tui.screen.panes.folding import (
    NOBODY,
    Widths,
    folded,
    heading_row,
    in_view,
    label_counts,
    leading_spans,
    widths_for,
)


class Focus(NamedTuple):
    """Who is selected, who acts and who is marked."""

    selected: int = 0
    actor: int = 0
    marked: Collection[int] = ()


_EXPERIENCE = Column("Exp", 6)
_RANK_WIDTH = 5


def _columns(state: State) -> list[Column]:
    columns = game_of(state.rules).columns
    if state.between_fights:
        return [*(one for one in columns if not one.of_the_round), _EXPERIENCE]
    return list(columns)


def _cells(state: State, one: Combatant) -> list[str]:
    game = game_of(state.rules)
    cells = dict(zip(game.columns, game.cells(state.rules, one), strict=True)) | {
        _EXPERIENCE: f"{xp_of(one):,}"
    }
    return [cells[column] for column in _columns(state)]


def _group_notes(standing: list[Combatant], marked: Collection[int]) -> str:
    def labels(one: Combatant) -> list[str]:
        effects = dict.fromkeys(effect.name for effect in one.effects)
        return [*(["marked"] if one.id in marked else []), *effects, *(["hidden"] if one.hidden else [])]

    notes = ", ".join([f"{len(standing)} up", *label_counts(standing, labels)])
    return notes + (": " if standing else "") + " ".join(str(one.hp) for one in standing[:30])


def _as_many_as_fit(notes: list[str], room: int) -> str:
    """Join the notes. Where they don't fit, leave out their figures, and then count the last of them."""
    if cell_len(", ".join(notes)) <= room:
        return ", ".join(notes)
    names = [note.partition(" (")[0] for note in notes]
    text = ", ".join(names)
    for shown in range(len(names) - 1, 0, -1):
        if cell_len(text) > room:
            text = f"{', '.join(names[:shown])} +{len(names) - shown}"
    return text


def _notes(state: State, one: Combatant, room: int) -> str:
    """List their conditions, and then their powers: by name if there is room, or else by number."""
    notes = conditions(state, one, brief=True) + power_note(state.rules, one)
    powers = powers_left(state, one)
    if len(", ".join(notes + powers)) > room and powers:
        left = {state.rules.power(name): count for name, count in uses_left(state.rules, one).items()}
        spells = [1 if count is None else count for power, count in left.items() if power.kind == "spell"]
        powers = [plural(sum(spells), "spell")] if spells else []
        powers += [plural(len(left) - len(spells), "power")] if len(left) > len(spells) else []
    return _as_many_as_fit(notes + powers, room)


def _row(state: State, group: list[Combatant], focus: Focus, widths: Widths, width: int, side: str) -> Row:
    one = group[0]
    alone = len(group) == 1
    standing = [member for member in group if member.status == "active"]
    hp = one.hp if alone else sum(member.hp for member in standing)
    max_hp = sum(member.max_hp for member in group)
    if standing:
        tone = ""
        colour = "party" if state.rules.is_players(one.side) else "foes"
    else:
        tone = "quiet"
        colour = "quiet"
    if alone and one.id == state.turn:
        turn = "▸"
    elif alone and one.id == focus.actor:
        turn = "▹"
    else:
        turn = " "
    if any(member.id in focus.marked for member in group):
        mark = "+"
    elif standing:
        mark = " "
    else:
        mark = "×"
    signs = ("▌" if alone and one.id == focus.selected else " ") + turn + mark
    row = leading_spans(
        group, signs, colour + (" bold" if turn != " " else ""), (hp, max_hp), f"{hp}/{max_hp}", widths, side
    )
    cells = zip(_cells(state, (standing or group)[0]), _columns(state), strict=True)
    row += [
        Span(" " + fit(cell if standing else "", column.width + 1, right=True), tone)
        for cell, column in cells
    ]
    if alone:
        notes = _notes(state, one, width - row_width(row) - 2)
    else:
        notes = _group_notes(standing, focus.marked)
    row.append(Span(f"  {notes}", tone or "notice"))
    return [span._replace(click=f"select {one.id}") for span in row]


class RowMemory:
    """A cache of drawn rows, since one key changes few combatants."""

    def __init__(self) -> None:
        self._rows: dict[int, tuple[object, Row]] = {}

    def row(
        self, state: State, group: list[Combatant], focus: Focus, widths: Widths, width: int, side: str
    ) -> Row:
        """Return the group's row, drawing it again only if something in it has changed."""
        who = group[0].id
        signs = (who == state.turn, who == focus.selected, who == focus.actor)
        marked = [one.id in focus.marked for one in group]
        made_from = (group, state.rules, state.between_fights, signs, marked, widths, width, side)
        if who not in self._rows or self._rows[who][0] != made_from:
            self._rows[who] = (made_from, _row(state, group, focus, widths, width, side))
        return self._rows[who][1]


def roster_rows(state: State, focus: Focus, width: int, height: int, memory: RowMemory) -> list[Row]:
    """Draw the GM's roster to fit the pane."""
    game = game_of(state.rules)
    everyone = [state.combatants[who] for who in state.order]
    selected, actor, turn = (
        state.combatants[who].name if who in state.combatants else ""
        for who in (focus.selected, focus.actor, state.turn)
    )
    groups = folded(
        everyone,
        (selected, actor, turn),
        lambda one: one.status == "active" and one.last_round < state.round,
        height - 1,
    )
    shown = in_view(groups, selected, actor or turn, height - 1)
    # Measured on whole kinds, so that the columns hold still as members fold and unfold.
    sample = list(state.combatants.values())[:300] + [group[0] for group in shown]
    health = max([5, *(2 * len(str(sum(one.max_hp for one in group))) + 1 for group in shown)])
    widths = widths_for(sample, width, width // (6 if width > 85 else 9), health)
    ranks: dict[int, str] = {}
    if state.between_fights:  # all are of the party, so the column for their side has their rank
        ranks = {one.id: str(place) for place, rank in enumerate(marching_order(state), 1) for one in rank}
        widths = widths._replace(side=_RANK_WIDTH)
    columns = "".join(" " + fit(one.heading, one.width + 1, right=True) for one in _columns(state))
    rows = [
        heading_row(
            widths,
            game.hp_word,
            columns,
            len(groups) - len(shown),
            width,
            "March" if state.between_fights else "Side",
        )
    ]
    for group in shown:
        if state.between_fights:
            side = ",".join(dict.fromkeys(ranks[one.id] for one in group if one.id in ranks))
        else:
            side = group[0].side
        row = memory.row(state, group, focus, widths, width, side)
        rows.append(
            highlighted(row, width) if len(group) == 1 and group[0].name == (selected or turn) else row
        )
    return rows if groups else [*rows, NOBODY]
