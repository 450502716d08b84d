"""Any declared action, as prompts made from its slots and choices; and the `:` line."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from affray.rules.actions import Action, Slot
from affray.rules.completion import completions, effect_labels, kinds_standing
from affray.rules.errors import AffrayError
from affray.rules.parser import parse_command
from affray.rules.state import Combatant
from affray.rules.strikes import likely_targets
from affray.rules.text import listed, quote
from affray.saves.recruiting import sources_for
from affray.tui.screen.flows.blow_odds import BlowOdds
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.lines import CompletingLine
from affray.tui.screen.prompts.pages import Checklist
from affray.tui.screen.prompts.question import Offer, Option, Question, narrowing, words

if TYPE_CHECKING:
    from affray.tui.screen.views.fight import FightView


def names_word(combatants: Sequence[Combatant]) -> str:
    return ",".join(quote(one.name) for one in combatants)


def names_label(combatants: Sequence[Combatant]) -> str:
    return listed((one.name for one in combatants), 2)


def option_for(one: Combatant, value: object = None) -> Option:
    return Option(one.name, one if value is None else value, f"{one.side}, {one.hp}/{one.max_hp}", one.id)


def choice_inputs(action: Action) -> list[Input]:
    return [Input(field) for field in action.choices if field.name != "half"]


def choice_words(inputs: Sequence[Input]) -> str:
    return "".join(f" {one.word()}" for one in inputs if one.value)


def _offer_for(view: "FightView", slot: Slot, named: Sequence[Combatant]) -> Offer | None:
    if slot.role == "held effect":
        if not (held := list(dict.fromkeys(effect.name for one in named for effect in one.effects))):
            raise AffrayError(f"There is no effect on {names_label(named)} to clear.")
        return words(held)
    if slot.role == "kind":
        standing = kinds_standing(view.state)
        own = {
            one.kind
            for one in view.state.combatants.values()
            if one.side == view.state.rules.options["players_side"]
        }
        return words(sorted(standing, key=own.__contains__))
    if slot.role == "effect":
        return words(effect_labels(view.state), free=True)
    return words(slot.field.choices) if slot.field.choices else None


def _ask_target(view: "FightView", action: Action, who: Combatant) -> None:
    state, inputs, odds = view.state, choice_inputs(action), BlowOdds(view.host, view.state)
    places = [Input(slot.field, "before") for slot in action.slots if slot.role == "before"]
    others = (
        likely_targets(state, who)
        if action.barred
        else [state.combatants[n] for n in state.order if n != who.id]
    )
    if not others:
        raise AffrayError("There is nobody else to pick.")

    def line(target: Combatant) -> str:
        middle = [quote(place.value) for place in places]
        return " ".join([action.verb, quote(who.name), *middle, quote(target.name)]) + choice_words(inputs)

    def hint(option: Option | None) -> str:
        reason = action.barred(state.rules, who) if action.barred else None
        if reason or not (option and action.has_odds):
            return f"{who.name} {reason}." if reason else ""
        return f"{option.label} ({option.value.hp} left): {odds.summary(line(option.value))}"

    def accept(target: Combatant) -> None:
        odds.abandon()
        view.submit(line(target))

    offer = narrowing([option_for(one) for one in others])
    view.ask(
        Question(f"{who.name}: {action.title.lower()}", accept, offer, choices=[*places, *inputs], hint=hint)
    )


def _ask_who_saved(
    view: "FightView", line: str, named: Sequence[Combatant], run: Callable[[str], None]
) -> None:
    parse_command(line, view.state)  # a mistyped amount is put right where it was typed
    last = view.story.events(view.story.end) if view.story.end else ()
    saved = {event.who for event in last if event.kind == "saved"} & {one.id for one in named}

    def accept(ticked: set[int]) -> None:
        run(line + f" half={names_word([one for one in named if one.id in ticked])}" * bool(ticked))

    view.ask(
        Checklist("Who saved, and takes half?", [option_for(one, one.id) for one in named], saved, accept)
    )


def begin(view: "FightView", action: Action) -> None:
    first, last = (action.slots[0], action.slots[-1]) if action.slots else (None, None)
    named: list[Combatant] = []
    if first and first.role in ("actor", "subjects"):
        named = (
            [view.actor()] if first.role == "actor" else view.subjects() if first.several else [view.chosen()]
        )
    head, inputs = f"{action.verb} {names_word(named)}".strip(), choice_inputs(action)

    def run(line: str) -> None:
        view.submit(line)
        if first and first.role == "subjects" and action not in view.state.rules.game.actions:
            view.marked = set()  # a saving throw keeps the marks, for the damage that follows it

    def accept(text: str) -> None:
        assert last
        last.field.read(text)
        line = f"{head} {text if last.role == 'line' else quote(text)}{choice_words(inputs)}"
        if len(named) > 1 and len(inputs) < len(action.choices):
            _ask_who_saved(view, line, named, run)
        else:
            run(line)

    if last is None or last.role in ("actor", "subjects"):
        run(head)
    elif last.role == "target":
        _ask_target(view, action, named[0])
    else:
        label = f"{action.title} {names_label(named)}".strip()
        view.ask(Question(label, accept, _offer_for(view, last, named), choices=inputs, hint=last.field.help))


def command_line(view: "FightView") -> None:
    state, memory = view.state, view.host.memory

    def complete(text: str) -> tuple[int, list[str]]:
        adding = text.lower().startswith("add ")
        return completions(
            text, state, [one.name for one in sources_for(state, view.session.library)] if adding else ()
        )

    def usage(text: str) -> str:
        action = state.rules.actions.get(text.strip().partition(" ")[0].lower())
        return action.usage() if action else ""

    def accept(line: str) -> None:
        if line:
            memory.note_command(line)
            view.submit(line)

    view.ask(CompletingLine(":", accept, complete, hint=usage, history=memory.commands, after_word=" "))
