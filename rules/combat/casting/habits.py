"""The roll, as a turn begins, for whether its owner uses a power that says how often they do.

In play the result is only a suggestion. A simulation obeys it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from affray.rules.combat.action import NamedRoll
from affray.rules.combat.power_points import power_left
from affray.rules.combat.readiness import unable
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import traits_of, uses_left
from affray.rules.dice.notation import notation
from affray.rules.dice.often import Often
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Sheet
from affray.rules.model.events import Term
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook, per_sheet

OFTEN_ROLL = NamedRoll("often", each=True)


class Suggestion(NamedTuple):
    power: Power
    is_used: bool


def _tally_of(power: Power) -> str:
    return f"rolled for {power.name}"


def is_chosen(one: Combatant, power: Power) -> bool:
    """Whether this round's roll said to use it."""
    return bool(one.tally.get(_tally_of(power)))


def suggestions(rules: Rulebook, one: Combatant) -> Iterator[Suggestion]:
    """What this round's rolls said of each of their powers."""
    for _, powers in habits_of(rules, one.sheet):
        for power in powers:
            if _tally_of(power) in one.tally:
                yield Suggestion(power, is_chosen(one, power))


@per_sheet
def habits_of(rules: Rulebook, sheet: Sheet) -> list[tuple[Often, list[Power]]]:
    """One for each roll. Those that replace the attacks share a roll if they have the same figure."""
    rolls: dict[tuple[Often, str], list[Power]] = {}
    for power in map(rules.power, traits_of(rules, sheet).powers):
        if power.often:
            rolls.setdefault((power.often, power.name if power.free else ""), []).append(power)
    return [(often, powers) for (often, _), powers in rolls.items()]


def _is_at_hand(scene: Scene, one: Combatant, power: Power) -> bool:
    barred = unable(one) if power.free else scene.game.attack_spent(scene.rules, one)
    if power.cost and power_left(scene.rules, one) < power.cost:
        return False
    return not barred and uses_left(scene.rules, one)[power.name] != 0


def roll_habits(scene: Scene, one: Combatant) -> None:
    habits = habits_of(scene.rules, one.sheet)
    for index, (often, powers) in enumerate(habits):
        if not (usable := [power for power in powers if _is_at_hand(scene, one, power)]):
            continue
        names = " or ".join(power.name for power in usable)
        need = f"{often.totals} uses {names}"
        aside = (scene.round, one.id, index)
        roll = scene.roll(OFTEN_ROLL.name, often.pool, one.id, need, each=len(habits) > 1, aside=aside)
        is_used = often.low <= roll <= often.high
        scene.count_for_round(one.id, **{_tally_of(power): int(is_used) for power in usable})
        if scene.narrated:
            last = scene.rolls[-1]
            dice = (
                Term(roll, "", last.dice, last.faces)
                if len(often.pool) > 1
                else Term(roll, notation(often.pool))
            )
            kind = kinds.POWER_SUGGESTED if is_used else kinds.POWER_NOT_SUGGESTED
            scene.emit(kind, one.id, sums=((dice,),), words=(names, often.totals))
