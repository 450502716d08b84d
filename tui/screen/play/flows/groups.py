"""A whole group's attack, as one step."""

from affray.rules.combat.action import Action
from affray.rules.combat.attacks import TOGETHER
from affray.rules.combat.readiness import screened
from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.model.combatant import Combatant
from affray.rules.model.fields import Field
from affray.rules.model.state import State
from affray.rules.syntax.builder import group_word, line_of
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.commands import choice_inputs
from affray.tui.screen.play.flows.targets import Group, grouped_by, marked_option, names_label, option_for
from affray.tui.screen.prompts.editor import Input, filled
from affray.tui.screen.prompts.question import Option, Question, narrowing


def _hidden_with(state: State, actor: Combatant) -> Option:
    """Make the option for the hidden combatants of the actor's kind and side."""
    group = [
        one
        for one in state.combatants.values()
        if one.hidden and one.status == "active" and (one.kind, one.side) == (actor.kind, actor.side)
    ]
    return Option(f"hidden {actor.kind} ×{len(group)}", group)


def group_attack(view: Controller) -> None:
    """Ask which group attacks and whom, and run it as one step."""
    state = view.state
    actor = view.actor()
    game = game_of(view.state.rules)
    # The hidden join a group attack, on either end, only when the GM picks them or they are up.
    present = [one for one in state.combatants.values() if one.status == "active" and not one.hidden]
    strikes = {a.verb: a for a in game.actions if [slot.several for slot in a.slots] == [True, True]}
    if not strikes:
        raise AffrayError("This game has no attack that a group can make.")
    usual = next(iter(strikes.values()))
    manner = Input(
        Field(
            "with",
            "choice",
            "left empty, a rear rank shoots and others strike",
            choices=tuple(strikes),
            label="kind of attack",
        )
    )

    def likeliest_strike(group: Group) -> Action:
        from_the_rear = [strikes[verb] for verb in game.rear_verbs if verb in strikes]
        behind = screened(state.rules, present)
        if from_the_rear and all(one.id in behind for one in group):
            return from_the_rear[0]
        return usual

    def likelihood(option: Option) -> tuple[bool, ...]:
        group: Group = option.value
        spent = all(usual.barred and usual.barred(state.rules, one) for one in group)
        out_of_turn = someone_is_up and group[0].side != actor.side
        return out_of_turn, spent, state.rules.is_players(group[0].side), actor not in group

    someone_is_up = bool(view.out_of_turn or state.turn)
    groups = [*grouped_by(present, "kind"), *grouped_by(present, "side")]
    if someone_is_up and actor.hidden and actor.status == "active":
        groups.append(_hidden_with(state, actor))
    attackers = marked_option(view) + sorted(groups, key=likelihood)

    def choose_targets(group: Group) -> None:
        if manner.value:
            action = strikes[manner.field.read(manner.value)]
        else:
            action = likeliest_strike(group)
        inputs = choice_inputs(action)
        if any(game.usual_blows(state.rules, one) > 1 for one in group):
            inputs.append(Input(TOGETHER, True))
        enemies = [one for one in present if one.side != group[0].side]
        if not enemies:
            raise AffrayError("They have no enemy in sight.")

        behind = screened(state.rules, present) if action.melee else set()
        enemies.sort(key=lambda one: one.id in behind)

        def accept(targets: Group) -> None:
            named = group_word(state, group), group_word(state, targets)
            view.submit(line_of(action.verb, *named, args=filled(inputs)), then=view.unmark)

        options = [
            *grouped_by(enemies, "side"),
            *grouped_by(enemies, "kind"),
            *(option_for(one, [one]) for one in enemies),
        ]
        view.ask(
            Question(
                f"{names_label(group)}: {action.title.lower()}", accept, narrowing(options), choices=inputs
            )
        )

    view.ask(Question("Group", choose_targets, narrowing(attackers), choices=[manner]))
