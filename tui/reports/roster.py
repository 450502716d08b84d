"""The roster as text and as JSON."""

from collections import Counter

from affray.rules.combat.traits import is_absent, traits_of, uses_left
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.effects import in_force
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.party.experience import is_due, next_level_at, xp_of
from affray.rules.text import plural
from affray.rules.things.plain_names import as_players_know
from affray.rules.things.thing import has_charges, thing_text
from affray.rules.verbs.gear import is_burning
from affray.tui.reports.layout import aligned


def _briefly(state: State, effect: Effect) -> str:
    if not effect.rounds:
        return effect.name
    if state.between_fights or effect.rounds > 2 * state.rules.rounds_per_turn:
        return (
            f"{effect.name} ({effect.time_left(state.rules.game.duration_word, state.rules.rounds_per_turn)})"
        )
    return f"{effect.name} ({effect.rounds})"


def conditions(state: State, combatant: Combatant, brief: bool = False) -> list[str]:
    game = game_of(state.rules)
    found: list[str] = (
        game.tags(state.rules, combatant) if combatant.status == "active" else [combatant.status]
    )
    if state.between_fights and is_due(state.rules, combatant):
        found.append("level due")
    if brief:
        found += [_briefly(state, effect) for effect in in_force(combatant.effects)]
    else:
        found += map(state.described, combatant.effects)
    if traits_of(state.rules, combatant.sheet).rear:
        found.append("rear")
    if is_absent(combatant):
        found.insert(0, "absent")
    if combatant.hidden:
        found.append("hidden")
    if combatant.known_as not in ("", combatant.name):
        found.append(f"known to the players as {combatant.known_as}")
    return found


def powers_left(state: State, combatant: Combatant) -> list[str]:
    left = uses_left(state.rules, combatant).items()
    return [name if count is None else f"{name} ×{count}" for name, count in left]


def gear_texts(state: State, combatant: Combatant) -> list[str]:
    texts = []
    for thing in traits_of(state.rules, combatant.sheet).gear:
        power = state.rules.find_thing(thing.name)
        lit = power and thing.left == 0 and is_burning(combatant, power)
        texts.append(
            f"{thing.name} (lit)"
            if lit
            else thing_text(state.rules, as_players_know(state.rules, combatant, thing))
        )
    return texts


def gear_json(rules: Rulebook, combatant: Combatant) -> dict[str, dict[str, int]]:
    numbers, charges = Counter[str](), Counter[str]()
    for thing in traits_of(rules, combatant.sheet).gear:
        numbers[thing.name] += thing.number
        if thing.left is not None and has_charges(rules, rules.find_thing(thing.name)):
            charges[thing.name] += thing.left * thing.number
    return {"gear": dict(numbers), "charges": dict(charges)}


def roster_lines(title: str, state: State, steps: int) -> list[str]:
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
                ", ".join(conditions(state, one) + powers_left(state, one)),
            )
        )
    heading = f"{title} ({game.title}). {state.round_title()}, {plural(steps, 'step')}."
    return [heading, "", *aligned(rows, left=(0, 1, 2, len(rows[0]) - 1))]


def roster_json(state: State, steps: int) -> dict[str, object]:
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
                "effects": [
                    {"name": effect.name, "turns": effect.rounds or None} for effect in in_force(one.effects)
                ],
                **(gear_json(state.rules, one) if "gear" in one.sheet else {}),
            }
            for one in state.combatants.values()
        ],
    }


def experience_text(rules: Rulebook, member: Combatant) -> str:
    needed = next_level_at(rules, member)
    return f"{xp_of(member):,}" + (f" of {needed:,}" if needed else "")


def standing(state: State) -> str:
    campaign = state.campaign
    assert campaign
    depth = f" · dungeon level {campaign.depth}" if campaign.depth else ""
    fights = plural(campaign.fights, "fight")
    return f"{campaign.clock_text()}{depth} · treasure {campaign.treasure:,} · {fights}"
