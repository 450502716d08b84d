"""Options and tables as TOML to edit, in house rules and in a GM's own game."""

from textwrap import fill

from affray.rules.model.rulebook import Rulebook
from affray.rules.model.tables import Table
from affray.saves.disk.write import toml_text


def _comment(text: str) -> str:
    return fill(text, 100, initial_indent="# ", subsequent_indent="# ") + "\n"


def table_text(name: str, table: Table) -> str:
    """Write a table as TOML, with comments that explain its columns."""
    shape = table.shape
    text = "\n" + _comment(f"{shape.title}. Origin: {table.origin}. {shape.note}".strip())
    text += _comment(f"{shape.key} = [{', '.join(column.name for column in shape.columns)}]")
    for column in shape.columns:
        text += _comment(f"{column.name} is one of: {', '.join(column.choices)}") if column.choices else ""
    text += toml_text({"tables": {name: {"replace": True, **table.rows}}})
    return text + (f"# {shape.example}\n" if shape.example else "")


def options_text(rules: Rulebook) -> str:
    """Write the options as TOML, with each one's help as a comment."""
    text = "\n[options]\n"
    for option in rules.game.options:
        choices = f": {', '.join(option.choices)}" if option.choices else ""
        text += _comment(f"{option.help}{choices} ({rules.option_origin(option)})")
        text += toml_text({option.name: rules.options[option.name]})
    return text
