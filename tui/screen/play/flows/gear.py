"""Gear: giving it, handing it over, identifying it, sharing it out and taking it up."""

from collections.abc import Callable, Sequence
from functools import partial

from affray.rules import limits
from affray.rules.combat.traits import is_alive_and_present, traits_of
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import LIGHTS, Combatant
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import Rulebook
from affray.rules.syntax.builder import Value, line_of
from affray.rules.text import fold
from affray.rules.things.equipment import on_the_sheet
from affray.rules.things.plain_names import plain_name_for
from affray.rules.things.thing import Thing, parse_thing, read_gear, recognised, thing_text
from affray.rules.verbs.identify import known_things
from affray.tui.reports.powers import power_summary
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.targets import names_label, option_for
from affray.tui.screen.prompts.question import Option, Question, narrowing, words
from affray.tui.screen.prompts.sharing_out import SharingOut

_NUMBER = Field("how many", "number", low=1, high=limits.THINGS)
_LIT = "lit "


def _all_to_hand_over(rules: Rulebook, one: Combatant) -> list[Thing]:
    """Their gear, a torch that they have lit, and the arms on their sheet."""
    things = known_things(rules, one)
    lights = {effect.name for effect in one.effects if effect.is_a(*LIGHTS) and not effect.secret}
    lanterns = {thing.name.lower() for thing in things if thing.left == 0}
    flames = [Thing(_LIT + name) for name in sorted(lights - lanterns)]
    return [*things, *flames, *on_the_sheet(one.sheet).values()]


def _held(view: Controller, things_of: Callable[[Rulebook, Combatant], list[Thing]]) -> list[Option]:
    """Everyone's things, with those of the selected first."""
    rules, chosen = view.state.rules, view.chosen()
    holders = sorted(
        view.state.combatants.values(), key=lambda one: (one is not chosen, one.side != chosen.side)
    )
    return [
        Option(f"{thing_text(rules, thing)} ({one.name})", (one, thing), who=one.id)
        for one in holders
        for thing in things_of(rules, one)
    ]


def _found(view: Controller) -> list[Thing]:
    state = view.state
    texts = state.campaign.found if state.campaign else ()
    return [recognised(state.rules, parse_thing(text)) for text in texts]


def _pick_held(view: Controller, label: str, then: Callable[[Combatant, Thing], object]) -> None:
    if not (options := _held(view, _all_to_hand_over)):
        raise AffrayError(f"Nobody carries anything yet. {view.keys['give']} gives them something.")
    view.ask(Question(label, lambda held: then(*held), narrowing(options)))


def _how_many(view: Controller, thing: Thing, usual: int, then: Callable[[Thing], object]) -> None:
    def accept(text: str) -> None:
        then(thing.so_many(_NUMBER.read(text.replace(",", "") or usual)))

    if thing.number == 1:
        then(thing)
    else:
        hint = f"There are {thing.number:,}. Enter alone is {usual:,}."
        view.ask(Question(f"How many {thing.name}", accept, hint=hint))


def _ask_plain_name(view: Controller, thing: Thing, then: Callable[[str], object]) -> None:
    usual = thing.known_as or plain_name_for(view.state.rules, thing)
    hint = f"Enter alone is “{usual}”."
    view.ask(Question(f"The players know {thing.name} as", lambda name: then(name or usual), hint=hint))


def give(view: Controller, unidentified: bool = False) -> None:
    """Ask for something new for the selected, and if it is `unidentified`, for its plain name."""
    subjects = view.subjects()
    rules = view.library.with_its_powers(view.state.rules)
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
            view.submit(line_of("give", subjects, text))
        view.unmark()

    hint = "Pick a thing, or type any, such as 6 torches, Sword +1, rope."
    view.ask(Question(f"Give {names_label(subjects)}", accept, offer, hint=hint, page_title="Gear"))


def _ask_where_it_goes(view: Controller, giver: Combatant, thing: Thing) -> None:
    rules = view.state.rules
    others = (one for one in view.state.combatants.values() if one is not giver and is_alive_and_present(one))
    options = [
        option_for(one, line_of("give", one, str(thing), args={"from": giver}))
        for one in sorted(others, key=lambda one: not rules.is_players(one.side))
    ]
    if view.state.campaign and not thing.name.startswith(_LIT):
        here = line_of("lose", giver, str(thing), args={"here": True})
        options.append(Option("dropped here", here, "It can be taken again."))
    options.append(Option("lost", line_of("lose", giver, str(thing)), "It is gone for good."))
    view.ask(Question(f"{giver.name}'s {thing_text(rules, thing)} goes to", view.submit, narrowing(options)))


def hand_over(view: Controller) -> None:
    """Ask for a thing, and for who takes it or whether it is dropped or lost."""

    def picked(giver: Combatant, held: Thing) -> None:
        _how_many(view, held, 1, partial(_ask_where_it_goes, view, giver))

    _pick_held(view, "Hand over", picked)


def _found_and_held(view: Controller) -> list[Option]:
    found = (Option(f"{thing_text(view.state.rules, one)} (found)", (None, one)) for one in _found(view))
    return [*found, *_held(view, known_things)]


def _where(holder: Combatant | None) -> dict[str, Value]:
    return {"holder": holder} if holder else {"found": True}


def identify(view: Controller) -> None:
    """Offer to identify what the players don't know, and then to hide the name of anything."""

    def reveal(holder: Combatant | None, thing: Thing) -> None:
        view.submit(line_of("identify", thing.name, args=_where(holder)))

    def hide(holder: Combatant | None, thing: Thing) -> None:
        def named(name: str) -> None:
            view.submit(line_of("unidentified", thing.name, args={"as": name, **_where(holder)}))

        _ask_plain_name(view, thing, named)

    things = _found_and_held(view)
    options = [Option(one.label, partial(reveal, *one.value)) for one in things if one.value[1].known_as]
    # A new thing is marked as it is given, or the players would see its name in between.
    new = f"hide the name of something new for {names_label(view.subjects())}"
    options.append(Option(new, partial(give, view, unidentified=True)))
    options += [Option(f"hide {one.label}", partial(hide, *one.value)) for one in things]
    view.ask(
        Question("Identify", lambda act: act(), narrowing(options), page_title="Identify, or hide a name")
    )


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


def share_out(view: Controller) -> None:
    """The whole find is one prompt and one step. What was left in other rooms comes last."""
    room = view.session.campaign.room
    things = [thing._replace(room="") if thing.room == room else thing for thing in _found(view)]
    if not things:
        raise AffrayError("Nothing that was found is left to share out.")

    def accept(taken: list[tuple[Combatant, Thing]]) -> None:
        parts: dict[str, list[Thing]] = {}
        for taker, thing in taken:
            parts.setdefault(taker.name, []).append(thing)
        view.submit(line_of("share", args={name: "; ".join(map(str, part)) for name, part in parts.items()}))

    def identify_found(name: str) -> None:
        view.submit(line_of("identify", name, args=_where(None)))

    things.sort(key=lambda thing: bool(thing.room))
    members = list(filter(is_alive_and_present, view.state.combatants.values()))
    if not members:
        raise AffrayError("There is nobody to take it.")
    view.ask(SharingOut(view.state.rules, things, members, accept, identify_found))


def offering_new_finds(view: Controller) -> Callable[[], None]:
    """What to do after the next step: share out any things that it brings."""
    before = view.session.campaign.found

    def offer() -> None:
        if set(view.session.campaign.found) - set(before):
            share_out(view)

    return offer


def equip(view: Controller) -> None:
    """Offer what the selected could take up, and then what they could put away."""
    one = view.subjects()[0]
    arms, in_use = traits_of(view.state.rules, one.sheet).equipment
    if not arms:
        raise AffrayError(f"{one.name} has no arms listed. {view.keys['give']} gives them some.")
    names_in_use = dict.fromkeys(arm.name for arm in in_use)
    spare = dict.fromkeys(arm.name for arm in arms if arm.name not in names_in_use)
    options = [Option(name, line_of("equip", one, name)) for name in spare]
    options += [
        Option(f"put away {name}", line_of("equip", one, name, args={"off": True})) for name in names_in_use
    ]
    hint = f"In use: {', '.join(names_in_use) or 'nothing'}."
    view.ask(Question(f"{one.name} takes up", view.submit, narrowing(options), hint=hint))
