"""Taking a side on to the next encounter."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules.combat.entries import check_room
from affray.rules.combat.traits import check_sheet, powers_named
from affray.rules.errors import AffrayError
from affray.rules.model.aliases import introduced
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.state import State
from affray.rules.text import fold, shown, suggestion
from affray.rules.verbs.cast import SUMMONED
from affray.saves.disk import atomic
from affray.saves.disk.read import read_bytes
from affray.saves.encounters.encounter import load_encounter
from affray.saves.sessions.file_format import Heading, is_session
from affray.saves.sessions.history import History
from affray.saves.sessions.opening import begin, encounter_path, session_path, stale_warning, with_lock
from affray.saves.sessions.salvage import read_session
from affray.saves.sessions.session import Session


def _rested(combatant: Combatant) -> Combatant:
    """What was done to them by someone who is left behind doesn't go with them."""
    lasting = (one for one in combatant.effects if not (one.turns or one.sustained or one.side))
    effects = tuple(replace(effect, source=0) for effect in lasting)
    free = changed(combatant, side=combatant.true_side, home_side="", effects=effects)
    return changed(free, tally={}, counters={}, last_target=0, last_round=0, hp_dice="")


def _joined(source: State, side: str, start: State) -> State:
    if source.rules.game.id != start.rules.game.id:
        raise AffrayError(
            f"it is {start.rules.game.title}, but the fight to carry from is {source.rules.game.title}."
        )
    carried = {
        fold(one.name): _rested(one)
        for one in source.combatants.values()
        if fold(one.true_side) == fold(side) and SUMMONED not in one.counters
    }
    if not carried:
        raise AffrayError(f"there is no side {shown(side)} to carry. {suggestion(side, source.sides())}")
    spelling = next(iter(carried.values())).side
    theirs = (source.rules.power(name) for one in carried.values() for name in powers_named(one.sheet))
    # A power that the next fight defines for itself stays as it is there.
    own = (power for power in start.rules.powers.values() if power.origin == "house")
    rules = start.rules.with_powers([*theirs, *own])
    for one in carried.values():
        try:
            check_sheet(rules, one.sheet)
        except AffrayError as error:
            raise AffrayError(error.at(f"{one.name} doesn't fit its rules")) from None
    roster = []
    for one in map(start.combatants.__getitem__, start.order):
        if fold(one.name) in carried and fold(one.side) != fold(side):
            raise AffrayError(f"it has a {one.name} of its own, on the side {one.side}. Rename one.")
        roster.append(
            carried.pop(fold(one.name), changed(one, side=spelling) if fold(one.side) == fold(side) else one)
        )
    check_room(len(roster), len(carried))
    numbered = {
        number: changed(one, id=number, last_target=0)
        for number, one in enumerate([*carried.values(), *roster], 1)
    }
    return State(rules, introduced(numbered), order=tuple(numbered))


def is_under_way(path: Path) -> bool:
    with suppress(AffrayError):
        return atomic.exists(session_path(path)) and read_session(session_path(path)).history.state.round > 0
    return False


def _as_prepared(to: Path, notices: list[str]) -> tuple[Heading, State, int]:
    """The fight before its start: as it was made ready in the app, or else as its encounter has it."""
    target, source = session_path(to), None if is_session(to) else to
    if atomic.exists(target):
        try:
            saved = read_session(target)
        except AffrayError:
            if source is None:
                raise
        else:
            source = source or encounter_path(target, saved.heading)
            if (ready := saved.history.prepared()) or source is None:
                stale = stale_warning(target, saved.heading)
                notices += [f"{stale} They join the fight as it was prepared in the app."] * bool(stale)
                return saved.heading, saved.history.state_at(ready), saved.history.drawn(ready)
    encounter = load_encounter(source or to)
    notices += encounter.warnings
    saved = begin(encounter)
    return saved.heading, saved.history.start, saved.history.start_drawn


def carry(source: State, side: str, to: Path) -> Session:
    """The fight's new session, saved. The carried take the place of any of the same name."""
    if not atomic.exists(session_path(to)):
        read_bytes(to)  # a mistyped name gets its message before any lock file is made

    def make() -> Session:
        notices: list[str] = []
        heading, prepared, drawn = _as_prepared(to, notices)
        try:
            session = Session(session_path(to), heading, History(_joined(source, side, prepared), drawn))
        except AffrayError as error:
            raise AffrayError(error.at(str(to))) from None
        session.notices += notices
        return session

    session = with_lock(session_path(to), make)
    try:
        session.save()
    except AffrayError:
        session.close()
        raise
    return session
