"""Taking a side on to the next encounter."""

from pathlib import Path

from affray.rules.combat.entries import check_room
from affray.rules.errors import AffrayError
from affray.rules.model.aliases import introduced
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.state import State
from affray.rules.text import fold, shown, suggestion
from affray.saves.disk.paths import session_beside
from affray.saves.encounters.encounter import load_encounter
from affray.saves.sessions.file_format import is_session
from affray.saves.sessions.history import History
from affray.saves.sessions.opening import begin, with_lock
from affray.saves.sessions.session import Session


def _rested(combatant: Combatant) -> Combatant:
    lasting = tuple(effect for effect in combatant.effects if not effect.turns)
    return changed(combatant, effects=lasting, tally={}, counters={}, last_target=0, last_round=0, hp_dice="")


def _joined(source: State, side: str, start: State) -> State:
    if source.rules.game.id != start.rules.game.id:
        raise AffrayError(
            f"it is {start.rules.game.title}, but the fight to carry from is {source.rules.game.title}."
        )
    carried = {
        fold(one.name): _rested(one) for one in source.combatants.values() if fold(one.side) == fold(side)
    }
    if not carried:
        raise AffrayError(f"there is no side {shown(side)} to carry. {suggestion(side, source.sides())}")
    spelling = next(iter(carried.values())).side
    for one in carried.values():
        try:
            start.rules.game.profile(start.rules, one.sheet)
        except AffrayError as error:
            raise AffrayError(error.at(f"{one.name} doesn't fit its rules")) from None
    roster = []
    for one in start.combatants.values():
        if fold(one.name) in carried and fold(one.side) != fold(side):
            raise AffrayError(f"it has a {one.name} of its own, on the side {one.side}. Rename one.")
        roster.append(
            carried.pop(fold(one.name), changed(one, side=spelling) if fold(one.side) == fold(side) else one)
        )
    check_room(len(roster), len(carried))
    numbered = {number: changed(one, id=number) for number, one in enumerate([*carried.values(), *roster], 1)}
    return State(start.rules, introduced(numbered), order=tuple(numbered))


def carry(source: State, side: str, to: Path) -> Session:
    """The encounter's new session, saved. The carried take the place of any of the same name."""
    if is_session(to):
        raise AffrayError(f"{to}: it is a session. Name the encounter to carry them into.")
    encounter = load_encounter(to)
    saved = begin(encounter)
    try:
        history = History(_joined(source, side, saved.history.start), saved.history.start_drawn)
    except AffrayError as error:
        raise AffrayError(error.at(str(to))) from None
    session = with_lock(session_beside(to), lambda: Session(saved.path, saved.heading, history))
    session.notices += encounter.warnings
    try:
        session.save()
    except AffrayError:
        session.close()
        raise
    return session
