"""What Petal Throne rolls for a whole side or kind: surprise and morale."""

from affray.rules.actions import FORCE, MOD, Action, Command, NamedRoll, Slot
from affray.rules.dice import D6
from affray.rules.errors import AffrayError
from affray.rules.events import Term, total
from affray.rules.fields import Field
from affray.rules.fight import Fight
from affray.rules.initiative import side_rollers
from affray.rules.state import Combatant
from affray.rules.text import fold, listed, shown, suggestion

_SURPRISES_ON = 2


def _surprise(fight: Fight, _: Command) -> None:
    rollers = side_rollers(fight)
    if len(rollers) < 2:
        raise AffrayError("Surprise takes two sides.")
    slow = []
    for index, (side, who) in enumerate(rollers.items()):
        roll = fight.roll("surprise", D6, who, "1 or 2 surprises the other side", each=True, side=side)
        fight.emit("surprise_more" if index else "surprise", numbers=(roll,), words=(side,))
        slow += [side] if roll > _SURPRISES_ON else []
    surprised = slow if len(slow) < len(rollers) else []
    for combatant in list(fight.active()):
        if combatant.side in surprised or "surprised" in combatant.tally:
            fight.tally(combatant.id, surprised=int(combatant.side in surprised))
    fight.emit("surprised" if surprised else "no_surprise", words=(listed(surprised),))


def _groups(fight: Fight) -> dict[str, list[Combatant]]:
    # Clearing the fallen off the roster doesn't put heart into the rest.
    cleared = (one for one in fight.removed.values() if one.status != "active")
    groups: dict[str, list[Combatant]] = {}
    for combatant in (*fight.roster.values(), *cleared):
        groups.setdefault(fold(combatant.kind), []).append(combatant)
    return groups


def _standing(group: list[Combatant]) -> tuple[list[Combatant], int]:
    """Those still fighting, and their share of the group as a percentage, rounded up."""
    left = [one for one in group if one.status == "active"]
    return left, -(-100 * len(left) // len(group))


def _checks_morale(combatant: Combatant) -> bool:
    return bool(combatant.sheet.get("morale", True))


def announce_morale(fight: Fight) -> None:
    table = fight.rules.tables["morale"]
    for kind, group in _groups(fight).items():
        left, percent = _standing(group)
        mark = len(table.cells) - table.index(percent)
        is_new = mark > fight.counters.get(f"morale {kind}", 0)
        if is_new and percent <= table.top and any(map(_checks_morale, left)):
            fight.counters = {**fight.counters, f"morale {kind}": mark}
            fight.emit("morale_due", numbers=(len(left), len(group)), words=(left[0].kind,))


def _group_called(fight: Fight, typed: str) -> list[Combatant]:
    groups = _groups(fight)
    found = [kind for kind in groups if kind == fold(typed)] or [
        k for k in groups if k.startswith(fold(typed))
    ]
    if len(found) > 1:
        raise AffrayError(f"{shown(typed)} could be {listed(groups[k][0].kind for k in found)}. Say which.")
    if not found:
        kinds = (group[0].kind for group in groups.values())
        raise AffrayError(f"Nobody is of the kind {shown(typed)}. {suggestion(typed, kinds)}")
    return groups[found[0]]


def _morale(fight: Fight, command: Command) -> None:
    group, table = _group_called(fight, command.text), fight.rules.tables["morale"]
    kind, (left, percent) = group[0].kind, _standing(group)
    if not left:
        raise AffrayError(f"No {kind} is still fighting.")
    if not any(map(_checks_morale, left)):
        fight.forbid(command, f"{kind} never checks morale")
    if percent > table.top:
        fight.forbid(
            command, f"{kind} has {len(left)} of {len(group)} left, and checks only from {table.top}%"
        )
    wavering = [one for one in left if _checks_morale(one)] or left
    needed = (Term(table.at(percent)[0], "table"), Term(-fight.rules.profile(wavering[0]).column, "hit dice"))
    mod = Term(command.args.get("mod", 0), "mod")
    roll = (fight.throw("roll", D6 * 2, wavering[0].id, f"needs {total(needed) - mod.value} or more"), mod)
    stands = total(roll) >= total(needed)
    fight.emit("morale_holds" if stands else "morale_breaks", sums=(roll, needed), words=(kind,))
    for one in () if stands else wavering:
        fight.set_status(one.id, "fled")


ACTIONS = (
    Action(
        "morale",
        "Morale",
        "M",
        _morale,
        (Slot("kind", "KIND", Field("kind", "name", "which group")),),
        (MOD, FORCE),
        (NamedRoll("roll"),),
    ),
    Action(
        "surprise", "Surprise", "S", _surprise, rolls=(NamedRoll("surprise", 6, each=True, by_name=True),)
    ),
)
