"""Fitting a roster to its pane. When it overflows, groups fold to a row each, the largest first."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

from rich.cells import cell_len

from affray.rules.log.player_view import Seen
from affray.rules.model.combatant import Combatant
from affray.rules.model.effects import conditions_first
from affray.tui.screen.drawing.rows import Row, Span, fit, spread, window

_FOLDS_FROM = 3
Member = TypeVar("Member", Combatant, Seen)


class Widths(NamedTuple):
    """The widths of a roster's columns."""

    name: int
    side: int
    bar: int
    health: int


def folded(
    everyone: Sequence[Member], pinned: Collection[str], waiting: Callable[[Member], bool], height: int
) -> list[list[Member]]:
    """Return each row's combatants, folding kinds into one row until they fit the height."""
    if len(everyone) <= height:
        return [[one] for one in everyone]
    kinds: dict[tuple[str, str], list[Member]] = {}
    for one in everyone:
        kinds.setdefault((one.side, one.kind), []).append(one)
    excess = len(everyone) - height
    leaders = {}
    inside = set()
    for group in sorted(kinds.values(), key=len, reverse=True):
        if excess <= 0 or len(group) < _FOLDS_FROM:
            break
        rest = [one for one in group if one.name not in pinned]
        if rest:
            leaders[next(filter(waiting, rest), rest[0]).name] = rest  # where its next member will act
            inside |= {one.name for one in rest}
            excess -= len(rest) - 1
    return [leaders.get(one.name, [one]) for one in everyone if one.name in leaders or one.name not in inside]


def in_view(groups: list[list[Member]], selected: str, actor: str, height: int) -> list[list[Member]]:
    """Choose the rows to show, keeping the selected one and the actor among them."""
    places = {group[0].name: index for index, group in enumerate(groups)}
    acting = places.get(actor)
    shown = list(window(len(groups), places.get(selected, acting or 0), height))
    if acting is not None and acting not in shown and height > 2:
        shown[0 if acting < shown[0] else -1] = acting
    return [groups[index] for index in shown]


def widths_for(sample: Sequence[Member], width: int, bar: int, health: int) -> Widths:
    """Size the columns to fit the names and sides in the sample."""
    name = max(map(cell_len, [one.name for one in sample]), default=0) + 1
    side = max(map(cell_len, {one.side for one in sample}), default=0)
    return Widths(min(max(8, name), width // 4), min(max(4, side), 8), bar, health)


def heading_row(
    widths: Widths, hp_word: str, columns: str, unshown: int, width: int, side: str = "Side"
) -> Row:
    """Draw the columns' headings, and how many rows are out of view."""
    heading = f"   {fit('Name', widths.name)} {fit(side, widths.side)} {' ' * widths.bar} "
    heading += fit(hp_word, widths.health, right=True) + columns
    return spread([Span(heading, "quiet")], [Span(f"{unshown} more ↑↓ ", "notice")] if unshown else [], width)


def health_bar(hp: int, max_hp: int, width: int) -> Row:
    """Draw hit points as a bar."""
    full = min(width - (hp < max_hp), -(-hp * width // max_hp))
    if hp * 2 > max_hp:
        style = "good"
    elif hp * 4 > max_hp:
        style = "hit"
    else:
        style = "grave"
    return [Span("■" * full, style), Span("·" * (width - full), "rule")]


def leading_spans(
    group: Sequence[Member],
    signs: str,
    colour: str,
    gauge: tuple[int, int],
    health: str,
    widths: Widths,
    side: str | None = None,
) -> Row:
    """Draw a row up to its hit points. `signs` has a character each for selected, turn and mark."""
    one = group[0]
    return [
        Span(signs[:2], "key"),
        Span(signs[2], "key" if signs[2] == "+" else "quiet"),
        Span(fit(one.name if len(group) == 1 else f"{one.kind} ×{len(group)}", widths.name) + " ", colour),
        Span(fit(one.side if side is None else side, widths.side) + " ", "quiet"),
        *health_bar(*gauge, widths.bar),
        Span(" " + fit(health, widths.health, right=True), "quiet" if colour.startswith("quiet") else ""),
    ]


def label_counts(standing: Sequence[Member], labels: Callable[[Member], Iterable[str]]) -> list[str]:
    """Say how many of a folded group have each label, and which of them."""
    bearers: dict[str, list[str]] = {}
    for one in standing:
        for label in labels(one):
            bearers.setdefault(label, []).append(one.name.removeprefix(f"{one.kind} "))
    notes = []
    for label in conditions_first(bearers):
        names = bearers[label]
        if len(names) == len(standing):
            notes.append(f"all {label}")
        else:
            more = "…" if len(names) > 6 else ""
            notes.append(f"{len(names)} {label} (#{','.join(names[:6])}{more})")
    return notes


NOBODY: Row = [Span("   Nobody is here yet.", "quiet")]
