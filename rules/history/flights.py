"""Who flees, or surrenders, in a step that a correction runs again."""

from msgspec.structs import replace

from affray.rules.combat.readiness import unable
from affray.rules.errors import AffrayError
from affray.rules.history.rerun import recorded_command
from affray.rules.history.steps import Step
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.state import State


def _able(state: State) -> set[int]:
    return {one.id for one in state.combatants.values() if one.status == "active" and not one.helpless()}


def _of_the_party(state: State, ids: set[int]) -> set[int]:
    return {who for who in ids if state.rules.is_players(state.combatants[who].side)}


def changed_flight(step: Step, then: State, now: State) -> Command | None:
    """The step's command, if it is a flight that other people take part in `now` than its line names.

    Whoever can no longer run stays. If it took the last of the party `then`, it takes all of them now.
    Raises AffrayError if nobody is left to go.
    """
    gone = {event.target for event in step.events if event.is_a(kinds.FLED, kinds.SURRENDERED)}
    if not gone or now.between_fights:
        return None
    # The line may name a member who has died since, and so is not in this fight.
    command = recorded_command(step, replace(now, combatants={**now.combatants, **now.aside}))
    if command.verb != "set" or len(command.args) > 1:
        return None
    able_then, able_now = _able(then), _able(now)
    stopped = (able_then - able_now) | set(now.aside)
    leaving = [who for who in command.who if who not in stopped]
    party_then = _of_the_party(then, able_then)
    if party_then and party_then <= gone:
        leaving += sorted(_of_the_party(now, able_now).difference(leaving))
    if not leaving:
        first = now.anyone(command.who[0])
        raise AffrayError(f"{first.name} {unable(first) or 'is absent'}.")
    if tuple(leaving) == command.who:
        return None
    return replace(command, who=tuple(leaving))
