"""From a draft to its entries: over the library's, under the GM's corrections, and checked by the game."""

from collections.abc import Mapping, Sequence
from typing import Any

from affray.rules import limits
from affray.rules.combat.entries import entry_fields, overlaid
from affray.rules.combat.traits import Blow, grouped_blows
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.fields import read_all
from affray.rules.model.rulebook import GameData
from affray.rules.text import as_typed, in_quotes, listed
from affray.saves.readers.stat_lines.creature import Creature, Draft
from affray.saves.readers.stat_lines.grammar import figures
from affray.saves.readers.stat_lines.imported import notes_with
from affray.saves.readers.stat_lines.likeness import blows_over, laid_over
from affray.saves.readers.stat_lines.notation import notation_of
from affray.saves.readers.stat_lines.pieces import Cursor, Piece, unread_in

_PRINTED = {"saves": "Saves", "experience": "XP", "thac0": "THAC0"}


def _blow_fields(blows: Sequence[Blow], shot: str, over_a_base: bool) -> dict[str, Any]:
    """Write the blows in the fewest fields. Beside a routine, `damage` is what a shot does."""
    dice = {str(blow.dice) for blow in blows}
    has_shot = bool(shot) and dice != {shot} and bool(blows) and all(blow.dice for blow in blows)
    if has_shot or any(blow.riders for blow in blows) or len(dice) > 1:
        if not has_shot and all(blow.dice and not (blow.name or blow.riders) for blow in blows):
            return {"damage": "/".join(map(str, blows))} | ({"attacks": len(blows)} if over_a_base else {})
        routine = grouped_blows(blow._replace(name=blow.name or "blow") for blow in blows)
        return {"routine": routine} | ({"damage": shot} if has_shot else {})
    fields: dict[str, Any] = {"attacks": len(blows)} if len(blows) > 1 or (blows and over_a_base) else {}
    return fields | ({"damage": str(blows[0].dice)} if blows and blows[0].dice else {})


def _printed_figures(draft: Draft, game: GameData) -> list[str]:
    """Put printed figures in the game's fields for them, and return the rest for the notes."""
    notation = notation_of(game)
    fields: dict[str, str] = (
        {str(name): field for name, field in notation.printed.items()} if notation else {}
    )
    own = {field.name: field for field in game.fields}
    kept = []
    for name, value in draft.printed.items():
        try:
            draft.raw[fields[name]] = own[fields[name]].read(value)
        except (KeyError, AffrayError):
            kept.append(f"{_PRINTED[name]} {as_typed(value)}")
    if kept and fields:
        draft.remark(f"{listed(kept)} can't be used in this game, and is kept in the notes.")
    elif kept:
        draft.remark(
            "printed saves, THAC0 and experience go in the notes, since this game works out its own."
        )
    return kept


def read_corrections(game: GameData, typed: Mapping[str, str]) -> tuple[dict[str, Any], list[int]]:
    """Return the corrections that aren't blank, and the hit points if each creature has its own."""
    at = Cursor(Piece(typed.get("hp", "")))
    points = figures.hit_points(at, None)
    if isinstance(points, list) and len(points) > 1 and not at.rest:
        each = points
    else:
        each = []
    given = {name: text for name, text in typed.items() if text and not (each and name == "hp")}
    return read_all(entry_fields(game), given), each


def _each(game: GameData, entry: Entry, points: list[int]) -> list[Entry]:
    for hp in set(points):
        read_all(entry_fields(game), {"hp": hp})
    count = entry.get("count", len(points))
    if len(points) > 1 and count != len(points):
        raise AffrayError(
            f"hp: there are {len(points)} figures for {count} creatures. Give one each, or one for all."
        )
    if len(set(points)) < 2:
        together = {"count": len(points)} if len(points) > 1 else {}
        return [{**entry, **({"hp": points[0]} if points else {}), **together}]
    alike = {key: value for key, value in entry.items() if key != "count"}
    alike["kind"] = entry.get("kind", entry["name"])
    return [alike | {"name": f"{entry['name']} {number}", "hp": hp} for number, hp in enumerate(points, 1)]


def _tell_of_riders(draft: Draft, routine: Sequence[Blow]) -> None:
    for rider in dict.fromkeys(rider for blow in routine for rider in blow.riders):
        only_last = len(routine) > 1 and not any(rider in blow.riders for blow in routine[:-1])
        draft.remark(f"a hit{' with the last blow' if only_last else ''} sets off {rider}.")


def _tell_of_missing_damage(draft: Draft, entry: Entry, base: Entry, usual: str) -> None:
    if not draft.lacks_damage or "routine" in base or "weapon" in entry:
        return
    names = " or ".join(in_quotes(name) for name in dict.fromkeys(draft.lacks_damage) if name)
    which = f" for {names}" if names else ""
    draft.remark(f"no damage was read{which}, so it does {base.get('damage', 'the usual ' + usual)}.")


def finished(draft: Draft, game: GameData, corrections: Mapping[str, str], base: Entry) -> Creature:
    """Turn a draft into a creature with its entries. What was not read goes in its notes."""
    unread = unread_in(draft.plain, draft.understood)
    left = dict.fromkeys([*(piece.words for piece in unread), *_printed_figures(draft, game)])
    if not any(field.name == "missile" for field in game.fields):
        draft.raw.pop("missile", None)
    routine = blows_over(base, draft.blows)
    _tell_of_riders(draft, routine)
    blows = _blow_fields(routine, draft.shot, "attacks" in base or "routine" in base)
    raw = blows | {"name": draft.name} | draft.raw
    if "routine" in blows and "damage" in blows:
        draft.remark(f"a shot does {draft.shot}.")
    elif draft.shot and not all(blow.dice for blow in routine):
        draft.remark(f"the {draft.shot} for a shot is not used, since a blow has no dice of its own.")
    missing = [words for words in left if words not in raw.get("notes", "")]
    if missing:
        raw["notes"] = notes_with(raw, *missing)
    entry = read_all(entry_fields(game), raw)
    if base:
        entry = laid_over(game, base, entry, any(blow.dice for blow in draft.blows))
    if "notes" in entry:
        entry["notes"] = entry["notes"][: limits.TEXT_LENGTH].strip()
    notation = notation_of(game)
    if notation:
        _tell_of_missing_damage(draft, entry, base, notation.usual_damage)
    points = draft.points
    if corrections:
        corrected, each = read_corrections(game, corrections)
        entry = overlaid(game, {key: entry[key] for key in entry if key not in corrections}, corrected)
        if "hp" in corrections:
            points = each
    return Creature(
        draft.number,
        entry.setdefault("name", draft.name),
        draft.source,
        tuple(sorted(set(draft.understood))),
        tuple(unread),
        tuple(_each(game, entry, points)),
        draft.printed,
        tuple(draft.remarks),
        built_on=entry.get("from", ""),
    )
