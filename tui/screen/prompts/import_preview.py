"""The page of what an import understood, and the form that corrects one creature of it."""

from collections.abc import Callable, Iterator, Mapping

from msgspec.structs import replace

from affray.rules.combat.entries import FROM, entry_fields
from affray.rules.game import AnyGame, game_of
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import printable
from affray.saves.readers.stat_lines.creature import Creature
from affray.saves.readers.stat_lines.finishing import read_corrections
from affray.saves.readers.stat_lines.imported import Roster
from affray.tui.reports.stat_block import entry_line
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.pages import Form

_MOST_SHOWN = 2_000  # characters of one creature's text
_KEY = [
    Span("In the text, "),
    Span("this was read", "good underline"),
    Span(" and "),
    Span("this was not", "quiet"),
    Span(". What was not goes into the notes."),
]


def _marked(creature: Creature) -> Iterator[Span]:
    source = creature.source.stripped()
    if creature.understood:
        first = creature.understood[0].start
    else:
        first = source.start
    start = max(source.start, first - _MOST_SHOWN // 4)
    position = start
    end = min(source.end, start + _MOST_SHOWN)

    def text(start: int, end: int) -> str:
        lines = source.between(start, end).text.replace("\t", " ").replace("\n\n", "\n").split("\n")
        return "\n".join(map(printable, lines))

    for span in creature.understood:
        if position <= span.start < end:
            yield Span(text(position, span.start), "quiet")
            yield Span(text(span.start, span.end), "good underline")
            position = span.end
    yield Span(text(position, end) + ("…" if end < source.end else ""), "quiet")


def _points(creature: Creature) -> str:
    return ", ".join(str(entry.get("hp", "")) for entry in creature.entries)


def _count(creature: Creature) -> int | str:
    count: int | str = creature.entries[0].get("count", len(creature.entries))
    return count


def _creature_rows(game: AnyGame, creature: Creature, width: int) -> list[Row]:
    entry = creature.entries[0]
    if "hp" in entry:
        entry = {**entry, "hp": _points(creature)}
    if _count(creature) == 1:
        name = creature.name
    else:
        name = f"{creature.name} ×{_count(creature)}"
    lines = [
        [Span(f"{name}  ", "foes bold"), Span(entry_line(game, entry))],
        [Span("  "), *_marked(creature)],
    ]
    if creature.unread:
        unread = " · ".join(piece.words for piece in creature.unread)
        if len(unread) > _MOST_SHOWN:
            unread = unread[:_MOST_SHOWN] + "…"
        lines.append([Span("  Not read: ", "hit"), Span(printable(unread))])
    lines += [[Span(f"  {printable(one[0].upper() + one[1:])}", "notice")] for one in creature.remarks]
    return [row for line in lines for row in wrapped(line, width, 2)]


def understood_rows(game: AnyGame, roster: Roster, width: int) -> list[Row]:
    """Draw an import's warnings, and what was understood of each creature."""
    rows = wrapped(_KEY, width)
    for warning in roster.warnings:
        rows += wrapped([Span(printable(warning), "notice")], width, 2)
    for creature in roster.creatures:
        rows += [[], *_creature_rows(game, creature, width)]
    return rows


def correction_form(
    rules: Rulebook, creature: Creature, may_build: bool, accept: Callable[[Mapping[str, str]], object]
) -> Form:
    """Make a form to correct one creature. `accept` gets the fields that were changed."""
    game = game_of(rules)
    values = {
        **game.form_values(rules, creature.entries[0]),
        "name": creature.name,
        "count": _count(creature),
        "hp": _points(creature),
    }
    fields = {field.name: field for field in entry_fields(game)}
    own = [field.name for field in game.fields if field.name in values]
    first = dict.fromkeys(["name", "count", *game.form_fields(rules, character=False), "hp", *own, "side"])
    inputs = [Input(fields[name], values.get(name)) for name in first]
    if may_build:
        inputs.append(Input(replace(FROM, label="built on"), creature.built_on))
    more = [Input(field, values.get(field.name)) for field in game.fields if field.name not in first]

    def done() -> None:
        changed = {one.field.name: one.value for one in (*inputs, *more) if one.text != one.initial}
        read_corrections(game, changed)  # so that the form can point to a bad field
        accept(changed)

    return Form(f"Correct {creature.name}", inputs, done, more)
