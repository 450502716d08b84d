"""The options and tables in force, with their origins."""

from textwrap import wrap

from affray.rules.log.narration import STAND_IN_MARK
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.tables import ORIGINS
from affray.rules.text import as_typed, in_words
from affray.tui.reports.layout import aligned
from affray.tui.reports.powers import power_summary


def rules_lines(rules: Rulebook, width: int = 100, for_files: bool = True) -> list[tuple[str, str]]:
    """List the rules in force, each line with its style. `for_files` spells names as files do."""

    def named(field: Field) -> str:
        return field.name if for_files else field.title

    def told(value: object) -> str:
        if for_files:
            return as_typed(value)
        return in_words(value).replace("_", " ")

    def aside(text: str) -> list[tuple[str, str]]:
        return [
            (line, "quiet") for line in wrap(text, width, initial_indent="    ", subsequent_indent="    ")
        ]

    options = rules.game.options
    settings = [
        (
            f"{named(one)}{' =' if for_files else ':'} {told(rules.options[one.name])}",
            f"[{rules.option_origin(one)}]",
        )
        for one in options
    ]
    lines = [("Options", "heading")]
    for option, line in zip(options, aligned(settings, left=(0, 1)), strict=True):
        lines += [
            (f"  {line}", "plain"),
            *aside(option.help + (f": {', '.join(map(told, option.choices))}" if option.choices else "")),
        ]
    for name, table in rules.tables.items():
        shape = table.shape
        lines += [
            ("", "plain"),
            (f"{shape.title}{f' ({name})' if for_files else ''} [{table.origin}]", "heading"),
        ]
        lines += aside(shape.note) if table.origin == rules.game.tables[name].origin and shape.note else []
        head = (shape.key, *map(named, shape.columns))
        wordy = [0, *(index for index, column in enumerate(shape.columns, 1) if column.kind != "number")]
        rows = aligned([head, *((label, *map(told, row)) for label, row in table.rows.items())], wordy)
        lines += [(f"  {row}", "plain" if index else "quiet") for index, row in enumerate(rows) if table.rows]
    lines += [("", "plain"), ("Powers", "heading")] if rules.power_names() else []
    for power in map(rules.power, rules.power_names()):
        lines += [(f"  {power.name} ({power.kind}) [{power.origin}]", "plain")]
        if power.ruling:
            ruling = f"Affray's own ruling{STAND_IN_MARK}: {power.ruling}"
        else:
            ruling = ""
        sentences = dict.fromkeys(
            (f"{power_summary(rules.game, power).rstrip('.')}.", power.about, power.note, ruling)
        )
        lines += aside(" ".join(filter(None, sentences)))
    lines += [("", "plain"), ("Origins", "heading")]
    return lines + [(f"  {line}", "plain") for line in aligned(list(ORIGINS.items()), left=(0, 1))]
