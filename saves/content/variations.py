"""An encounter with one number run through a range, for balancing it."""

import re

from msgspec.structs import replace

from affray.rules.combat.entries import entry_fields, overlaid
from affray.rules.errors import AffrayError
from affray.rules.model.fields import by_keyword
from affray.rules.model.names import index_named
from affray.rules.text import in_quotes, keyword, suggestion
from affray.saves.content.encounter import Encounter, check_entries

MOST_VALUES = 100
_NUMBER = r"\s*([+-]?[0-9]{1,7})\s*"
_SPEC = re.compile(rf"(.+)\.([^.=]+)={_NUMBER}\.\.{_NUMBER}(?::\s*([1-9][0-9]{{0,6}}))?")
_NUMERIC = ("number", "number or name", "number or dice", "hit dice")


def _entry_index(encounter: Encounter, typed: str) -> int:
    names = [entry["name"] for entry in encounter.entries]
    index = index_named(names, typed)
    if index is None:
        raise AffrayError(f"no entry is called {in_quotes(typed)}. {suggestion(typed, names)}")
    return index


def variations(encounter: Encounter, spec: str) -> tuple[str, dict[int, Encounter]]:
    """Read a spec such as `Ssú.count=4..12`. Return what it varies, and each value's encounter."""
    found = _SPEC.fullmatch(spec[:500])
    if found is None:
        raise AffrayError(
            f'{in_quotes(spec)} is not a range. Write it like "Ssú.count=4..12", or 10..50:5 for fives.'
        )
    game = encounter.rules.game
    index = _entry_index(encounter, found[1])
    numeric = by_keyword(field for field in entry_fields(game) if field.kind in _NUMERIC)
    field = numeric.get(keyword(found[2]))
    if field is None:
        advice = suggestion(found[2], (one.name for one in numeric.values()))
        raise AffrayError(f"{in_quotes(found[2])} is no numeric field. {advice}")
    values = range(int(found[3]), int(found[4]) + 1, int(found[5] or 1))
    if not 1 <= len(values) <= MOST_VALUES:
        raise AffrayError(f"the range must run upwards, over 1 to {MOST_VALUES} values.")
    varied = {}
    for value in values:
        entries = list(encounter.entries)
        entries[index] = overlaid(game, entries[index], {field.name: field.read(value)})
        problems: list[str] = []
        check_entries(encounter.rules, [(entry["name"], entry, True) for entry in entries], problems, [])
        if problems:
            raise AffrayError(problems)
        varied[value] = replace(encounter, entries=tuple(entries))
    return f"{encounter.entries[index]['name']}.{field.name}", varied
