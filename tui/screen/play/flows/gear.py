"""Gear: giving it, handing it over and losing it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from affray.rules import limits
from affray.rules.combat.traits import is_absent, traits_of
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


def _able_to_take(among: Iterable[Combatant]) -> list[Combatant]:
    takers = [one for one in among if one.status != "dead" and not is_absent(one)]
    if not takers:
        raise AffrayError("There is nobody to take it.")
    return takers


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
            view.submit(line_of("give", subjects, text))
        view.unmark()

    hint = "Pick a thing, or type any, such as 6 torches, Sword +1, rope."
    view.ask(Question(f"Give {names_label(subjects)}", accept, offer, hint=hint, page_title="Gear"))


def hand_over(view: Controller) -> None:
    def to_whom(giver: Combatant, thing: Thing) -> None:
        def accept(taker: Combatant) -> None:
            view.submit(line_of("give", taker, str(thing), args={"from": giver}))

        others = (one for one in view.state.combatants.values() if one is not giver)
        ours_first = sorted(others, key=lambda one: not view.state.rules.is_players(one.side))
        takers = narrowing([option_for(one) for one in _able_to_take(ours_first)])
        view.ask(Question(f"{giver.name} hands {thing_text(view.state.rules, thing)} to", accept, takers))

    _pick_held(
        view, "Hand over", lambda giver, held: _how_many(view, held, 1, lambda thing: to_whom(giver, thing))
    )


def lose(view: Controller) -> None:
    """In a campaign, ask whether it is gone or is left where it can be taken again."""

    def lose_some(holder: Combatant, thing: Thing) -> None:
        gone = line_of("lose", holder, str(thing))
        if not view.state.campaign or thing.name.startswith(_LIT):
            return view.submit(gone)
        here = line_of("lose", holder, str(thing), args={"here": True})
        fates = narrowing([Option("gone", gone), Option("left here", here)])
        return view.ask(Question(f"{thing_text(view.state.rules, thing)} is", view.submit, fates))

    _pick_held(view, "Lose", lambda holder, held: _how_many(view, held, 1, partial(lose_some, holder)))


def _found_and_held(view: Controller) -> list[Option]:
    found = (Option(f"{thing_text(view.state.rules, one)} (found)", (None, one)) for one in _found(view))
    return [*found, *_held(view, known_things)]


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
    members = _able_to_take(view.state.combatants.values())
    view.ask(SharingOut(view.state.rules, things, members, accept, identify_found))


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
