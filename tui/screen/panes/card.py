"""One combatant in full: how the numbers add up."""

from affray.rules.combat.power_points import power_text
from affray.rules.combat.traits import traits_of
from affray.rules.game import game_of
from affray.rules.log.narration import terms_text
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Sum, total
from affray.rules.model.state import State
from affray.rules.party.load import load_text, load_with, loads_of
from affray.rules.things.equipment import SHEET_PLACES, on_the_sheet
from affray.tui.reports.roster import belongings, conditions, experience_text, powers_left
from affray.tui.reports.stat_block import traits_text
from affray.tui.screen.drawing.rows import Row, Span, fit, wrapped


def _working(value: str | Sum) -> Row:
    if isinstance(value, str):
        return [Span(value)]
    counting = tuple(term for term in value if term.value)
    working = f" = {terms_text(counting, labels=True)}" if len(counting) > 1 else ""
    source = f" ({counting[0].label})" if len(counting) == 1 and counting[0].label else ""
    return [Span(str(total(value)), "bold"), Span(working or source, "quiet")]


def _with_arms_in_use(state: State, sheet: Sheet) -> Sheet:
    """The sheet with what they use now in place of the arms that are written on it."""
    equipment = traits_of(state.rules, sheet).equipment
    shown = {name: value for name, value in sheet.items() if name not in on_the_sheet(sheet)}
    return shown | {arm.place: arm.name for arm in equipment.in_use if arm.place in SHEET_PLACES}


def card_rows(state: State, combatant: Combatant, width: int) -> list[Row]:
    """Draw one combatant's details."""
    game = game_of(state.rules)
    now = ", ".join([f"{combatant.hp} of {combatant.max_hp}", *conditions(state, combatant)])
    block = "; ".join(
        [*game.stat_line(_with_arms_in_use(state, combatant.sheet)), *traits_text(combatant.sheet)]
    )
    sheet = combatant.sheet
    share = f", with a share of {sheet['share']:g}" if "share" in sheet else ""
    load = loads_of(state).get(combatant.id) or load_with(state.rules, combatant)
    lines = [
        (game.hp_word, [Span(now)]),
        *([("Power Points", [Span(power)])] if (power := power_text(state.rules, combatant)) else []),
        *([("Notes", [Span(combatant.notes, "notice")])] if combatant.notes else []),
        *([("Powers", [Span(", ".join(powers))])] if (powers := powers_left(state, combatant)) else []),
        *((label, [Span(text)]) for label, text in belongings(state, combatant)),
        *([("Load", [Span(load_text(load))])] if load.weight else []),
        *([("Dice", [Span("real dice")])] if combatant.real_dice else []),
        *([("Player", [Span(sheet["player"])])] if "player" in sheet else []),
        *(
            (label, _working(value))
            for label, value in game.workings(state.rules, combatant)
            if isinstance(value, str) or any(term.value for term in value) or "class" in label
        ),
        ("Experience", [Span(experience_text(state.rules, combatant) + share)])
        if state.between_fights
        else ("Side", [Span(combatant.side)]),
    ]
    margin = max(len(label) for label, _ in lines) + 2
    return wrapped([Span(block[:1].upper() + block[1:])], width) + [
        row
        for label, value in lines
        for row in wrapped([Span(fit(label, margin), "quiet"), *value], width, margin)
    ]
