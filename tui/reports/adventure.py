"""What a dungeon key was understood to hold, and how a party would fare in it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from affray.rules.forecast.caveats import REFUSED, Caveats, caveats_of
from affray.rules.forecast.route import Forecast, Route, RouteResults
from affray.rules.model.dungeon.checks import rules_text
from affray.rules.model.dungeon.places import Group, Proposal, Room, Unread
from affray.rules.model.dungeon.roll_tables import RollTable, TableRow
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.treasure import Part, mean_worth, parse_treasure
from affray.rules.rolling.checking import span_text
from affray.rules.text import plural
from affray.tui.reports.forecasts import POLICY_TITLES, mark_for
from affray.tui.reports.layout import aligned, bar, percent

if TYPE_CHECKING:
    from affray.saves.readers.keys.adventure import Adventure

_BAR = 20
_LABEL = 24
_UNSURE = "A ? marks a room that is neither sure nor confirmed. It may hold more, or less, than was fought."


def _monsters_json(groups: Iterable[Group]) -> list[dict[str, Any]]:
    return [
        {"name": one.name, "count": int(one.count) if one.count.isdigit() else one.count} for one in groups
    ]


def _unread_json(unread: Sequence[Unread]) -> dict[str, list[str]]:
    return {"unread": [one.text for one in unread], "reasons": [one.reason for one in unread]}


def _number(worth: Fraction) -> int | float:
    if worth.denominator == 1:
        return int(worth)
    return round(float(worth), 4)


def _room_json(rules: Rulebook, room: Room, forecast: Forecast | None) -> dict[str, Any]:
    if room.treasure:
        written = parse_treasure(rules, room.treasure)
    else:
        written = []
    parts = [one for one in written if isinstance(one, Part)]
    return {
        "number": room.number,
        "title": room.title,
        "text": room.text,
        "depth": room.depth,
        "monsters": _monsters_json(room.monsters),
        "treasure": _number(sum((mean_worth(one) for one in parts if one.is_coins), Fraction())),
        "valuables": _number(sum((mean_worth(one) for one in parts if not one.is_coins), Fraction())),
        "treasure_text": room.treasure,
        "gear": room.gear,
        "remarks": room.remarks,
        "guesses": room.guesses,
        "sure": room.sure,
        "proposals": [
            {"kind": one.kind, "line": one.line, "text": one.text, "ticked": one.ticked, "reason": one.reason}
            for one in room.proposals
        ],
        **_unread_json(room.unread),
        **({"wins": forecast.wins, "deaths": forecast.deaths} if forecast else {}),
    }


def _row_json(row: TableRow) -> dict[str, Any]:
    tables = [link.to.strip("#") for link in row.links]
    return {
        "low": row.low,
        "high": row.high,
        "text": row.text,
        "monsters": _monsters_json(row.monsters),
        "treasure": row.treasure,
        "gear": row.things,
        "table": tables[0] if tables else None,
        "tables": tables,
        **_unread_json(row.unread),
    }


def _table_json(table: RollTable) -> dict[str, Any]:
    return {
        "name": table.column or table.name,
        "dice": table.dice,
        "wandering": table.wandering,
        "depths": table.depths,
        "rows": list(map(_row_json, table.rows)),
        "columns": list(map(_table_json, table.columns)),
    }


def adventure_json(
    rules: Rulebook, adventure: "Adventure", forecasts: Mapping[str, Forecast]
) -> dict[str, Any]:
    """Give a dungeon key as JSON, with any forecasts of its rooms."""
    return {
        "title": adventure.title,
        "rooms": [_room_json(rules, room, forecasts.get(room.number)) for room in adventure.rooms],
        "tables": [_table_json(table) for table in adventure.tables],
        "checks": {"rule": rules_text(adventure.checks.rules), "guesses": adventure.checks.sentences},
        "warnings": adventure.warnings,
        "outlines": [
            {"rooms_are": one.rooms_are, "rooms": one.rooms, "used": one.is_used}
            for one in adventure.outlines
        ],
    }


def route_json(
    rooms: Sequence[Room], forecasts: Sequence[Forecast], unsure: Collection[str]
) -> dict[str, Any]:
    """Give the forecast of a whole route as JSON."""
    steps = [
        {"number": room.number, "unsure": room.number in unsure, **one._asdict()}
        for room, one in zip(rooms, forecasts, strict=True)
    ]
    return {"wins": forecasts[-1].wins, "deaths": forecasts[-1].deaths, "rooms": steps}


def monsters_text(groups: Iterable[Group]) -> str:
    return ", ".join(one.name if one.count == "1" else f"{one.name} ×{one.count}" for one in groups)


def _heading(room: Room) -> str:
    return f"{room.number}. {room.title}".strip()


def _unread_lines(unread: Iterable[Unread]) -> list[str]:
    return [f'    Unread: "{one.text}". {one.reason}' for one in unread]


def _guess_line(proposal: Proposal) -> str:
    tick = "[x]" if proposal.ticked else "[ ]"
    return f'    Guess: {tick} {proposal.line}, from "{proposal.text}". {proposal.reason}'.rstrip()


def _outline_lines(adventure: "Adventure") -> list[str]:
    used = [choice for choice in adventure.outlines if choice.is_used]
    return [
        f"Its rooms are taken to be its {used[0]}. For its {other}, add --outline {other.rooms_are}."
        for other in adventure.outlines
        if not other.is_used
    ]


def _checks_lines(adventure: "Adventure") -> list[str]:
    rules, sentences = adventure.checks
    return [f'Its checks, a guess: {rules_text(rules)}, from "{" ".join(sentences)}"'] if rules else []


def _row_text(row: TableRow) -> str:
    gives = [monsters_text(row.monsters), row.treasure, *row.things]
    gives += [f"Roll on {link.to.strip('#')}" for link in row.links]
    return "; ".join(filter(None, gives)) or f"({row.text[:60]})"


def _table_lines(table: RollTable) -> list[str]:
    if table.columns and not table.rows:
        return [line for column in table.columns for line in _table_lines(column)]
    if table.depths:
        levels = f", on level {', '.join(map(str, table.depths))}"
    else:
        levels = ""
    rows = [(f"    {span_text(row.low, row.high)}", _row_text(row)) for row in table.rows]
    return ["", f"{table.title} ({table.dice or 'no dice'}{levels})", *aligned(rows, left=(0, 1))]


def adventure_lines(adventure: "Adventure") -> list[str]:
    """Describe each room and table of a dungeon key."""
    counts = f"{plural(len(adventure.rooms), 'room')} and {plural(len(adventure.tables), 'table')}"
    lines = [f"{adventure.title}: {counts}", *_outline_lines(adventure), *_checks_lines(adventure), ""]
    for room in adventure.rooms:
        found = {
            "Monsters": monsters_text(room.monsters),
            "Treasure": room.treasure,
            "Gear": ", ".join(room.gear),
        }
        lines += [_heading(room), *(f"    {label}: {text}" for label, text in found.items() if text)]
        lines += map(_guess_line, room.proposals)
        lines += [*(f"    {remark}" for remark in room.remarks), *_unread_lines(room.unread)]
    return [*lines, *(line for table in adventure.tables for line in _table_lines(table))]


def _label(room: Room, unsure: Collection[str]) -> str:
    if room.title:
        label = _heading(room)
    else:
        label = f"{room.number}. {monsters_text(room.monsters)}"
    return (label if len(label) <= _LABEL else label[: _LABEL - 1] + "…") + (
        " ?" if room.number in unsure else ""
    )


def _chance(wins: float, is_unsure: bool, mark: str) -> str:
    """A chance that rests on a guess is never given as a certainty."""
    if not is_unsure:
        return percent(wins) + mark
    return "?" if wins >= 0.995 else f"{percent(wins)}?{mark}"


def chance_chart(
    rooms: Iterable[Room],
    forecasts: Mapping[str, Forecast],
    fights: int,
    unsure: Collection[str],
    caveats: Mapping[str, Caveats],
) -> list[str]:
    """Chart a fresh party's chance in each room that has monsters, or whose number is among the `unsure`."""
    rows = []
    for room in rooms:
        one, is_unsure = forecasts[room.number], room.number in unsure
        if room.monsters:
            chance = _chance(one.wins, is_unsure, mark_for(caveats[room.number]))
            rows.append((_label(room, unsure), chance, f"{one.deaths:.2f}", bar(one.wins, _BAR)))
        elif is_unsure:
            rows.append((_label(room, unsure), "?", "?", ""))
    return [
        "",
        f"Each room, for the party as it is now, from {plural(fights, 'fight')}:",
        *aligned([("Room", "Chance", "Deaths", ""), *rows], left=(0, 3)),
        *([_UNSURE] if unsure else []),
    ]


def route_caveats(routes: Iterable[Route], results: Iterable[RouteResults] = ()) -> Caveats:
    """Gather what the routes' simulations did not play as written, and what was refused."""
    caveats = caveats_of(*(state for route in routes for state in route.one_of_each()))
    refusals = sorted({refusal for one in results for refusal in one.refusals})
    if refusals:
        caveats[REFUSED] = refusals
    return caveats


def route_chart(
    rooms: Sequence[Room], route: Route, forecasts: Sequence[Forecast], unsure: Collection[str]
) -> list[str]:
    """Chart the party's chance, deaths, spells and hit points after each room of a route."""
    start = route.at_the_start()
    labels = ["At the start", *(_label(room, unsure) for room in rooms)]
    first_unsure = next((stop for stop, room in enumerate(rooms, 1) if room.number in unsure), len(labels))
    rows = [
        (
            labels[stop],
            _chance(one.wins, stop >= first_unsure, "*" if stop else ""),
            f"{one.deaths:.2f}",
            f"{one.spells:.1f}",
            f"{one.hp:.1f}",
            bar(min(1, one.hp / max(1, start.hp)), _BAR),
        )
        for stop, one in enumerate([start, *forecasts])
    ]
    header = ("After", "Chance", "Deaths", "Spells", "Health", "")
    return [
        "",
        f"The route, with no rest, {POLICY_TITLES[route.policy]}:",
        *aligned([header, *rows], left=(0, 5)),
        "* A route leaves out traps and wandering monsters.",
        *([_UNSURE] if first_unsure < len(labels) else []),
    ]
