"""Taking a side on to the next encounter."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules.campaign.rest import off_the_field
from affray.rules.combat.entries import check_room
from affray.rules.combat.traits import check_sheet, powers_named
from affray.rules.errors import AffrayError
from affray.rules.model.aliases import introduced
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.rulebook import Rulebook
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


def _joined(rules: Rulebook, party: Sequence[Combatant], start: State) -> State:
    if rules.game.id != start.rules.game.id:
        raise AffrayError(f"it is {start.rules.game.title}, but the party is of {rules.game.title}.")
    carried, side = {fold(one.name): off_the_field(one) for one in party}, party[0].true_side
    theirs = (rules.power(name) for one in party for name in powers_named(one.sheet))
    # A power that the next fight defines for itself stays as it is there.
    own = (power for power in start.rules.powers.values() if power.origin == "house")
    joint = start.rules.with_powers([*theirs, *own])
    for one in party:
        try:
            check_sheet(joint, one.sheet)
        except AffrayError as error:
            raise AffrayError(error.at(f"{one.name} doesn't fit its rules")) from None
    roster = []
    for one in map(start.combatants.__getitem__, start.order):
        if fold(one.name) in carried and fold(one.side) != fold(side):
            raise AffrayError(f"it has a {one.name} of its own, on the side {one.side}. Rename one.")
        staying = changed(
            one, effects=tuple(replace(effect, source=0) for effect in one.effects), last_target=0
        )
        roster.append(
            carried.pop(
                fold(one.name), changed(staying, side=side) if fold(one.side) == fold(side) else staying
            )
        )
    check_room(len(roster), len(carried))
    numbered = {number: changed(one, id=number) for number, one in enumerate([*carried.values(), *roster], 1)}
    return State(joint, introduced(numbered), order=tuple(numbered))


def side_of(state: State, side: str) -> list[Combatant]:
    party = [
        one
        for one in state.combatants.values()
        if fold(one.true_side) == fold(side) and SUMMONED not in one.counters
    ]
    if not party:
        raise AffrayError(f"there is no side {shown(side)}. {suggestion(side, state.sides())}")
    return party


def _without(state: State, side: str, names: Iterable[str]) -> State:
    gone = {fold(name) for name in names}
    staying = {
        who: one
        for who, one in state.combatants.items()
        if fold(one.name) not in gone or fold(one.side) != fold(side)
    }
    return replace(state, combatants=staying, order=tuple(who for who in state.order if who in staying))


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
            ready, stale = saved.history.prepared(), stale_warning(target, saved.heading)
            if ready or source is None or (saved.heading.carried and not stale):
                notices += [f"{stale} They join the fight as it was prepared in the app."] * bool(stale)
                return saved.heading, saved.history.state_at(ready), saved.history.drawn(ready)
    encounter = load_encounter(source or to)
    notices += encounter.warnings
    saved = begin(encounter)
    return saved.heading, saved.history.start, saved.history.start_drawn


def carry(source: State, side: str, to: Path) -> Session:
    return bring(source.rules, side_of(source, side), to)


def bring(
    rules: Rulebook, party: Sequence[Combatant], to: Path, campaign: str = "", absent: Iterable[str] = ()
) -> Session:
    """The fight's new session, saved. The party replaces any of the same name, and the `absent` go."""
    if not atomic.exists(session_path(to)):
        read_bytes(to)  # a mistyped name gets its message before any lock file is made

    def make() -> Session:
        notices: list[str] = []
        heading, prepared, drawn = _as_prepared(to, notices)
        try:
            names = tuple(one.name for one in party)
            gone = {*heading.carried, *absent}
            start = _joined(rules, party, _without(prepared, party[0].true_side, gone))
            session = Session(
                session_path(to), replace(heading, carried=names, campaign=campaign), History(start, drawn)
            )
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
