"""Gear: giving it, handing it over and losing it."""

from collections.abc import Callable, Sequence

from affray.rules import limits
from affray.rules.combat.traits import is_absent
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import Value, line_of
from affray.rules.text import fold
from affray.rules.things.plain_names import plain_name_for
from affray.rules.things.thing import Thing, parse_thing, read_gear, recognised, thing_text
from affray.rules.verbs.identify import known_things
from affray.tui.reports.powers import power_summary
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.targets import names_label, option_for
from affray.tui.screen.prompts.question import Option, Question, narrowing, words

_NUMBER = Field("how many", "number", low=1, high=limits.THINGS)
IDENTIFY_KEY = "tab"  # a letter would be typed into the prompt


def _held(view: Controller) -> list[Option]:
    """Everyone's things, with those of the selected first."""
    rules, chosen = view.state.rules, view.chosen()
    holders = sorted(
        view.state.combatants.values(), key=lambda one: (one is not chosen, one.side != chosen.side)
    )
    return [
        Option(f"{thing_text(rules, thing)} ({one.name})", (one, thing), who=one.id)
        for one in holders
        for thing in known_things(rules, one)
    ]


def _found(view: Controller) -> list[Thing]:
    state = view.state
    texts = state.campaign.found if state.campaign else ()
    return [recognised(state.rules, parse_thing(text)) for text in texts]


def _pick_held(view: Controller, label: str, then: Callable[[Combatant, Thing], object]) -> None:
    if not (options := _held(view)):
        raise AffrayError(f"Nobody carries anything yet. {view.keys['give']} gives them something.")
    view.ask(Question(label, lambda held: then(*held), narrowing(options)))


def _how_many(view: Controller, thing: Thing, usual: int, then: Callable[[Thing], object]) -> None:
    def accept(text: str) -> None:
        then(thing._replace(number=_NUMBER.read(text.replace(",", "") or usual)))

    if thing.number == 1:
        then(thing)
    else:
        hint = f"There are {thing.number:,}. Enter alone is {usual:,}."
        view.ask(Question(f"How many {thing.name}", accept, hint=hint))


def _pick_taker(
    view: Controller, label: str, among: Sequence[Combatant], then: Callable[[Combatant], object]
) -> None:
    if not (takers := [one for one in among if one.status != "dead" and not is_absent(one)]):
        raise AffrayError("There is nobody to take it.")
    view.ask(Question(label, then, narrowing([option_for(one) for one in takers])))


def _ask_plain_name(view: Controller, thing: Thing, then: Callable[[str], object]) -> None:
    usual = thing.known_as or plain_name_for(view.state.rules, thing)
    hint = f"Enter alone is “{usual}”."
    view.ask(Question(f"The players know {thing.name} as", lambda name: then(name or usual), hint=hint))


def give(view: Controller, unidentified: bool = False) -> None:
    subjects, shelf = view.subjects(), view.library.powers()
    rules = view.state.rules.stocked((power.name for power in shelf), shelf)
    powers = list(map(rules.power, rules.power_names()))
    known = [
        Option(one.name, one.name, power_summary(rules.game, one)) for one in powers if one.kind == "item"
    ]
    scrolls = [f"Scroll of {one.name}" for one in powers if one.kind == "spell"]
    search = narrowing([*known, *(Option(name, name, "read once") for name in scrolls)])

    def offer(typed: str) -> list[Option]:
        found = list(search(typed))
        if not fold(typed) or any(fold(one.label) == fold(typed) for one in found):
            return found
        # A whole word is what the GM means: a staff is no Staff of Power.
        as_typed = Option(typed, typed, "as it is typed")
        whole_words = any(f"{one.label} ".lower().startswith(f"{typed.strip()} ".lower()) for one in found)
        begun = any(fold(one.label).startswith(fold(typed)) for one in found)
        return [*found, as_typed] if begun and not whole_words else [as_typed, *found]

    def give_unidentified(things: Sequence[str]) -> None:
        def named(name: str) -> None:
            line = line_of("give", subjects, things[0], args={"as": name})
            view.submit(line, then=lambda: give_unidentified(things[1:]))

        if things:
            _ask_plain_name(view, recognised(rules, parse_thing(things[0])), named)

    def accept(text: str) -> None:
        if unidentified:
            give_unidentified(read_gear(text))
        else:
            for thing in read_gear(text):
                view.submit(line_of("give", subjects, thing))
        view.unmark()

    hint = "Pick a thing, or type any, such as 6 torches, Sword +1, rope."
    view.ask(Question(f"Give {names_label(subjects)}", accept, offer, hint=hint, page_title="Gear"))


def hand_over(view: Controller) -> None:
    def to_whom(giver: Combatant, thing: Thing) -> None:
        def accept(taker: Combatant) -> None:
            view.submit(line_of("give", taker, str(thing), args={"from": giver}))

        others = (one for one in view.state.combatants.values() if one is not giver)
        ours_first = sorted(others, key=lambda one: not view.state.rules.is_players(one.side))
        _pick_taker(view, f"{giver.name} hands {thing_text(view.state.rules, thing)} to", ours_first, accept)

    _pick_held(
        view, "Hand over", lambda giver, held: _how_many(view, held, 1, lambda thing: to_whom(giver, thing))
    )


def lose(view: Controller) -> None:
    def accept(holder: Combatant, held: Thing) -> None:
        _how_many(view, held, 1, lambda thing: view.submit(line_of("lose", holder, str(thing))))

    _pick_held(view, "Lose", accept)


def _found_and_held(view: Controller) -> list[Option]:
    found = (Option(f"{thing_text(view.state.rules, one)} (found)", (None, one)) for one in _found(view))
    return [*found, *_held(view)]


def _where(holder: Combatant | None) -> dict[str, Value]:
    return {"holder": holder} if holder else {"found": True}


def mark_unidentified(view: Controller) -> None:
    """A new thing is marked as it is given, or the players would see its name in between."""

    def accept(picked: tuple[Combatant | None, Thing] | None) -> None:
        if picked is None:
            return give(view, unidentified=True)
        holder, thing = picked

        def named(name: str) -> None:
            view.submit(line_of("unidentified", thing.name, args={"as": name, **_where(holder)}))

        return _ask_plain_name(view, thing, named)

    new = Option(f"Something new for {names_label(view.subjects())}", None)
    view.ask(Question("Not yet identified", accept, narrowing([new, *_found_and_held(view)])))


def identify(view: Controller) -> None:
    def accept(picked: tuple[Combatant | None, Thing]) -> None:
        view.submit(line_of("identify", picked[1].name, args=_where(picked[0])))

    if not (options := [option for option in _found_and_held(view) if option.value[1].known_as]):
        raise AffrayError("Everything is identified already.")
    view.ask(Question("Identify", accept, narrowing(options)))


def unidentified_names(view: Controller, holder: Combatant) -> list[str]:
    return list(dict.fromkeys(one.name for one in known_things(view.state.rules, holder) if one.known_as))


def identify_held(view: Controller, holder: Combatant, then: Callable[[], object]) -> None:
    """It asks which only if they have several."""

    def accept(name: str) -> None:
        view.submit(line_of("identify", name, args=_where(holder)), then=then)

    names = unidentified_names(view, holder)
    if len(names) == 1:
        accept(names[0])
    else:
        view.ask(Question("Identify", accept, words(names)))


class _ShareOut(Question):
    """The things that were found. One key identifies the one that is picked."""

    def __init__(self, view: Controller, accept: Callable[[Thing], object], picked: str) -> None:
        options = [Option(thing_text(view.state.rules, thing), thing) for thing in _found(view)]
        super().__init__("Share out", accept, narrowing(options), hint="Esc leaves the rest where it lies.")
        self._view = view
        self.index = next((index for index, one in enumerate(options) if one.value.name == picked), 0)

    def key(self, key: str) -> bool:
        if key != IDENTIFY_KEY or not self.option:
            return super().key(key)
        name = self.option.value.name
        self._view.submit(
            line_of("identify", name, args=_where(None)), then=lambda: share_out(self._view, name)
        )
        return True

    def keys(self) -> list[tuple[str, str]]:
        if self.option and self.option.value.known_as:
            return [*super().keys(), (IDENTIFY_KEY, "Identify")]
        return super().keys()


def share_out(view: Controller, picked: str = "") -> None:
    """Thing by thing, until nothing is left or the GM stops."""
    state = view.state
    if not _found(view):
        raise AffrayError("Nothing that was found is left to share out.")

    def go_on() -> None:
        if view.state.campaign and view.state.campaign.found:
            share_out(view)

    def to_whom(thing: Thing) -> None:
        def accept(taker: Combatant) -> None:
            view.submit(line_of("give", taker, str(thing)), then=go_on)

        _pick_taker(
            view, f"{thing_text(state.rules, thing)} goes to", list(state.combatants.values()), accept
        )

    view.ask(_ShareOut(view, lambda thing: _how_many(view, thing, thing.number, to_whom), picked))
