"""What an import understood, for scripts."""

from typing import Any

from affray.rules.combat.entries import sheet_of
from affray.rules.combat.traits import Blow, is_routine, routine_of
from affray.rules.game import AnyGame
from affray.rules.model.command import Entry
from affray.saves.content.encounter import entry_table
from affray.saves.readers.stat_lines.creature import Creature
from affray.saves.readers.stat_lines.imported import Roster
from affray.saves.readers.stat_lines.notation import notation_of


def _blows(entry: Entry, usual: str) -> list[dict[str, Any]]:
    own = entry.get("damage", usual)
    routine = routine_of(entry) or (Blow("", None, ()),)
    blows = (routine[index % len(routine)] for index in range(max(len(routine), entry.get("attacks", 1))))
    return [
        {
            "name": blow.name,
            "damage": str(blow.dice or (usual if is_routine(own) else own)),
            "riders": blow.riders,
        }
        for blow in blows
    ]


def _creature(game: AnyGame, creature: Creature) -> dict[str, Any]:
    first = creature.entries[0]
    notation = notation_of(game)
    several = len(creature.entries) > 1
    return {
        **entry_table(first),
        "name": creature.name,
        "count": len(creature.entries) if several else first.get("count", 1),
        "from": creature.built_on or None,
        "ac": first.get("ac"),
        "hd": str(game.hit_dice(sheet_of(game, first))) if notation else None,
        "hp": [entry["hp"] for entry in creature.entries] if several else first.get("hp"),
        "blows": _blows(first, notation.usual_damage) if notation else [],
        "printed": creature.printed,
        "remarks": creature.remarks,
        "unread": [piece.words for piece in creature.unread],
    }


def import_json(game: AnyGame, roster: Roster) -> dict[str, Any]:
    return {"combatants": [_creature(game, one) for one in roster.creatures], "warnings": roster.warnings}
