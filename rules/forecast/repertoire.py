"""The powers that a simulated combatant can use, what each is for, and when the thrifty keep one."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from affray.rules.combat.casting.reach import why_unaffected
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import traits_of
from affray.rules.dice.notation import DiceSum, parse_dice
from affray.rules.model.combatant import Combatant, Effect, Sheet
from affray.rules.model.effects import CONDITIONS
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook, per_sheet
from affray.rules.things.plain_names import is_magic

Purpose = Literal["heal", "harm", "help"]


def purpose_of(power: Power) -> Purpose | None:
    """Say what a power is for. Return None if only the GM can judge it, or if it summons."""
    effect = power.effect or Effect("")
    modifies = effect.attack or effect.defense or effect.damage or effect.saves or effect.blows
    disables = effect.is_a(*CONDITIONS) or effect.idle or effect.each_round or effect.drain or effect.then
    if power.summons or power.status == "active":
        return None
    if power.heal:
        return "heal"
    if power.damage or power.drain or power.status or disables or (modifies and power.hostile):
        return None if power.for_holder else "harm"
    if modifies:
        return "help"
    # Its owner gives up those rounds to it, even if what it does is left to the GM.
    return "harm" if power.often else None


class Playable(Struct):
    """A power that a simulation can use, and its purpose."""

    power: Power
    purpose: Purpose
    catches: DiceSum | None
    # For those who stand and bear no effect, by their sheet's id and their kind.
    _affects: dict[tuple[int, str], tuple[Sheet, bool]] = {}

    def open_to_it(self, rules: Rulebook, among: Iterable[Combatant]) -> list[int]:
        """Return the ids of those whom the power can affect."""
        found = []
        for one in among:
            if one.effects or one.status != "active" or (self.power.one_save and one.counters):
                is_open = not why_unaffected(rules, one, self.power)
            elif known := self._affects.get((id(one.sheet), one.kind)):
                _, is_open = known
            else:
                is_open = not why_unaffected(rules, one, self.power)
                self._affects[id(one.sheet), one.kind] = (one.sheet, is_open)
            if is_open:
                found.append(one.id)
        return found


def things_played(rules: Rulebook, sheet: Sheet) -> list[Power]:
    """The magic things that they would use: not those that are still to be identified."""
    powers = []
    for thing in traits_of(rules, sheet).gear:
        power = rules.find_thing(thing.name)
        if power and not thing.known_as and is_magic(rules, thing) and purpose_of(power):
            powers.append(power)
    return list(dict.fromkeys(powers))


@per_sheet
def repertoire(rules: Rulebook, sheet: Sheet) -> list[Playable]:
    """List a sheet's powers and things: free, rolled for, healing, harm, help; the highest spell first."""
    playable = []
    own = map(rules.power, traits_of(rules, sheet).powers)
    for power in dict.fromkeys((*own, *things_played(rules, sheet))):
        purpose = purpose_of(power)
        if purpose:
            catches = parse_dice(power.catches) if power.catches else None
            playable.append(Playable(power, purpose, catches))
    order = ("heal", "harm", "help")
    profession = sheet.get("profession", "")
    return sorted(
        playable,
        key=lambda one: (
            not one.power.free,
            not one.power.often,
            order.index(one.purpose),
            one.power.kind == "item",  # a spell comes back tomorrow
            -one.power.level_for(profession),
        ),
    )


@per_sheet
def _menace(rules: Rulebook, sheet: Sheet) -> int:
    """Return how many times over a foe's hit points count."""
    traits = traits_of(rules, sheet)
    if traits.powers or traits.regenerate or any(blow.riders for blow in traits.routine):
        return 2
    return 1


def _is_hard(fight: Scene, side: str) -> bool:
    ours = theirs = 0
    for one in fight.active():
        if one.helpless():
            continue
        if one.side == side:
            ours += one.hp
            continue
        traits = traits_of(fight.rules, one.sheet)
        if traits.harmed_only_by or traits.immune & {"weapons", "normalweapons"}:
            return True
        theirs += one.hp * _menace(fight.rules, one.sheet)
    return 2 * theirs >= ours


def is_kept_for_later(fight: Scene, user: Combatant, playable: Playable) -> bool:
    """Whether a thrifty user saves this power. Only the players' side does, and never healing."""
    if playable.power.kind == "ability" or playable.purpose == "heal":
        return False
    return fight.rules.is_players(user.side) and not _is_hard(fight, user.side)
