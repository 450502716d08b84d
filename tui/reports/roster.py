"""The roster as text and as JSON."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from affray.rules.combat.holdings import sorted_by_use
from affray.rules.combat.power_points import full_power, power_left
from affray.rules.combat.traits import is_absent, traits_of, uses_left
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.effects import CONDITIONS, in_force
from affray.rules.model.money import figure
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.experience import is_due, next_level_at, xp_of
from affray.rules.party.purses import (
    funds_of,
    money_text,
    wage_of,
)
from affray.rules.text import plural
from affray.rules.things.plain_names import as_players_know
from affray.rules.things.thing import Thing, has_charges, thing_text
from affray.rules.verbs.using import is_burning
from affray.tui.reports.layout import aligned


def _briefly(state: State, effect: Effect) -> str:
    if not effect.rounds:
        return effect.name
    if state.is_told_in_turns(effect):
        return (
            f"{effect.name} ({effect.time_left(state.rules.game.duration_word, state.rules.rounds_per_turn)})"
        )
    return f"{effect.name} ({effect.rounds})"


def conditions(state: State, combatant: Combatant, brief: bool = False) -> list[str]:
    """List how they are now. What keeps them from acting comes first, as a row may have room for no more."""
    effects = in_force(combatant.effects) if brief else combatant.effects
    told = partial(_briefly, state) if brief else state.described
    found = [told(effect) for effect in effects if effect.is_a(*CONDITIONS)]
    if combatant.status == "active":
        found += game_of(state.rules).tags(state.rules, combatant)
    else:
        found.insert(0, combatant.status)
    if state.between_fights and is_due(state.rules, combatant):
        found.append("level due")
    found += [told(effect) for effect in effects if not effect.is_a(*CONDITIONS)]
    if traits_of(state.rules, combatant.sheet).rear and not state.between_fights:
        found.append("rear")
    if is_absent(combatant):
        found.insert(0, "absent")
    if combatant.hidden:
        found.append("hidden")
    if combatant.known_as not in ("", combatant.name):
        found.append(f"known to the players as {combatant.known_as}")
    return found


def powers_left(state: State, combatant: Combatant) -> list[str]:
    labels = []
    for name, count in uses_left(state.rules, combatant).items():
        cost = state.rules.power(name).cost
        labels.append(name + ("" if count is None else f" ×{count}") + (f" ({cost} PP)" if cost else ""))
    return labels


def power_note(rules: Rulebook, combatant: Combatant) -> list[str]:
    """A caster's Power Points, to stand among their conditions."""
    full = full_power(rules, combatant)
    return [f"PP {power_left(rules, combatant)}/{full}"] if full else []


def power_json(rules: Rulebook, combatant: Combatant) -> dict[str, int]:
    has_a_class = rules.game.has_power_points and "profession" in combatant.sheet
    if not (has_a_class or full_power(rules, combatant)):
        return {}
    return {"power_points": power_left(rules, combatant), "max_power_points": full_power(rules, combatant)}


def gear_texts(state: State, combatant: Combatant, things: Iterable[Thing]) -> list[str]:
    """Describe what someone holds."""
    texts = []
    for thing in things:
        power = state.rules.find_thing(thing.name)
        lit = power and thing.left == 0 and is_burning(combatant, power)
        texts.append(
            f"{thing.name} (lit)"
            if lit
            else thing_text(state.rules, as_players_know(state.rules, combatant, thing))
        )
    return texts


def belongings(state: State, one: Combatant) -> list[tuple[str, str]]:
    """Say what they have in hand, wear and carry, and their purse, each under its label."""
    rules = state.rules
    in_hand, worn, carried = sorted_by_use(rules, one)
    lines = [
        (label, ", ".join(gear_texts(state, one, things)))
        for label, things in (("In hand", in_hand), ("Worn", worn), ("Carried", carried))
        if things
    ]
    if "purse" in one.sheet:
        lines.append(("Purse", money_text(rules, funds_of(rules, one.sheet).carried)))
    if "savings" in one.sheet:
        lines.append(("Stashed", money_text(rules, funds_of(rules, one.sheet).stashed)))
    if "wage" in one.sheet:
        owed = f", owed for {plural(one.sheet['unpaid'], 'day')}" if one.sheet.get("unpaid") else ""
        lines.append(("Wage", f"{money_text(rules, wage_of(rules, one.sheet))} a day{owed}"))
    return lines


def equipped_json(rules: Rulebook, combatant: Combatant) -> list[str]:
    return [arm.name for arm in traits_of(rules, combatant.sheet).equipment.in_use]


def gear_json(rules: Rulebook, combatant: Combatant) -> dict[str, dict[str, int]]:
    """Give someone's gear as JSON."""
    numbers, charges = Counter[str](), Counter[str]()
    for thing in traits_of(rules, combatant.sheet).gear:
        numbers[thing.name] += thing.number
        if thing.left is not None and has_charges(rules, rules.find_thing(thing.name)):
            charges[thing.name] += thing.left * thing.number
    return {"gear": dict(numbers), "charges": dict(charges)}


def roster_lines(title: str, state: State, steps: int) -> list[str]:
    """Tabulate the roster, for the shell."""
    game = game_of(state.rules)
    rows = [("", "Name", "Side", game.hp_word, *(column.heading for column in game.columns), "")]
    for one in map(state.combatants.__getitem__, state.order):
        numbers = (f"{one.hp}/{one.max_hp}", *game.cells(state.rules, one))
        rows.append(
            (
                ">" if one.id == state.turn else "",
                one.name,
                one.side,
                *numbers,
                ", ".join(conditions(state, one) + power_note(state.rules, one) + powers_left(state, one)),
            )
        )
    heading = f"{title} ({game.title}). {state.round_title()}, {plural(steps, 'step')}."
    return [heading, "", *aligned(rows, left=(0, 1, 2, len(rows[0]) - 1))]


def roster_json(state: State, steps: int) -> dict[str, object]:
    """Give a fight as JSON."""
    return {
        "round": state.round,
        "active": state.combatants[state.turn].name if state.turn else None,
        "steps": steps,
        "order": [state.combatants[who].name for who in state.order],
        "combatants": [
            {
                "name": one.name,
                "side": one.side,
                "hp": one.hp,
                "max_hp": one.max_hp,
                "status": one.status,
                "level": state.rules.game.level(one.sheet),
                "powers": uses_left(state.rules, one),
                **power_json(state.rules, one),
                "effects": [
                    {"name": effect.name, "turns": effect.rounds or None} for effect in in_force(one.effects)
                ],
                **({"equipped": equipped_json(state.rules, one)} if "gear" in one.sheet else {}),
                **(gear_json(state.rules, one) if "gear" in one.sheet else {}),
            }
            for one in state.combatants.values()
        ],
    }


def experience_text(rules: Rulebook, member: Combatant) -> str:
    needed = next_level_at(rules, member)
    return f"{xp_of(member):,}" + (f" of {needed:,}" if needed else "")


def treasure_text(state: State) -> str:
    """Say what the party carries and what it has stashed, coin by coin."""
    campaign = state.campaign
    assert campaign
    parts = (("carries", campaign.carried), ("has stashed", campaign.stashed))
    return " ".join(f"The party {what} {money_text(state.rules, money)}." for what, money in parts if money)


def standing(state: State) -> str:
    """Say in a line how a campaign stands: its time, its place and its treasure."""
    campaign = state.campaign
    assert campaign
    place = f"dungeon level {campaign.depth}" if campaign.depth else campaign.outdoors
    fights = plural(campaign.fights, "fight")
    return " · ".join(
        filter(None, (campaign.clock_text(), place, f"treasure {figure(campaign.treasure)}", fights))
    )
