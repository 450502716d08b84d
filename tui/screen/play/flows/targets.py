"""Picking one combatant or several."""

from collections.abc import Iterable, Sequence
from typing import Literal

from affray.rules.model.combatant import Combatant
from affray.rules.text import listed
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.question import Option

Group = list[Combatant]


def names_label(combatants: Sequence[Combatant]) -> str:
    """Name combatants briefly. Many of one kind are given as the kind and a count."""
    if len(combatants) > 2 and len({one.kind for one in combatants}) == 1:
        return f"{combatants[0].kind} ×{len(combatants)}"
    return listed((one.name for one in combatants), 2)


def option_for(one: Combatant, value: object = None) -> Option:
    """Make the option that picks one combatant."""
    return Option(one.name, one if value is None else value, f"{one.side}, {one.hp}/{one.max_hp}", one.id)


def grouped_by(combatants: Iterable[Combatant], by: Literal["kind", "side"]) -> list[Option]:
    """Make an option for each side, or for each kind that has several members."""
    groups: dict[tuple[str, str], Group] = {}
    for one in combatants:
        groups.setdefault((one.side, getattr(one, by)), []).append(one)
    return [
        Option(f"{name} ×{len(group)}", group, listed(one.name for one in group))
        for (_, name), group in groups.items()
        if by == "side" or len(group) > 1
    ]


def marked_option(view: Controller) -> list[Option]:
    """Make the option for the marked combatants, if there are any."""
    if not view.marked:
        return []
    return [Option(f"marked ×{len(view.marked)}", view.subjects())]


def target_options(view: Controller, likely: Group, others: Group, groups_first: bool) -> list[Option]:
    """Offer the marked, then the `likely`, then the others. The hidden join no group."""

    def options(candidates: Group) -> list[Option]:
        present = [one for one in candidates if not one.hidden and one.status == "active"]
        kinds = grouped_by(present, "kind")
        sides = grouped_by(present, "side")
        groups = [
            *kinds,
            *(
                side
                for side in sides
                if len(side.value) > 1 and all(side.value != kind.value for kind in kinds)
            ),
        ]
        singles = [option_for(one, [one]) for one in candidates]
        return groups + singles if groups_first else singles + groups

    return [*marked_option(view), *options(likely), *options(others)]
