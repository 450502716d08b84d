"""The two faults that settling could write into a campaign of format 1, after which it never opened."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.registry import game_named
from affray.rules.text import fold, keyword
from affray.saves.disk.read import decode, parse_toml, read_bytes
from affray.saves.disk.write import toml_text
from affray.saves.migrations.old_files import read_old_file


def _rename_twins(document: dict[str, Any]) -> list[str]:
    told, names = [], set()
    for member in sorted(document["combatant"], key=lambda one: one.get("status") == "dead"):
        name = member["name"]
        if fold(name) in names:
            member["name"] = f"{name} (the other)"
            told.append(f"Two members were called {name}, so one is now {member['name']}.")
        names.add(fold(member["name"]))
    return told


def _fetch_rows(path: Path, document: dict[str, Any]) -> list[str]:
    """Copy in the rows that members' gear needs from the last fight's own tables, and say so."""
    told: list[str] = []
    game = game_named(document["ruleset"])
    last = next(entry["session"] for entry in reversed(document["chronicle"]) if "session" in entry)
    fight = path.parent / last
    theirs = read_old_file(fight, read_bytes(fight, limits.SESSION_BYTES)).start.state.rules.tables
    for member in document["combatant"]:
        for field in (field for field in game.fields if field.table and field.name in member):
            label = theirs[field.table].label(str(member[field.name]))
            own = document.get("tables", {}).get(field.table, game.tables[field.table].rows)
            if label and keyword(label) not in map(keyword, own):
                rows = document.setdefault("tables", {}).setdefault(field.table, {})
                rows[label] = theirs[field.table].rows[label]
                told.append(f"The figures for {member['name']}'s {label} are taken from {last}.")
    return told


def mended(path: Path, data: bytes, warnings: list[str]) -> bytes | None:
    """The file with both faults put right, or None if it has neither. The reader names any other."""
    told: list[str] = []
    with suppress(AffrayError, KeyError, TypeError, AttributeError, StopIteration):
        document = parse_toml(decode(data).text)
        told += _rename_twins(document)
        told += _fetch_rows(path, document)
    warnings += told
    return toml_text(document).encode() if told else None
