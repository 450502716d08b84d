"""A whole group's attack, as one step."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from affray.rules.errors import AffrayError
from affray.rules.fields import Field
from affray.rules.state import Combatant, State
from affray.rules.text import listed, quote
from affray.tui.screen.flows.commands import choice_inputs, choice_words, names_word, option_for
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.question import Option, Question, narrowing

if TYPE_CHECKING:
    from affray.tui.screen.views.fight import FightView

Group = list[Combatant]


def _grouped(combatants: Iterable[Combatant], by: str) -> list[Option]:
    groups: dict[tuple[str, str], Group] = {}
    for one in combatants:
        groups.setdefault((one.side, getattr(one, by)), []).append(one)
    return [
        Option(f"{name} ×{len(group)}", group, listed(one.name for one in group))
        for (_, name), group in groups.items()
        if by == "side" or len(group) > 1
    ]


def _word(state: State, group: Group) -> str:
    side = [one for one in state.combatants.values() if one.side == group[0].side and one.status == "active"]
    return quote(f"@{group[0].side}") if side == group else names_word(group)


def group_attack(view: "FightView") -> None:
    state, actor = view.state, view.actor()
    # The hidden join a group attack, on either end, only when the GM picks them.
    present = [one for one in state.combatants.values() if one.status == "active" and not one.hidden]
    strikes = {
        a.verb: a for a in state.rules.game.actions if [slot.several for slot in a.slots] == [True, True]
    }
    if not strikes:
        raise AffrayError("This game has no attack that a group can make.")
    usual = next(iter(strikes.values()))
    manner = Input(Field("with", "choice", "the kind of attack", usual.verb, choices=tuple(strikes)))
    players_side = state.rules.options["players_side"]

    def likelihood(option: Option) -> tuple[bool, ...]:
        group: Group = option.value
        spent = all(usual.barred and usual.barred(state.rules, one) for one in group)
        return spent, group[0].side == players_side, actor not in group

    marked = [Option(f"marked ×{len(view.marked)}", view.subjects())] if view.marked else []
    attackers = marked + sorted([*_grouped(present, "kind"), *_grouped(present, "side")], key=likelihood)

    def choose_targets(group: Group) -> None:
        action = strikes[manner.field.read(manner.value or manner.field.default)]
        inputs = choice_inputs(action)
        enemies = [one for one in present if one.side != group[0].side]
        if not enemies:
            raise AffrayError("They have no enemy in sight.")

        def accept(targets: Group) -> None:
            view.submit(f"{action.verb} {_word(state, group)} {_word(state, targets)}{choice_words(inputs)}")
            view.marked = set()

        options = [
            *_grouped(enemies, "side"),
            *_grouped(enemies, "kind"),
            *(option_for(one, [one]) for one in enemies),
        ]
        view.ask(Question(f"{len(group)} {action.verb}", accept, narrowing(options), choices=inputs))

    view.ask(Question("Group", choose_targets, narrowing(attackers), choices=[manner]))
