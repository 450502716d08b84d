"""The marching order, a key's checks and travel, by prompts."""

import re

from affray.rules.campaign.marching import marching_order
from affray.rules.delve.terrain import Terrain, terrain_called, terrains_of
from affray.rules.delve.travel import miles_a_day, miles_text
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.checks import rules_text
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import Verbatim, line_of
from affray.rules.text import fold, plural, printable, quote
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.question import Option, Question, narrowing

_QUOTED = 240  # characters of the key's words


def those_present(view: Controller) -> list[Combatant]:
    party = [one for rank in marching_order(view.state) for one in rank]
    if not party:
        raise AffrayError(f"Nobody is with the party. {view.keys['add']} adds a character.")
    return party


def _as_typed(one: Combatant) -> str:
    return one.name if re.fullmatch(r"[\w'’-]+", one.name) else quote(one.name)


def march(view: Controller) -> None:
    """Ask for the marching order."""
    those_present(view)
    now = " ".join(",".join(map(_as_typed, rank)) for rank in marching_order(view.state))

    def accept(text: str) -> None:
        view.submit(line_of("march", Verbatim(text or now)))

    hint = (
        "Commas join a rank, and a space begins the next, as in: ana,bor cleo. The start of a name will do, "
        f"and those left out go last. It is now: {now}"
    )
    view.ask(Question("Marching order", accept, hint=hint))


def checks(view: Controller, source: str = "") -> None:
    """Ask for the adventure's rule for wandering checks. `source` is the key's words for it."""
    campaign = view.session.campaign
    if not campaign.adventure:
        raise AffrayError("No dungeon key is open.")
    hint = "Such as: every 2 turns, 1 in 6; level 2: every turn. Left empty, the game's rule is used."
    if source:
        quoted = printable(source)[:_QUOTED]
        hint = f'A guess, from "{quoted}" Enter accepts it. Left empty, the game\'s rule is used.'

    def accept(text: str) -> None:
        view.submit(line_of("checks", Verbatim(text or "game")))

    view.ask(Question("Checks", accept, hint=hint, text=rules_text(campaign.check_rules)))


def propose_checks(view: Controller) -> None:
    """After a key is opened, ask about the rule for checks that was read from it, if there is one."""
    campaign = view.session.campaign
    if campaign.check_rules and campaign.keys[campaign.adventure].checks_given is None:
        checks(view, " ".join(view.session.dungeon.adventure(view.state).checks.sentences))


def _ask_for_days(view: Controller, terrain: Terrain) -> None:
    usual = view.session.campaign.days_to_go or 1
    inputs = [
        Input(Field("check", "text", "one for each day, such as 2,5,1", label="your rolls for a meeting")),
        Input(Field("lost", "text", "one for each day, such as 2,5,1", label="for getting lost")),
    ]

    def accept(days: str) -> None:
        view.submit(line_of("travel", days or usual, terrain.name, args=filled(inputs)))

    pace = miles_text(miles_a_day(view.state, terrain))
    hint = f"{pace} a day. Enter alone travels {plural(usual, 'day')}, and 0 only steps outside."
    view.ask(Question(f"Days of travel ({terrain.name})", accept, choices=inputs, hint=hint))


def travel_on(view: Controller) -> None:
    """Go on with a journey that was cut short."""
    _ask_for_days(view, terrain_called(view.state.rules, view.session.campaign.terrain))


def travel(view: Controller) -> None:
    """Ask for a terrain, and then for the days."""
    state = view.state
    last = fold(view.session.campaign.terrain)
    options = [
        Option(
            one.name,
            one,
            f"{miles_text(miles_a_day(state, one))} a day. A meeting on {one.meeting}"
            + (f", and lost on {one.lost}." if one.lost.faces else "."),
        )
        for one in sorted(terrains_of(state.rules), key=lambda one: fold(one.name) != last)
    ]
    by_name = narrowing(options)

    def offer(typed: str) -> list[Option]:
        by_other_name = (
            one
            for one in options
            if any(name.startswith(fold(typed).rstrip("s")) for name in one.value.names)
        )
        return list(by_name(typed) or by_other_name)

    view.ask(Question("Travel through", lambda terrain: _ask_for_days(view, terrain), offer))
