"""Who can act, who can be acted on, and what their effects add."""

from collections.abc import Container, Iterable, Sequence
from math import prod

from affray.rules import limits
from affray.rules.combat.action import Bar
from affray.rules.combat.scene import SPOILED, Scene
from affray.rules.combat.traits import traits_of
from affray.rules.errors import AffrayError
from affray.rules.model.combatant import HELPLESS, Combatant, Modifier
from affray.rules.model.command import Command
from affray.rules.model.effects import in_force
from affray.rules.model.events import Sum, Term
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import listed

OWED = "blows owed"  # a counter, in hundredths: how far a slowed combatant is ahead of their rate


def unable(combatant: Combatant) -> str | None:
    """Why, in any game, this combatant can't attack."""
    if combatant.status != "active":
        return f"{'has' if combatant.status in ('fled', 'surrendered') else 'is'} {combatant.status}"
    for effect in combatant.effects:
        if effect.name in ("stunned", "unconscious") or effect.idle or effect.is_a(*HELPLESS):
            return f"is {effect.name}"
    return "has lost this round to a spoiled spell" if SPOILED in combatant.tally else None


def defenceless(combatant: Combatant) -> str:
    """The effect that leaves them open to any blow, if any."""
    if not combatant.effects:
        return ""
    return combatant.helpless() or ("unconscious" if combatant.has("unconscious") else "")


def blow_rate(combatant: Combatant, usual: int) -> int:
    """Their blows a round under haste or slow, in hundredths."""
    return round(100 * usual * prod(effect.blows or 1 for effect in in_force(combatant.effects)))


def blows_allowed(combatant: Combatant, usual: int) -> int:
    if not combatant.effects:
        return usual
    rate = blow_rate(combatant, usual)
    owed = combatant.counters.get(OWED, 0) if rate % 100 else 0
    return min(limits.LIST_LENGTH, max(0, -((owed - rate) // 100)))


def spend_attacks(scene: Scene, who: int) -> None:
    """For something that takes the place of all the round's attacks."""
    game, one = scene.game, scene.roster[who]
    allowed = blows_allowed(one, game.usual_blows(scene.rules, one))
    scene.count_for_round(who, **{game.blows_tally: max(allowed, one.tally.get(game.blows_tally, 0))})


def living(scene: Scene, command: Command) -> list[int]:
    alive = [who for who in command.who if scene.roster[who].status != "dead"]
    if not alive:
        names = listed(scene.roster[who].name for who in command.who)
        verb = "is" if len(command.who) == 1 else "are"
        raise AffrayError(f"{names} {verb} dead. To raise the dead, set their hp above 0.")
    return alive


def effect_terms(combatant: Combatant, modifier: Modifier) -> Sum:
    if not combatant.effects:
        return ()
    return tuple(Term(getattr(effect, modifier), effect.name) for effect in in_force(combatant.effects))


def attack_modifiers(attacker: Combatant, command: Command) -> Sum:
    terms = effect_terms(attacker, "attack")
    return (*terms, Term(command.args["mod"], "mod")) if "mod" in command.args else terms


def check_actor(scene: Scene, command: Command, barred: Bar, who: int) -> None:
    if reason := barred(scene.rules, scene.roster[who]):
        scene.forbid(command, f"{scene.roster[who].name} {reason}")


def behind_a_front_rank(standing: Sequence[Combatant], rear_rank: Container[int]) -> set[int]:
    rear, fronts = [], set()
    for one in standing:
        if one.id in rear_rank:
            rear.append(one)
        else:
            fronts.add(one.side)
    return {one.id for one in rear if one.side in fronts}


def screened(rules: Rulebook, everyone: Iterable[Combatant]) -> set[int]:
    """Those in a rear rank whose side's front rank still stands."""
    standing = [one for one in everyone if one.status == "active"]
    return behind_a_front_rank(standing, {one.id for one in standing if traits_of(rules, one.sheet).rear})
