"""What every game's attacks share: who may act, who may be struck, and a group striking as one step."""

from collections.abc import Callable
from itertools import cycle

from affray.rules.combat.action import FORCE, Action, Bar, NamedRoll, Slot
from affray.rules.combat.fight import Fight
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, Combatant, Modifier
from affray.rules.model.command import Command
from affray.rules.model.events import Sum, Term
from affray.rules.model.fields import Field
from affray.rules.model.layers import in_force
from affray.rules.model.state import State
from affray.rules.text import listed

Blow = Callable[[Fight, Combatant, Combatant, Command], None]


def unable(combatant: Combatant) -> str | None:
    """Why, in any game, this combatant can't attack."""
    if combatant.status != "active":
        return f"is {combatant.status}"
    for effect in combatant.effects:
        if effect.name in ("stunned", "unconscious"):
            return f"is {effect.name}"
    return None


def living(fight: Fight, command: Command) -> list[int]:
    alive = [who for who in command.who if fight.roster[who].status != "dead"]
    if not alive:
        names = listed(fight.roster[who].name for who in command.who)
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


def check_actor(fight: Fight, command: Command, barred: Bar, who: int) -> None:
    if reason := barred(fight.rules, fight.roster[who]):
        fight.forbid(command, f"{fight.roster[who].name} {reason}")


def check_target(fight: Fight, command: Command, who: int, whom: int) -> None:
    attacker, target = fight.roster[who], fight.roster[whom]
    if target.status != "active":
        if target.status == "dead":
            raise AffrayError(f"{target.name} is already dead.")
        fight.forbid(command, f"{target.name} is out of the fight ({target.status})")
    if who == whom:
        fight.forbid(command, f"{attacker.name} is both attacker and target")


def strike_once(fight: Fight, command: Command, blow: Blow, barred: Bar, who: int, whom: int) -> None:
    attacker, target = fight.roster[who], fight.roster[whom]
    check_target(fight, command, who, whom)
    check_actor(fight, command, barred, who)
    if attacker.last_target != whom:
        fight.change(who, last_target=whom)
    fight.involved = (who, whom)
    blow(fight, attacker, target, command)
    fight.involved = ()


def _strike_as_group(fight: Fight, command: Command, blow: Blow, barred: Bar) -> None:
    first_event = len(fight.events)
    dealing = cycle(command.targets)

    def deal(who: int) -> int:
        dealt = (next(dealing) for _ in command.targets)
        return next((one for one in dealt if one != who and fight.roster[one].status == "active"), 0)

    attackers = blows = 0
    for who in command.who:
        made = 0
        forced = command.args.get("force") and fight.roster[who].status == "active"
        while (not barred(fight.rules, fight.roster[who]) or (forced and not made)) and (whom := deal(who)):
            strike_once(fight, command, blow, barred, who, whom)
            made += 1
        attackers, blows = attackers + bool(made), blows + made
    if not blows:
        standing = [fight.roster[who] for who in command.who if fight.roster[who].status == "active"]
        if standing and all(barred(fight.rules, one) for one in standing):
            check_actor(fight, command, barred, standing[0].id)
        raise AffrayError(f"None of those {'targets' if standing else 'attackers'} is still standing.")
    events = fight.events[first_event:]
    damage = sum(event.numbers[0] for event in events if event.is_a(kinds.HARM, kinds.LAST_HARM))
    hits = sum(kind.tone == "hit" and not kind.joins for kind in (fight.game.kinds[e.kind] for e in events))
    fight.emit(kinds.GROUP, numbers=(attackers, hits, blows, damage, sum(e.kind in FELLED for e in events)))


def strike_action(
    verb: str,
    title: str,
    key: str,
    blow: Blow,
    barred: Bar,
    choices: tuple[Field, ...],
    rolls: tuple[NamedRoll, ...],
    has_odds: bool = True,
) -> Action:
    """An action of the form `verb WHO TARGET`. Each `blow` must use up something that `barred` counts."""

    def run(fight: Fight, command: Command) -> None:
        if command.several:
            _strike_as_group(fight, command, blow, barred)
        else:
            strike_once(fight, command, blow, barred, command.who[0], command.targets[0])

    slots = (Slot("actor", "WHO", several=True), Slot("target", "TARGET", several=True))
    return Action(verb, title, key, run, slots, (*choices, FORCE), rolls, barred, True, has_odds=has_odds)


def likely_targets(state: State, attacker: Combatant) -> list[Combatant]:
    """Everyone who can be attacked: the last target, then enemies who are attacking them, then the rest."""
    others = [c for c in state.combatants.values() if c.status == "active" and c.id != attacker.id]
    return sorted(
        others,
        key=lambda c: (
            c.id != attacker.last_target,
            c.side == attacker.side,
            c.hidden,
            c.last_target != attacker.id,
        ),
    )
