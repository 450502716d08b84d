"""House-rules files: laying one over a game's rules, and writing one to start from."""

from pathlib import Path
from typing import Any

from affray.rules.delve.turns import check_wandering_chance
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import GameData, Rulebook
from affray.saves.content.document import (
    POWER_SECTIONS,
    TITLE,
    game_in,
    powers_text,
    read_document,
    read_powers,
)
from affray.saves.content.games.rules_text import options_text, table_text
from affray.saves.disk import folders
from affray.saves.disk.atomic import exists
from affray.saves.disk.read import decode, read_bytes
from affray.saves.disk.write import toml_text

SECTIONS = ("options", "tables", *POWER_SECTIONS)

_PREFACE = """\
# House rules for {title}.
#
# Change what differs from your book. A table that you change is shown as "house"; the rest keep their
# origin. You may delete any option or table that you leave alone. Without `replace = true` a table needs
# only the rows that differ, and a row only its cells: "1-3" = {{ column = 12 }}.
#
# For one encounter, put  house_rules = "this-file.toml"  at its top.
# For all your encounters, write the file with:  affray tables {id} --export --default
"""


def amended(rules: Rulebook, values: dict[str, Any], problems: list[str]) -> Rulebook:
    """Lay a document's powers, options and tables over the rules. Bad ones are added to `problems`."""
    rules = rules.with_powers(read_powers(rules.game, values, problems))
    try:
        changed = rules.amended(values.get("options", {}), values.get("tables", {}))
        if any(changed.options[name] != rules.options[name] for name in ("check_chance", "check_die")):
            check_wandering_chance(changed)
        return changed
    except AffrayError as error:
        problems += error.problems
        return rules


def read_house_rules(path: Path, data: bytes, rules: Rulebook | None = None) -> Rulebook:
    """Lay a house-rules file over the rules, or over those of the game that it names."""
    problems: list[str] = []
    try:
        values = read_document(decode(data).text, (TITLE,), SECTIONS, problems, rules.game if rules else None)
        rules = rules or Rulebook(game_in(values, problems))
        if values.get("ruleset", rules.game.id) != rules.game.id:
            raise AffrayError(f"ruleset: these rules are for {values['ruleset']}, not {rules.game.id}.")
        rules = amended(rules, values, problems)
        if problems:
            raise AffrayError(problems)
    except AffrayError as error:
        raise AffrayError(error.at(str(path))) from None
    return rules


def default_rules(game: GameData) -> Rulebook:
    """Return the game's rules, under the GM's default house rules if there are any."""
    path = folders.default_house_rules(game.id)
    if exists(path):
        return read_house_rules(path, read_bytes(path), Rulebook(game))
    return Rulebook(game)


def export_text(rules: Rulebook) -> str:
    """Write all the rules as a house-rules file to edit."""
    game = rules.game
    text = (
        _PREFACE.format(title=game.title, id=game.id)
        + f"\n{toml_text({'ruleset': game.id})}"
        + options_text(rules)
    )
    return (
        text
        + "".join(table_text(name, table) for name, table in rules.tables.items())
        + powers_text(rules.powers.values())
    )
