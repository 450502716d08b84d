"""Picking a line of the log, changing it, and seeing what follows."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec.structs import replace

from affray.rules.combat.action import FORCE, Action, Slot
from affray.rules.dice.sources import Roll
from affray.rules.engine import RollNeeded
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.game import game_of
from affray.rules.history.consequences import consequences
from affray.rules.history.correction import Correction
from affray.rules.history.steps import Step
from affray.rules.log.narration import gist, narrate
from affray.rules.log.player_view import roll_call
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Command
from affray.rules.model.fields import Field
from affray.rules.model.state import State
from affray.rules.party.experience import xp_of
from affray.rules.syntax.builder import Value, Verbatim, forced, line_of
from affray.rules.syntax.parser import parse_command
from affray.rules.text import quote
from affray.tui.reports.roster import conditions
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.dice import DiceQuestion
from affray.tui.screen.prompts.editor import Input, common_first, edited, filled
from affray.tui.screen.prompts.pages import Form, Reader
from affray.tui.screen.prompts.question import COMMON_CHOICES, Option, Question, narrowing

_LOOK_BACK = 1_000
_NAMES = {"actor": "who", "subjects": "who", "target": "target"}


def _condition(state: State, one: Combatant) -> str:
    experience = [f"{xp_of(one):,} experience"] if state.campaign else []
    return ", ".join([f"{one.hp}/{one.max_hp}", *conditions(state, one), *experience])


def _outcome_rows(view: Controller, made: Correction, width: int) -> list[Row]:
    history = view.session.history
    lines = list[Row]()
    for (phrase,) in narrate(consequences(history, made), made.state):
        lines.append([Span(phrase.text, phrase.tone)])
    for who, one in {**view.state.combatants, **made.state.combatants}.items():
        was, now = (
            _condition(state, state.combatants[who]) if who in state.combatants else "not here"
            for state in (view.state, made.state)
        )
        if was != now:
            lines.append([Span(f"{one.name}: ", "bold"), Span(f"{was} → "), Span(now, "bold")])
    lines = lines or [[Span("Nobody's hit points or conditions change.")]]
    for number, step in made.revised.items():
        state_was, state_now = made.states[number]
        was = gist(history.events(number), state_was, 400)
        now = gist(step.events, state_now, 400)
        if was != now or number == made.number:
            lines += [[], *([] if step.is_set_aside() else [[Span(f"Was: {was}", "quiet")]])]
            lines.append([Span(now, "notice") if step.is_set_aside() else Span(f"Now: {now}")])
    return [row for line in lines for row in (wrapped(line, width, 5) if line else [[]])]


def _foresee(view: Controller, line: str, answers: Sequence[Roll | None] = ()) -> None:
    try:
        made = view.session.foresee(line, answers)
    except RollNeeded as needed:
        call = roll_call(view.state, needed)
        view.ask(DiceQuestion(needed.request, (), lambda roll: _foresee(view, line, [*answers, roll]), call))
        return
    except Forbidden:
        view.force = lambda: _foresee(view, forced(line))
        raise
    accept = ("Accept", lambda: view.submit(line, answers))
    view.ask(Reader("What will change", cache(partial(_outcome_rows, view, made)), extra={"enter": accept}))


def _slot_input(slot: Slot, command: Command, state: State) -> tuple[Input, Callable[[], Value]]:
    if slot.role not in _NAMES:
        text = Input(replace(slot.field, label=slot.label.lower()), command.text)
        return text, lambda: Verbatim(text.value) if slot.role == "line" else text.value
    named = [state.combatants[who] for who in (command.targets if slot.role == "target" else command.who)]
    names = Input(
        Field(_NAMES[slot.role], "words", "a name, or several" if slot.several else "a name"),
        ", ".join(one.name for one in named),
        [one.name for one in state.combatants.values()],
    )

    def value() -> Value:
        if names.value == names.initial:
            return named
        return Verbatim(",".join(quote(name.strip()) for name in names.value.split(",") if name.strip()))

    return names, value


def _choice_inputs(action: Action, command: Command, state: State) -> list[Input]:
    if action.open_args:
        return [Input(Field(name, "text"), value) for name, value in command.args.items()]

    def given(field: Field) -> object:
        value = command.args.get(field.name)
        if value and field.kind == "combatants":
            return ", ".join(state.combatants[who].name for who in value)
        return value

    return [Input(field, given(field)) for field in action.choices if field != FORCE or given(field)]


def _dice_inputs(action: Action, command: Command, step: Step) -> tuple[list[Input], list[Input]]:
    """Make two lists of inputs: the rolls typed in the command, and those that Affray rolled."""

    def die(name: str, faces: Sequence[object]) -> Input:
        return Input(
            Field(name, "text", "as the dice fell", label=f"{name} roll"), ", ".join(map(str, faces))
        )

    fallen = {
        named.name: [n for roll in step.rolls if roll.name == named.name for n in roll.faces or [roll.total]]
        for named in action.rolls
        if named.name not in command.typed and not named.by_name
    }
    typed = [die(one.label, one.values) for one in command.typed.values()]
    return typed, [die(name, faces) for name, faces in fallen.items() if faces]


def _change(view: Controller, number: int) -> None:
    state = view.session.history.state_at(number - 1)
    step = view.session.history.step(number)
    command = parse_command(step.command, state, step.given.named)
    action = game_of(state.rules).verbs[command.verb]
    slots = [_slot_input(slot, command, state) for slot in action.slots]
    choices = _choice_inputs(action, command, state)
    (typed, fallen) = _dice_inputs(action, command, step)

    def accept() -> None:
        given = (value() for one, value in slots if one.value)
        line = line_of(action.verb, *given, args=filled([*choices, *typed]) | edited(fallen))
        _foresee(view, f"amend {number} {line}")

    common = [one.field.name for place, one in enumerate(choices) if one.text or place < COMMON_CHOICES]
    first, more = common_first(choices, common)
    inputs = [*(one for one, _ in slots), *typed, *fallen, *first]
    if not inputs:
        raise AffrayError("That step has nothing to change. It can only be struck out.")
    form = Form(view.playback.gist(number, 72), inputs, accept, more)
    form.focus = len(slots) if typed or fallen else max(0, len(slots) - 1)
    view.ask(form)


def _steps_to_offer(view: Controller) -> list[Option]:
    """List the steps, the latest first. In a campaign, a fight's steps carry its title."""
    history = view.session.history
    options = []
    fight = view.state.fight_title("")
    for number in range(history.position, max(0, history.position - _LOOK_BACK), -1):
        step = history.step(number)
        fight = next((event.words[0] for event in step.events if event.is_a(kinds.SETTLED)), fight)
        is_a_deed = not all(event.is_a(kinds.TURN) for event in step.events)
        if is_a_deed and step.command and not step.opens_with(kinds.CORRECTION, kinds.GOES_IN):
            options.append(Option(view.playback.gist(number), number, fight))
        if step.opens_with(kinds.GOES_IN):
            fight = ""
    return options


def correct(view: Controller) -> None:
    """Ask which line of the log was wrong, and how to put it right."""
    options = _steps_to_offer(view)
    if not options:
        raise AffrayError("Nothing has happened yet.")

    def picked(number: int) -> None:
        ways: dict[str, Callable[[], object]] = {
            "Change it": partial(_change, view, number),
            "Strike it out": lambda: _foresee(view, f"drop {number}"),
        }
        if number == view.session.history.position and view.session.history.step(number).rolls:
            ways["Roll it again"] = lambda: view.submit("reroll")
        view.choose("This step", view.playback.gist(number), ways)

    hint = "The latest is first. You will see what follows before anything changes."
    view.ask(Question("Correct", picked, narrowing(options), hint=hint, page_title="Which line was wrong?"))
