"""An old session as a history of today's."""

from msgspec.structs import replace

from affray.rules.combat.scene import BY_ITEM
from affray.rules.history.changes import after_changes
from affray.rules.history.history import History
from affray.rules.history.steps import Counts
from affray.rules.model import kinds
from affray.rules.model.combatant import FELLED, changed
from affray.rules.model.state import State
from affray.saves.journal.saved import new_history
from affray.saves.migrations.old_files import OldFile
from affray.saves.migrations.old_states import OldState
from affray.saves.migrations.old_steps import OldStep
from affray.saves.migrations.steps import todays_step


def _after(step: OldStep, before: State) -> State:
    """The state after the step, with who felled whom, which old formats held only in the events."""
    state = step.after(OldState(before, None)).state
    roster = dict(state.combatants)
    for event in step.events:
        if event.kind in FELLED and event.target in roster:
            victor = event.who or roster[event.target].felled_by or 0
            roster[event.target] = changed(
                roster[event.target], felled_by=victor, felled_by_item=BY_ITEM in event.words
            )
        elif event.is_a(kinds.ACTIVE) and event.target in roster:
            roster[event.target] = changed(roster[event.target], felled_by=None, felled_by_item=False)
    return replace(state, combatants=roster)


def _dealt_anew(old: OldFile) -> dict[int, int]:
    """The last correction of each step whose dice format 2 dealt out anew, ignoring their owners."""
    return {
        earlier: number
        for number, step in enumerate(old.steps, 1)
        for earlier, version in step.revised.items()
        if version.rolls and not any(roll.owner for roll in version.rolls)
    }


def fight_history(old: OldFile) -> History:
    """The session's history, with the same steps under the same numbers, and the same position."""
    history = new_history(old.start.state, old.drawn)
    dealt_anew = _dealt_anew(old)
    for number, step in enumerate(old.steps, 1):
        revised = {}
        if step.revised:
            state = history.state_at(min(step.revised) - 1)
            for earlier in range(min(step.revised), number):
                version = step.revised.get(earlier)
                if version:
                    before, state = state, _after(version, state)
                    is_outdated = dealt_anew.get(earlier, 0) > number
                    revised[earlier] = replace(todays_step(version, before, state), rebuilt=is_outdated)
                else:
                    state = after_changes(state, history.changes(earlier))
        else:
            state = _after(step, history.state)
        counts = Counts(step.drawn, history.counts(number - 1).last_id)
        converted = replace(todays_step(step, history.state, state), rebuilt=number in dealt_anew)
        history.record(number - 1, converted, state, counts, revised)
    history.seek(old.position)
    return history
