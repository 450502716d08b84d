"""Taking a side on to the next encounter."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.campaign.clock import at_pace, with_pace
from affray.rules.campaign.crossing import moved, rows_needed, with_no_clock
from affray.rules.combat.entries import check_room
from affray.rules.combat.fight import SUMMONED
from affray.rules.combat.surprise import catch_unready
from affray.rules.combat.traits import check_sheet, powers_of
from affray.rules.dice.sources import SeededDice
from affray.rules.engine import fight_from
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.aliases import introduced
from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.model.state import State
from affray.rules.text import fold, listed, shown, suggestion
from affray.saves.campaign.finding import id_of
from affray.saves.disk import atomic
from affray.saves.disk.paths import unused_name
from affray.saves.disk.read import read_bytes
from affray.saves.encounters.encounter import load_encounter
from affray.saves.sessions.file_format import Heading, header_text, is_session, opening_text
from affray.saves.sessions.history import History
from affray.saves.sessions.opening import begin, encounter_path, session_path, stale_warning, with_lock
from affray.saves.sessions.salvage import Saved, read_session
from affray.saves.sessions.session import Session


def joined(
    rules: Rulebook, party: Sequence[Combatant], start: State, surprised: Collection[str] = ()
) -> State:
    if rules.game.id != start.rules.game.id:
        raise AffrayError(f"it is {start.rules.game.title}, but the party is of {rules.game.title}.")
    carried, side = {fold(one.name): one for one in party}, party[0].true_side
    theirs = (power for one in party for power in powers_of(rules, one.sheet))
    # A power that the next fight defines for itself stays as it is there.
    own = (power for power in start.rules.powers.values() if power.origin == "house")
    joint = start.rules.with_powers([*theirs, *own])
    if rows := rows_needed(party, rules, joint):
        joint = joint.amended({}, rows)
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
    everyone, theirs_by_name = dict(enumerate([*carried.values(), *roster], 1)), {one.name for one in party}
    ids = {one.id: number for number, one in everyone.items() if one.name in theirs_by_name}
    numbered = {
        number: at_pace(moved(one, ids), rules.rounds_per_turn, joint.rounds_per_turn)
        if one.name in theirs_by_name
        else changed(one, id=number)
        for number, one in everyone.items()
    }
    fight = fight_from(State(joint, introduced(joint, numbered), order=tuple(numbered)), SeededDice(0))
    catch_unready(fight, surprised)
    return fight.state()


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


class _Prepared(NamedTuple):
    heading: Heading
    state: State
    drawn: int
    notes: Sequence[str] = ()  # the commands that wrote them


def _preparation(saved: Saved) -> int:
    """How many of its steps made it ready. Once a campaign's party is in, a wound is play."""
    history = saved.history
    steps = range(1, history.prepared() + 1)
    wounds = (n for n in steps if any(one.is_a(kinds.HARM, kinds.LAST_HARM) for one in history.events(n)))
    return next(wounds, steps.stop) - 1 if saved.heading.campaign else len(steps)


def _as_prepared(to: Path, saved: Saved | None, game: GameData, notices: list[str]) -> _Prepared:
    """The fight before its start: as it was made ready in the app, or else as its encounter has it."""
    source = None if is_session(to) else to
    if saved:
        source = source or encounter_path(saved.path, saved.heading)
        history, ready, stale = saved.history, _preparation(saved), stale_warning(saved.path, saved.heading)
        if ready or source is None or (saved.heading.carried and not stale):
            if stale:
                notices.append(f"{stale} They join the fight as it was prepared in the app.")
            steps = map(history.step, range(1, ready + 1))
            notes = [step.command for step in steps if any(event.is_a(kinds.NOTE) for event in step.events)]
            return _Prepared(saved.heading, history.state_at(ready), history.drawn(ready), notes)
    encounter = load_encounter(source or to, game)
    notices += encounter.warnings
    saved = begin(encounter)
    return _Prepared(saved.heading, saved.history.start, saved.history.start_drawn)


def _set_aside(saved: Saved) -> None:
    """A campaign's fight keeps its record and its id when its encounter is fought again."""
    history, heading = saved.history, replace(saved.heading, id=id_of(saved.path))
    header = header_text(heading, history)
    text = (opening_text(history, history.position, header), header.data, history.text)
    atomic.write_atomically(unused_name(saved.path, "fought"), text)


def carry(source: State, side: str, to: Path) -> Session:
    return bring(source.rules, list(map(with_no_clock, side_of(source, side))), to, FromCampaign())


class FromCampaign(NamedTuple):
    path: str = ""  # from the fight's session
    fight_id: str = ""
    staying_behind: Collection[str] = ()  # members whom the encounter may list too
    fought: Collection[str] = ()  # the ids of its earlier fights
    surprised: Collection[str] = ()  # sides


def bring(rules: Rulebook, party: Sequence[Combatant], to: Path, campaign: FromCampaign) -> Session:
    """The fight's new session, saved. The party replaces any of the same name."""
    target = session_path(to)
    if not atomic.exists(target):
        read_bytes(to)  # a mistyped name gets its message before any lock file is made

    def make() -> Session:
        old, notices = None, list[str]()
        try:
            old = read_session(target) if atomic.exists(target) else None
        except AffrayError:
            if is_session(to):
                raise
        prepared = _as_prepared(to, old, rules.game, notices)
        heading = replace(
            prepared.heading,
            carried=tuple(one.name for one in party),
            campaign=campaign.path,
            id=campaign.fight_id,
            fixed=len(prepared.notes),
        )
        try:
            gone = {*prepared.heading.carried, *campaign.staying_behind}
            ready = _without(prepared.state, party[0].true_side, gone)
            if campaign.path:
                ready = replace(ready, rules=with_pace(ready.rules, rules.rounds_per_turn))
            start = joined(rules, party, ready, campaign.surprised)
            session = Session(target, heading, History(start, prepared.drawn))
        except AffrayError as error:
            raise AffrayError(error.at(str(to))) from None
        for note in prepared.notes:
            session.run(note)
        if old and (old.heading.campaign or id_of(target) in campaign.fought):
            _set_aside(old)
            if not old.damage:  # so no second copy is kept
                session.store.was_read(read_bytes(target, limits.SESSION_BYTES), atomic.signature(target))
                session.store.changed(0)
        own = {power for one in party for power in powers_of(rules, one.sheet)}
        if replaced := sorted(power.name for power in own if start.rules.power(power.name) != power):
            notices.append(
                f"This fight has its own {listed(replaced)}. While it lasts, the party uses that too."
            )
        session.notices += notices
        return session

    session = with_lock(target, make)
    try:
        session.save()
    except AffrayError:
        session.close()
        raise
    return session
