"""Adding and editing combatants and options, through forms built from the game's declared fields."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from affray.rules.entries import COUNT, NAME, combatant_fields, settable_fields
from affray.rules.fields import Field
from affray.rules.state import STATUSES, Combatant
from affray.rules.text import quote, spelt
from affray.saves.library import Source
from affray.saves.recruiting import sources_for
from affray.tui.screen.flows.commands import choice_words, names_label, names_word
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.pages import Form
from affray.tui.screen.prompts.question import Option, Question, narrowing, words

if TYPE_CHECKING:
    from affray.tui.screen.views.fight import FightView

_ON_ARRIVAL = ("side", "hp", "hidden")
_NOT_STATS = ("name", "kind", "side", "count", "real_dice", "notes")


def _inputs(view: "FightView", fields: Iterable[Field], values: Mapping[str, object]) -> list[Input]:
    return [Input(field, values.get(field.name), view.state.rules.suggestions(field)) for field in fields]


def _changed(inputs: Iterable[Input]) -> str:
    return "".join(f" {one.word()}" for one in inputs if one.value != one.initial)


def _stat_line(source: Source) -> str:
    if source.party:
        return f"{source.origin}: {', '.join(entry.get('name') or entry['from'] for entry in source.entries)}"
    stats = [f"{key} {spelt(value)}" for key, value in source.entries[0].items() if key not in _NOT_STATS]
    return f"{', '.join(stats)} ({source.origin})"


def _add_known(view: "FightView", source: Source) -> None:
    head = f"add {quote(source.name)} from={quote(source.name)}"
    if source.party:
        view.submit(head)
        return
    inputs = _inputs(view, (f for f in combatant_fields(view.state.rules.game) if f.name in _ON_ARRIVAL), {})
    inputs[0].placeholder = source.entries[0].get("side", inputs[0].placeholder)

    def accept(count: str) -> None:
        view.submit(f"{head} count={quote(count or '1')}{choice_words(inputs)}")

    view.ask(Question(f"How many {source.name}", accept, choices=inputs, hint="Enter alone adds one."))


def _add_new(view: "FightView", name: str) -> None:
    _, *fields = combatant_fields(view.state.rules.game)
    named, *inputs = _inputs(view, (NAME, COUNT, *fields), {"name": name})
    form = Form(
        "New combatant",
        [named, *inputs],
        lambda: view.submit(f"add {quote(named.value)}{choice_words(inputs)}"),
    )
    form.focus = 2 if name else 0
    view.ask(form)


def add(view: "FightView") -> None:
    library = view.session.library
    known = narrowing([Option(one.name, one, _stat_line(one)) for one in sources_for(view.state, library)])

    def offer(typed: str) -> list[Option]:
        new = Option(f"New: {typed}" if typed else "Someone new", typed, "fill in a form")
        return [*known(typed), new] if typed else [new, *known(typed)]

    def accept(choice: Source | str) -> None:
        return _add_known(view, choice) if isinstance(choice, Source) else _add_new(view, choice)

    hint = next(iter(library.problems), "Type to search the library, or a new name.")
    view.ask(Question("Add", accept, offer, hint=hint, page_title="Library"))


def _values_of(one: Combatant, fields: Iterable[Field]) -> dict[str, object]:
    own = {field.name: getattr(one, field.name) for field in fields if field.name in one.__struct_fields__}
    return {**own, **one.counters, **one.sheet}


def edit(view: "FightView") -> None:
    subjects, fields = view.subjects(), settable_fields(view.state.rules.game)
    alone = len(subjects) == 1
    inputs = (
        _inputs(view, fields, _values_of(subjects[0], fields)) if alone else _inputs(view, fields[1:], {})
    )

    def accept() -> None:
        if changes := _changed(inputs):
            view.submit(f"set {names_word(subjects)}{changes}")
            view.marked = set()

    view.ask(Form(f"Edit {names_label(subjects)}", inputs, accept))


def options(view: "FightView") -> None:
    rules = view.state.rules
    inputs = _inputs(view, rules.game.options, rules.options)

    def accept() -> None:
        if changes := _changed(inputs):
            view.submit(f"option{changes}")

    view.ask(Form("Options", inputs, accept))


def _set(view: "FightView", subjects: list[Combatant], change: str) -> None:
    view.submit(f"set {names_word(subjects)} {change}")
    view.marked = set()


def status(view: "FightView") -> None:
    subjects = view.subjects()
    likeliest = ("fled", "surrendered", "captured") if subjects[0].status == "active" else ()
    offer = words(list(dict.fromkeys((*likeliest, *STATUSES))))
    view.ask(Question(names_label(subjects), lambda word: _set(view, subjects, f"status={word}"), offer))


def hide(view: "FightView") -> None:
    subjects = view.subjects()
    _set(view, subjects, f"hidden={spelt(not all(one.hidden for one in subjects))}")


def real_dice(view: "FightView") -> None:
    subjects, everyone = view.subjects(), view.state.combatants.values()
    sides = dict.fromkeys((view.state.rules.options["players_side"], *view.state.sides()))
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
        Question(
            "Switch dice for", lambda group: _set(view, group, f"real_dice={spelt(not real(group))}"), offer
        )
    )


def shift(view: "FightView", step: int) -> None:
    state, one = view.state, view.chosen()
    if 0 <= (place := state.order.index(one.id) + step) < len(state.order):
        other = state.combatants[state.order[place]]
        view.submit(f"order {quote(one.name)} {'before' if step < 0 else 'after'} {quote(other.name)}")
