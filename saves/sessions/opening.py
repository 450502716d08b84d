"""Opening a fight or a campaign to play it, and leaving it safely."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.history.changes import after_changes
from affray.rules.history.history import History
from affray.rules.model.rulebook import GameData
from affray.saves.content.encounter import encounter_text, load_encounter
from affray.saves.content.games.finding import game_ids, sample_text
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import is_campaign, session_beside, unused_name
from affray.saves.disk.read import read_buffer, read_bytes
from affray.saves.journal.backups import advising_if_lost
from affray.saves.journal.header import Heading
from affray.saves.journal.saved import new_history
from affray.saves.sessions.reading import (
    begin,
    check_is_campaign,
    encounter_path,
    parse_saved,
    read_saved,
    session_path,
    stale_warning,
)
from affray.saves.sessions.session import Session


class _PlayedElsewhere(Exception):
    """The file is a copy of a campaign's present fight."""

    def __init__(self, campaign: Path) -> None:
        self.campaign = campaign


def with_lock(path: Path, make: Callable[[], Session]) -> Session:
    """Take the file's lock, and then make its session. A folder that can't be written doesn't stop play."""
    try:
        lock = atomic.take_lock(path)
    except atomic.NotSaved:
        lock = None
    try:
        session = make()
    except BaseException:
        atomic.release_lock(lock)
        raise
    session.store.lock = lock
    return session


def _resume(path: Path) -> Session:
    """Open a saved file. One that is damaged, or of an earlier format, is kept at the next save."""
    signature, data = atomic.signature(path), read_buffer(path, limits.SESSION_BYTES)
    saved = parse_saved(path, data)
    if saved.campaign and saved.is_present_fight:
        raise _PlayedElsewhere(saved.campaign)
    session = Session(path, saved.heading, saved.history, saved.header)
    session.stale = stale_warning(path, saved.heading)
    session.notices += filter(None, [saved.damage, *saved.warnings])
    if saved.header:
        session.store.holds_the_history(signature)
    else:
        session.store.was_read_from(data, signature)
    if saved.damage:
        session.store.keep(bytes(data), "The damaged file")
        session.store.changed(0)
    elif saved.converted:
        session.store.keep(bytes(data), "The file that an earlier Affray saved")
    return session


def first_steps(history: History, count: int) -> History:
    """A new history of the first steps, with any corrections worked into the steps that they revised."""
    copy = new_history(history.start, history.start_drawn)
    for number in range(1, count + 1):
        step = history.step(number)
        changes = history.changes(number)
        state = after_changes(copy.state, changes)
        copy.record(number - 1, replace(step, changes=changes), state, history.counts(number))
    return copy


def _afresh(given: Path, target: Path) -> Session:
    old = None
    if target == given:
        old = read_saved(target)
    else:
        with suppress(AffrayError):
            old = read_saved(target)
    source = encounter_path(target, old.heading) if old and target == given else given
    if old and source is None:
        return Session(target, old.heading, first_steps(old.history, old.heading.fixed))
    # The old session's copy serves only if the game is gone: a fault in an edited one must be told.
    game = old.history.start.rules.game if old else None
    saved = begin(load_encounter(source or given, game if game and game.id not in game_ids() else None))
    session = Session(target, saved.heading, saved.history)
    session.notices += saved.warnings
    return session


def open_session(path: str | os.PathLike[str], fresh: bool = False) -> Session:
    """Resume a campaign or a fight, or begin the fight. `fresh` begins it again, and keeps the old one."""
    given = Path(path)
    target = session_path(given)
    with advising_if_lost(given):
        if not atomic.exists(target):
            read_bytes(given)  # a mistyped name gets its message before any lock file is made
        if not atomic.exists(target) or (fresh and not is_campaign(target)):
            return with_lock(target, lambda: _afresh(given, target))
    try:
        return with_lock(target, lambda: _resume(target))
    except _PlayedElsewhere as elsewhere:
        session = open_campaign(elsewhere.campaign)
    session.notices.append(f"That fight is now played in its campaign, {session.path.name}.")
    return session


def open_campaign(path: Path) -> Session:
    """As `open_session`, but anything that is no campaign is refused."""
    check_is_campaign(path)
    return open_session(path)


def branch(saved_at: Path, heading: Heading, history: History, position: int) -> Session:
    """A new session that holds the first steps of another."""
    path, copy = unused_name(saved_at, "branch"), first_steps(history, position)
    return with_lock(path, lambda: Session(path, Heading(heading.title, heading.seed), copy))


def demo_path(game: GameData) -> Path:
    """The GM's own copy of a game's demo, made if it isn't there."""
    path = folders.fights_folder() / f"demo-{game.id}.toml"
    if not atomic.exists(path):
        atomic.write_new(path, sample_text(game, "demo.toml"))
    return path


def new_encounter(title: str, game: GameData, text: str = "", folder: Path | None = None) -> Path:
    """An encounter file, by default in the fights folder: empty, unless `text` is given."""
    stem, folder = folders.file_stem(title), folder or folders.fights_folder()
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.toml" for number in range(1, 10**9))
    path = next(one for one in names if not (atomic.exists(one) or atomic.exists(session_beside(one))))
    atomic.write_new(path, text or encounter_text(title, game, ()))
    return path


class Farewell(NamedTuple):
    """Where a session that has been left is."""

    text: str
    is_routine: bool = False  # it only had to be saved


def rescue(session: Session) -> Farewell:
    """Get a session that is being left on to disk, somewhere."""
    what = "campaign" if session.state.campaign else "fight"
    with suppress(AffrayError):
        session.save()
        return Farewell(f"The {what} is saved in {session.path}", is_routine=True)
    import tempfile

    original = session.path
    for folder in (folders.fights_folder, lambda: Path(tempfile.gettempdir())):
        with suppress(AffrayError, OSError):
            session.save_as(unused_name(folder() / original.name, "rescued"))
            return Farewell(f"{original} could not be written. The {what} is rescued in {session.path}")
    return Farewell(
        f"{original} could not be written, nor could a rescue copy. It holds the {what} as last saved."
    )
