"""Any declared action, as prompts made from its slots and choices; and the `:` line."""

from collections.abc import Callable, Sequence

from affray.rules.combat.action import FORCE, Action, Slot
from affray.rules.combat.attacks import TOGETHER, likely_targets, next_blow
from affray.rules.combat.saving_throws import who_saved
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.effects import LASTS, ROUNDS
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import Verbatim, line_of
from affray.rules.syntax.completion import completions, effect_labels, kinds_standing
from affray.rules.syntax.parser import CORRECTIONS, parse_command
from affray.rules.verbs.health import HALF
from affray.saves.content.recruiting import sources_for
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.blow_odds import BlowOdds
from affray.tui.screen.play.flows.sides import submit_with_a_side
from affray.tui.screen.play.flows.targets import Group, names_label, option_for, target_options
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.lines import CompletingLine
from affray.tui.screen.prompts.pages import Checklist
from affray.tui.screen.prompts.question import Offer, Option, Question, narrowing, words


def choice_inputs(action: Action) -> list[Input]:
    """Make an input for each of the action's choices that a prompt offers."""
    return [Input(field) for field in action.choices if field not in (HALF, TOGETHER, FORCE)]


def _choices_of(field: Field) -> Offer:
    """Offer a field's choices and, once something is typed, their synonyms too."""
    usual = words(field.choices)
    others = narrowing([Option(word, choice) for word, choice in field.synonyms.items()])
    return lambda typed: [*usual(typed), *others(typed)] if typed else usual(typed)


def _offer_for(view: Controller, slot: Slot, named: Sequence[Combatant]) -> Offer | None:
    if slot.role == "held effect":
        held = list(dict.fromkeys(effect.name for one in named for effect in one.effects))
        if not held:
            raise AffrayError(f"There is no effect on {names_label(named)} to clear.")
        return words(held)
    if slot.role == "kind":
        standing = kinds_standing(view.state)
        own = {one.kind for one in view.state.combatants.values() if view.state.rules.is_players(one.side)}
        return words(sorted(standing, key=own.__contains__))
    if slot.role == "effect":
        return words(effect_labels(view.state), free=True)
    return _choices_of(slot.field) if slot.field.choices else None


def _ask_target(view: Controller, action: Action, who: Combatant) -> None:
    state = view.state
    inputs = choice_inputs(action)
    odds = BlowOdds(view.host, view.state)
    places = [Input(slot.field, "before") for slot in action.slots if slot.role == "before"]
    if action.barred:
        others = likely_targets(state, who, action.melee)
    else:
        others = [state.combatants[n] for n in state.order if n != who.id]
    if not others:
        raise AffrayError("There is nobody else to pick.")

    def line(target: Combatant) -> str:
        return line_of(action.verb, who, *(place.value for place in places), target, args=filled(inputs))

    def hint(option: Option | None) -> str:
        reason = action.barred(state.rules, who) if action.barred else None
        if reason or not (option and action.has_odds):
            return f"{who.name} {reason}." if reason else ""
        told = f"{option.label} ({option.value.hp} left): {odds.summary(line(option.value))}"
        if option.value.notes and state.rules.game.is_creature(option.value.sheet):
            return f"{told}\nFor you to rule: {' '.join(option.value.notes.split())}"
        return told

    def accept(target: Combatant) -> None:
        odds.abandon()
        view.submit(line(target))

    offer = narrowing([option_for(one) for one in others])
    if action.verb == "attack":
        blow = next_blow(game_of(state.rules), state.rules, who)
    else:
        blow = None
    deed = str(blow) if blow else action.title.lower()
    question = Question(f"{who.name}: {deed}", accept, offer, choices=[*places, *inputs], hint=hint)
    if action.barred and others[0].side == who.side:
        view.force = lambda: view.ask(question)
        raise Forbidden(f"No foe of {who.name} is standing, only friends")
    view.ask(question)


def _preview(view: Controller, action: Action, line: str) -> str:
    try:
        if not action.preview:
            return ""
        return action.preview(view.state, parse_command(line, view.state))
    except AffrayError as error:
        return error.problems[0]


def _ask_several(view: Controller, action: Action, who: Combatant) -> None:
    def line(targets: Group) -> str:
        return line_of(action.verb, who, targets)

    def accept(targets: Group) -> None:
        view.submit(line(targets), then=view.unmark)

    def hint(option: Option | None) -> str:
        if action.barred:
            reason = action.barred(view.state.rules, who)
        else:
            reason = None
        if reason:
            return f"{who.name} {reason}."
        return _preview(view, action, line(option.value)) if option else ""

    others = likely_targets(view.state, who, action.melee)
    likely = [
        one
        for one in others
        if one.side != who.side and (not action.suits or action.suits(view.state.rules, one))
    ]
    chosen = {one.id for one in likely}
    options = target_options(view, likely, [one for one in others if one.id not in chosen], groups_first=True)
    view.ask(Question(f"{who.name}: {action.title.lower()}", accept, narrowing(options), hint=hint))


def _ask_who_saved(
    view: Controller, line: str, named: Sequence[Combatant], run: Callable[[str], None]
) -> None:
    parse_command(line, view.state)  # a mistyped amount is put right where it was typed
    if view.playback.end:
        last = view.session.history.events(view.playback.end)
    else:
        last = ()
    saved = who_saved(last) & {one.id for one in named}

    def accept(ticked: set[int]) -> None:
        run(line_of(line, args={HALF.name: [one for one in named if one.id in ticked]} if ticked else {}))

    view.ask(
        Checklist("Who saved, and takes half?", [option_for(one, one.id) for one in named], saved, accept)
    )


def begin(view: Controller, action: Action) -> None:
    """Ask for whatever the action needs, and then run it."""
    slots = [slot for slot in action.slots if not slot.optional]
    first, last = (slots[0], slots[-1]) if slots else (None, None)
    others = [
        Input(Field(slot.label.lower(), "combatants", "a name, if there is one"))
        for slot in action.slots
        if slot.optional
    ]
    named: list[Combatant] = []
    if first and first.role in ("actor", "subjects"):
        if first.role == "actor":
            named = [view.actor()]
        elif first.several:
            named = view.subjects()
        else:
            named = [view.chosen()]
    head = line_of(action.verb, *([named] if named else []))
    inputs = choice_inputs(action)
    if view.state.between_fights:  # where time is told in turns and hours
        inputs = sorted((one for one in inputs if one.field != ROUNDS), key=lambda one: one.field != LASTS)

    def run(line: str) -> None:
        # A saving throw keeps the marks, for the damage that follows it.
        clears = first and first.role == "subjects" and action not in game_of(view.state.rules).actions
        view.submit(line, then=view.unmark if clears else None)

    def line_for(text: str) -> str:
        assert last
        last.field.read(text)
        return line_of(
            head,
            Verbatim(text) if last.role == "line" else text,
            *filled(others).values(),
            args=filled(inputs),
        )

    def hint(option: Option | None) -> str:
        assert last
        if option and action.preview:
            return _preview(view, action, line_for(option.value))
        return last.field.help

    def accept(text: str) -> None:
        line = line_for(text)
        if len(named) > 1 and HALF in action.choices:
            _ask_who_saved(view, line, named, run)
        else:
            run(line)

    if last is None or last.role in ("actor", "subjects"):
        run(head)
    elif last.role == "target" and last.several and not action.slots[0].several:
        _ask_several(view, action, named[0])
    elif last.role == "target":
        _ask_target(view, action, named[0])
    else:
        label = f"{action.title} {names_label(named)}".strip()
        view.ask(
            Question(label, accept, _offer_for(view, last, named), choices=[*others, *inputs], hint=hint)
        )


def command_line(view: Controller) -> None:
    """Open the `:` line, with completion and history."""
    state = view.state
    memory = view.host.memory

    def complete(text: str) -> tuple[int, list[str]]:
        adding = text.lower().startswith("add ")
        return completions(
            text, state, [one.name for one in sources_for(state, view.session.library)] if adding else ()
        )

    def usage(text: str) -> str:
        verb = text.strip().partition(" ")[0]
        action = game_of(state.rules).action_called(verb)
        if not text:
            return "Names: ssu2 is Ssú 2, and ssu* or a,b or @party names several."
        return action.usage() if action else CORRECTIONS.get(verb, "")

    def accept(line: str) -> None:
        if line:
            memory.note_command(line)
            submit_with_a_side(view, line)

    view.ask(CompletingLine(":", accept, complete, hint=usage, history=memory.commands, after_word=" "))
