"""The roster as the players see it."""

from collections import Counter

from affray.rules.log.player_view import HEALTH_WORDS, PlayerView, Seen
from affray.rules.model.effects import conditions_first
from affray.tui.screen.drawing.rows import Row, Span, highlighted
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


def _row(group: list[Seen], turn: str | None, selected: str, widths: Widths) -> Row:
    one = group[0]
    alone = len(group) == 1
    standing = [member for member in group if member.status == "active"]
    if alone:
        gauge = one.gauge
    else:
        gauge = (sum(m.gauge[0] for m in standing), sum(m.gauge[1] for m in group))
    if alone:
        health = one.health_text
    elif one.own:
        health = f"{gauge[0]}/{gauge[1]}"
    else:
        health = ""
    signs = " ▌"[alone and one.name == selected] + " ▸"[alone and one.name == turn] + "× "[bool(standing)]
    if not standing:
        colour = "quiet"
    elif one.own:
        colour = "party"
    else:
        colour = "foes"
    if alone:
        notes = [*([] if standing else [one.status]), *conditions_first(one.effects)]
    else:
        hurt = Counter(member.health for member in standing)
        notes = [
            f"{sum(member.standing for member in group)} up",
            *(f"{hurt[word]} {word}" for word in HEALTH_WORDS[1:3] if hurt[word]),
        ]
        notes += label_counts(standing, lambda member: member.effects)
    note = Span("  " + ", ".join(notes), "notice" if standing else "quiet")
    return [*leading_spans(group, signs, f"{colour} bold", gauge, health, widths), note]


def players_roster_rows(view: PlayerView, width: int, height: int, selected: str = "") -> list[Row]:
    """Draw the roster as the players know it."""
    waiting = set(view.next)
    turn = view.turn or ""
    groups = folded(view.combatants, (selected, turn), lambda one: one.name in waiting, height - 1)
    shown = in_view(groups, selected, turn, height - 1)
    health = max([10, *(2 * len(str(sum(one.gauge[1] for one in group))) + 1 for group in shown)])
    widths = widths_for([*view.combatants[:300], *(group[0] for group in shown)], width, width // 4, health)
    rows = [heading_row(widths, view.hp_word, "", len(groups) - len(shown), width)]
    airy = 2 * len(shown) < height  # easier to read from across a table
    for group in shown:
        row = _row(group, turn, selected, widths)
        lit = len(group) == 1 and group[0].name == (selected or turn)
        rows += [highlighted(row, width) if lit else row, *([[]] if airy else [])]
    return rows if groups else [*rows, NOBODY]
