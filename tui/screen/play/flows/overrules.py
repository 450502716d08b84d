"""Adding and editing combatants and options, through forms built from the game's declared fields."""

from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from affray.rules.combat.entries import COUNT, NAME, combatant_fields, entry_fields, entry_of, settable_fields
from affray.rules.combat.power_points import power_entry
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import apply
from affray.rules.errors import AffrayError
from affray.rules.game import AnyGame, game_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.fields import Field, by_keyword
from affray.rules.model.names import starts_like
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.experience import starting_experience
from affray.rules.syntax.builder import Value, Verbatim, line_of
from affray.rules.syntax.character_line import is_character_line, read_character_line
from affray.rules.syntax.parser import parse_command
from affray.rules.text import keyword
from affray.saves.content.library import Source
from affray.saves.content.recruiting import sources_for
from affray.tui.reports.stat_block import entry_line
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.sides import submit_with_a_side
from affray.tui.screen.play.flows.targets import names_label
from affray.tui.screen.prompts.editor import Input, ListInput, common_first, edited, filled, input_for
from affray.tui.screen.prompts.pages import Form
from affray.tui.screen.prompts.question import Option, Question, narrowing

_ON_ARRIVAL = ("side", "hp", "hidden")
_FOR_MONSTERS = (
    "routine",
    "tags",
    "harmed_only_by",
    "regenerate",
    "regenerate_except",
    "rises",
    "rises_with",
    "appearing",
    "carries",
    "hoard",
    "kind",
)


def _inputs(view: Controller, fields: Iterable[Field], values: Mapping[str, object]) -> list[Input]:
    rules = view.state.rules
    word = rules.game.hp_word
    if word == "HP":
        own = {}
    else:
        own = {"hp": word, "max_hp": f"full {word}"}
    inputs: list[Input] = []
    for field in fields:
        value = values.get(field.name)
        if field.name == "powers":
            inputs.append(ListInput(field, value, rules.power_names()))
        else:
            labelled = replace(field, label=own.get(field.name, field.label))
            inputs.append(input_for(labelled, value, rules.suggestions(field)))
    return inputs


def _stat_line(game: AnyGame, source: Source) -> str:
    if source.party:
        return f"{source.origin}: {', '.join(entry.get('name') or entry['from'] for entry in source.entries)}"
    (entry,) = source.entries
    return f"{'like ' + entry['from'] if 'from' in entry else entry_line(game, entry)} ({source.origin})"


def _add_known(view: Controller, source: Source) -> None:
    head = line_of("add", source.name, args={"from": source.name})
    if source.party:
        view.submit(head)
        return
    inputs = _inputs(view, (f for f in combatant_fields(view.state.rules.game) if f.name in _ON_ARRIVAL), {})
    inputs[0].placeholder = source.entries[0].get("side", inputs[0].placeholder)

    def accept(count: str) -> None:
        view.submit(line_of(head, args={"count": count or 1, **filled(inputs)}))

    appearing = source.entries[0].get("appearing")
    hint = "Enter alone adds one." + (f" The book has {appearing} appear." if appearing else "")
    view.ask(Question(f"How many {source.name}", accept, choices=inputs, hint=hint))


def _form(
    view: Controller, title: str, inputs: list[Input], character: bool, accept: Callable[[], object]
) -> Form:
    """Make a form that shows first the few fields that a character or a monster needs."""
    game = game_of(view.state.rules)
    own = game.form_fields(view.state.rules, character)
    names = ("name", "count", *(own or ["hp"]), "side")
    by_name = {one.field.name: one for one in inputs}
    if view.state.between_fights:  # where all are of the party
        del by_name["side"]
    if "routine" in by_name and by_name["routine"].text:  # it takes the place of their damage
        names = tuple("routine" if name == "damage" else name for name in names)
    first = [by_name.pop(name) for name in names if name in by_name]
    rest = [by_name.pop(name) for name in game.character_more if character and name in by_name]
    rest += sorted(by_name.values(), key=lambda one: character and one.field.name in _FOR_MONSTERS)
    return Form(title, first, accept, rest)


def _add_new(view: Controller, name: str, character: bool) -> None:
    rules = view.state.rules
    _, *fields = combatant_fields(rules.game)
    given = {"name": name, "side": rules.options["players_side"] if character else None}
    named, *inputs = _inputs(view, (NAME, *([] if character else [COUNT]), *fields), given)

    def accept() -> None:
        entry = {"name": NAME.read(named.value)}
        given = filled(inputs)
        if character:
            given |= starting_experience(rules, given)
        view.submit(line_of("add", named.value, args=given), entries=[entry])

    form = _form(view, "New character" if character else "New monster", [named, *inputs], character, accept)
    if name:
        form.focus = 1 if character else 2
    else:
        form.focus = 0
    view.ask(form)


def _character_option(view: Controller, typed: str) -> Option | None:
    """Offer typed text as a character. In a fight, anything doubtful is left to the importer."""
    rules = view.state.rules
    with_commas = view.state.between_fights and ":" not in typed  # as in "Odo, cleric 3, AC 4"
    typed = typed.replace(",", ":", 1) if with_commas else typed
    if not is_character_line(rules, typed):
        return None
    try:
        name, values = read_character_line(rules, typed)
    except AffrayError as error:
        if with_commas or not view.state.between_fights:
            return None
        return Option("A character", Verbatim(typed), error.problems[0])
    if with_commas and rules.game.is_creature(values):
        return None
    if not view.state.between_fights and (
        rules.game.is_creature(values) or rules.game.level_field not in values
    ):
        return None
    fields = by_keyword(entry_fields(rules.game))
    told = (f"{fields[keyword(key)].title.lower()} {value}" for key, value in values.items() if key != "side")
    return Option(name, Verbatim(typed), ", ".join(told))


def _add_all_or_none(view: Controller, lines: list[str]) -> None:
    state = view.state
    for number, line in enumerate(lines, 1):
        try:
            command = view.session.supplies.supply(parse_command(line, state), state, seed=0)
            state, _ = apply(state, command, SeededDice(0))
        except AffrayError as error:
            raise AffrayError(error.at(f"Line {number}")) from None
    for line in lines:
        view.submit(line)


def add(view: Controller) -> None:
    """Ask whom to add: a library entry, a typed character, a stat line or someone new."""
    from affray.tui.screen.play.files.imports import (  # slow to import
        from_file,
        from_text,
        is_more_than_a_name,
    )

    library = view.library
    options = [Option(one.name, one) for one in sources_for(view.state, library)]
    usual, unlisted = (
        narrowing([one for one in options if one.value.unlisted == wanted]) for wanted in (False, True)
    )

    def known(typed: str) -> list[Option]:
        return [*usual(typed), *(one for one in unlisted(typed) if typed and starts_like(one.label, typed))]

    def offer(typed: str) -> list[Option]:
        if is_more_than_a_name(typed):
            stat_line = [Option("A stat line", typed, "see what is understood")]
        else:
            stat_line = []
        character = _character_option(view, typed)
        if character:
            return [character, *stat_line]
        if stat_line:
            return stat_line
        new = [
            Option(f"New {what}: {typed}".rstrip(": "), (typed, what == "character"), "fill in a form")
            for what in (("character", "monster") if view.state.between_fights else ("monster", "character"))
        ]
        a_file = narrowing([Option("Import a file", None, "a workbook, CSV or stat lines")])(typed)
        return [*known(typed), *a_file, *new] if typed else [*new, *a_file, *known(typed)]

    def accept(choice: Source | str | Verbatim | tuple[str, bool] | None) -> None:
        if choice is None:
            return from_file(view)
        if isinstance(choice, Verbatim):
            return submit_with_a_side(view, line_of("add", choice))
        if isinstance(choice, Source):
            return _add_known(view, choice)
        if isinstance(choice, str):
            return from_text(view, choice)
        return _add_new(view, *choice)

    def pasted(text: str) -> bool:
        lines = [line for line in text.splitlines() if line.strip()]
        if view.state.between_fights:
            characters = [_character_option(view, line) for line in lines]
        else:
            characters = []
        if characters and all(characters):
            if len(lines) == 1:
                return False
            _add_all_or_none(view, [line_of("add", one.value) for one in characters if one])
            view.ask(None)
            return True
        taken = is_more_than_a_name(text)
        if taken:
            from_text(view, text)
        return taken

    def detail_of(option: Option) -> str:
        return option.detail or _stat_line(game_of(view.state.rules), option.value)

    hint = "Type to search the library, type a new name, or paste stat lines."
    if view.state.between_fights:
        hint = f"Type a name for a form, or a whole character: {game_of(view.state.rules).character_example}"
    hint = next(iter(library.problems), hint)
    view.ask(
        Question("Add", accept, offer, hint=hint, page_title="Library", pasted=pasted, detail_of=detail_of)
    )


def _values_of(rules: Rulebook, one: Combatant, fields: Iterable[Field]) -> dict[str, object]:
    own = {field.name: getattr(one, field.name) for field in fields if field.name in one.__struct_fields__}
    return {
        **own,
        **one.counters,
        **power_entry(rules, one),
        **game_of(rules).form_values(rules, one.sheet),
        "uses": entry_of(one).get("uses"),
    }


def edit(view: Controller) -> None:
    """Open a form to edit the selected or marked combatants."""
    subjects = view.subjects()
    fields = settable_fields(view.state.rules.game)
    alone = len(subjects) == 1
    if alone:
        inputs = _inputs(view, fields, _values_of(view.state.rules, subjects[0], fields))
    else:
        inputs = _inputs(view, fields[1:], {})

    def accept() -> None:
        changes = edited(inputs)
        if changes:
            set_fields(view, subjects, **changes)

    rules = view.state.rules
    one = subjects[0]
    character = not rules.game.is_creature(one.sheet) and (
        rules.is_players(one.side) or rules.game.level(one.sheet) is not None
    )
    view.ask(_form(view, f"Edit {names_label(subjects)}", inputs, character, accept))


def options(view: Controller) -> None:
    """Open a form to change the game's options."""
    rules = view.state.rules
    inputs = _inputs(view, rules.game.options, rules.options)

    def accept() -> None:
        changes = edited(inputs)
        if changes:
            view.submit(line_of("option", args=changes))

    changed = [one.name for one in rules.game.options if rules.option_origin(one) == "house"]
    first, more = common_first(inputs, {*game_of(rules).options_form, *changed})
    view.ask(Form("Options", first, accept, more))


def set_fields(view: Controller, subjects: list[Combatant], /, **changes: Value) -> None:
    view.submit(line_of("set", subjects, args=changes), then=view.unmark)


def hide(view: Controller) -> None:
    """Hide the selected or marked combatants from the players, or reveal them."""
    subjects = view.subjects()
    # In a mixed group, the one that the GM is looking at decides.
    deciding = [one for one in subjects if one.id == view.selected] or subjects
    set_fields(view, subjects, hidden=not all(one.hidden for one in deciding))


def real_dice(view: Controller) -> None:
    """Ask who should switch between real dice and Affray's."""
    subjects = view.subjects()
    everyone = view.state.combatants.values()
    sides = sorted(view.state.sides(), key=lambda side: not view.state.rules.is_players(side))
    groups = [(side, [one for one in everyone if one.side == side]) for side in sides]
    groups.insert(0 if view.marked else 1, (names_label(subjects), subjects))

    def real(group: list[Combatant]) -> bool:
        return all(one.real_dice for one in group)

    notes = {
        True: "They roll real dice now. Enter has Affray roll.",
        False: "Affray rolls now. Enter asks for real dice.",
    }
    offer = narrowing([Option(name, group, notes[real(group)]) for name, group in groups if group])
    view.ask(
        Question("Switch dice for", lambda group: set_fields(view, group, real_dice=not real(group)), offer)
    )
