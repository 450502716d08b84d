"""The roster, in turn order. When it overflows, groups fold to a row each, the largest first."""

from collections.abc import Collection
from typing import NamedTuple

from rich.cells import cell_len

from affray.rules.secrecy import HEALTH_WORDS, health_text, is_players
from affray.rules.state import Combatant, State
from affray.tui.reports.roster import conditions
from affray.tui.screen.rows import Row, Span, fit, highlighted, spread, window

_FOLDS_FROM = 3
Group = list[Combatant]


class Focus(NamedTuple):
    selected: int = 0
    actor: int = 0
    marked: Collection[int] = ()


class _Widths(NamedTuple):
    name: int
    side: int
    bar: int
    health: int


def _folded(state: State, focus: Focus, height: int) -> list[Group]:
    everyone = [state.combatants[who] for who in state.order]
    if len(everyone) <= height:
        return [[one] for one in everyone]
    pinned = {focus.selected, focus.actor, state.turn}
    kinds: dict[tuple[str, str], Group] = {}
    for one in everyone:
        kinds.setdefault((one.side, one.kind), []).append(one)
    excess, leaders, inside = len(everyone) - height, {}, set()
    for group in sorted(kinds.values(), key=len, reverse=True):
        if excess <= 0 or len(group) < _FOLDS_FROM:
            break
        if rest := [one for one in group if one.id not in pinned]:
            # The group's row stands where its next member will act.
            waiting = (one for one in rest if one.status == "active" and one.last_round < state.round)
            leaders[next(waiting, rest[0]).id] = rest
            inside |= {one.id for one in rest}
            excess -= len(rest) - 1
    return [leaders.get(one.id, [one]) for one in everyone if one.id in leaders or one.id not in inside]


def _visible(groups: list[Group], focus: Focus, turn: int, height: int) -> list[Group]:
    places = {group[0].id: index for index, group in enumerate(groups)}
    actor = places.get(focus.actor or turn)
    shown = list(window(len(groups), places.get(focus.selected, actor or 0), height))
    if actor is not None and actor not in shown and height > 2:
        shown[0 if actor < shown[0] else -1] = actor
    return [groups[index] for index in shown]


def health_bar(hp: int, max_hp: int, width: int) -> Row:
    full = min(width - (hp < max_hp), -(-hp * width // max_hp))
    style = "good" if hp * 2 > max_hp else "hit" if hp * 4 > max_hp else "grave"
    return [Span("■" * full, style), Span("·" * (width - full), "rule")]


def _group_notes(state: State, group: Group, players: bool) -> str:
    standing = [one for one in group if one.status == "active"]
    notes = [f"{len(standing)} up"]
    if players:
        counts = {
            word: sum(health_text(state, one) == word for one in standing) for word in HEALTH_WORDS[1:3]
        }
        return ", ".join(notes + [f"{count} {word}" for word, count in counts.items() if count])
    notes += dict.fromkeys(effect.name for one in standing for effect in one.effects)
    notes += ["hidden"] if any(one.hidden for one in standing) else []
    return ", ".join(notes) + ": " * bool(standing) + " ".join(str(one.hp) for one in standing[:30])


def _row(state: State, group: Group, focus: Focus, widths: _Widths, players: bool) -> Row:
    one, alone = group[0], len(group) == 1
    standing = [member for member in group if member.status == "active"]
    hp = one.hp if alone else sum(member.hp for member in standing)
    max_hp = sum(member.max_hp for member in group)
    own = is_players(state, one)
    tone, colour = ("", "party" if own else "foes") if standing else ("quiet", "quiet")
    turn = "▸" if alone and one.id == state.turn else "▹" if alone and one.id == focus.actor else " "
    mark = "+" if any(member.id in focus.marked for member in group) else " " if standing else "×"
    health = f"{hp}/{max_hp}" if own or not players else health_text(state, one) if alone else ""
    name = one.name if alone else f"{one.kind} ×{len(group)}"
    row = [
        Span("▌" if alone and one.id == focus.selected else " ", "key"),
        Span(turn, "key"),
        Span(mark, "key" if mark == "+" else "quiet"),
        Span(fit(name, widths.name) + " ", f"{colour} bold" if turn != " " or players else colour),
        Span(fit(one.side, widths.side) + " ", "quiet"),
        *health_bar(hp, max_hp, widths.bar),
        Span(" " + fit(health, widths.health, right=True), tone),
    ]
    if players:
        notes = [one.status] * (not standing) + [effect.name for effect in one.effects]
    else:
        game, notes = state.rules.game, conditions(state, one, brief=True) + ["real dice"] * one.real_dice
        cells = zip(game.cells(state.rules, (standing or group)[0]), game.columns, strict=True)
        row += [
            Span(" " + fit(cell * bool(standing), column.width + 1, right=True), tone)
            for cell, column in cells
        ]
    row.append(
        Span("  " + (", ".join(notes) if alone else _group_notes(state, group, players)), tone or "notice")
    )
    return [span._replace(click=f"select {one.id}") for span in row]


def _widths(state: State, groups: list[Group], width: int, players: bool) -> _Widths:
    # Measured on whole kinds, so that the columns hold still as members fold and unfold.
    sample = list(state.combatants.values())[:300] + [group[0] for group in groups]
    name = max(map(cell_len, [one.name for one in sample]), default=0) + 1
    side = max(map(cell_len, {one.side for one in sample}), default=0)
    health = max([5, *(2 * len(str(sum(one.max_hp for one in group))) + 1 for group in groups)])
    bar = width // (4 if players else 6 if width > 85 else 9)
    return _Widths(min(max(8, name), width // 4), min(max(4, side), 8), bar, max(health, 10 * players))


def roster_rows(state: State, focus: Focus, width: int, height: int, players: bool = False) -> list[Row]:
    groups = _folded(state, focus, height - 1)
    shown = _visible(groups, focus, state.turn, height - 1)
    widths, game = _widths(state, shown, width, players), state.rules.game
    heading = f"   {fit('Name', widths.name)} {fit('Side', widths.side)} {' ' * widths.bar} "
    heading += fit(game.hp_word, widths.health, right=True)
    heading += "".join(
        " " + fit(one.heading, one.width + 1, right=True) for one in game.columns if not players
    )
    more = [Span(f"{len(groups) - len(shown)} more ↑↓ ", "notice")] if len(shown) < len(groups) else []
    rows = [spread([Span(heading, "quiet")], more, width)]
    airy = players and 2 * len(shown) < height  # easier to read from across a table
    for group in shown:
        row = _row(state, group, focus, widths, players)
        lit = len(group) == 1 and group[0].id == (focus.selected or state.turn)
        rows += [highlighted(row, width) if lit else row, *([[]] if airy else [])]
    return rows if groups else [*rows, [Span("   Nobody is here yet.", "quiet")]]
