"""From a path to a fight: finding the session, or beginning one from the encounter."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.game import Game
from affray.rules.rulebook import Rulebook
from affray.saves import home, storage
from affray.saves.encounter import Encounter, encounter_text, load_encounter
from affray.saves.history import History
from affray.saves.session import Session
from affray.saves.session_file import Heading, Saved, is_session, parse_session, read_session
from affray.saves.toml_reader import read_bytes


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(6))


def begin(encounter: Encounter) -> Saved:
    """A session of no steps, not yet on disk."""
    seed = fresh_seed() if encounter.seed is None else encounter.seed
    heading = Heading(encounter.title, seed, encounter.sources)
    return Saved(storage.session_beside(encounter.path), heading, History(*encounter.start(seed)))


def session_path(path: Path) -> Path:
    return path if is_session(path) else storage.session_beside(path)


def encounter_path(saved_at: Path, heading: Heading) -> Path | None:
    """The encounter that a session began from, if it is still beside it."""
    path = saved_at.parent / (storage.stem_of(saved_at) + ".toml")
    if not storage.exists(path) and heading.sources:
        path = saved_at.parent / next(iter(heading.sources))
    return (
        path
        if heading.sources and storage.session_beside(path) == saved_at and storage.exists(path)
        else None
    )


def stale_warning(saved_at: Path, heading: Heading) -> str:
    """What to say if the encounter, or the house rules that it names, changed after the session began."""
    if (encounter := encounter_path(saved_at, heading)) is None:
        return ""
    for index, (name, checksum) in enumerate(heading.sources.items()):
        path = saved_at.parent / name if index else encounter
        try:
            if zlib.crc32(read_bytes(path)) != checksum:
                return f"{path.name} has changed since this session began."
        except AffrayError:
            continue  # the session stands alone
    return ""


def going_on(stale: str) -> list[str]:
    """A stale warning, if there is one, as it is told where nobody can be asked what to do."""
    return [f"{stale} It goes on as it was; --fresh starts again."] if stale else []


def read_fight(path: Path) -> tuple[Saved, list[str]]:
    """The fight at a path and any warnings, taking no lock and writing nothing."""
    if is_session(path) or storage.exists(storage.session_beside(path)):
        saved = read_session(session_path(path))
        return saved, [*filter(None, [saved.damage]), *going_on(stale_warning(saved.path, saved.heading))]
    encounter = load_encounter(path)
    return begin(encounter), list(encounter.warnings)


def with_lock(path: Path, make: Callable[[], Session]) -> Session:
    """Read only once the lock is held. A folder that can't be written doesn't stop play."""
    try:
        lock = storage.take_lock(path)
    except storage.NotSaved:
        lock = None
    try:
        session = make()
    except BaseException:
        storage.release_lock(lock)
        raise
    session.lock = lock
    return session


def _resume(path: Path) -> Session:
    on_disk, data = storage.signature(path), read_bytes(path, limits.SESSION_BYTES)
    saved = parse_session(path, data)
    session = Session(path, saved.heading, saved.history)
    session.on_disk, session.unsaved = on_disk, bool(saved.damage)
    session.stale = stale_warning(path, saved.heading)
    if saved.damage:
        session.notices.append(saved.damage)
        session.keep(data, "The damaged file")
    return session


def open_session(path: str | os.PathLike[str], fresh: bool = False) -> Session:
    """Resume the fight in an encounter's session, or begin it. `fresh` begins again and keeps the old one."""
    given = Path(path)
    target = session_path(given)
    if not storage.exists(target):
        read_bytes(given)  # a mistyped name gets its message before any lock file is made

    def make() -> Session:
        if storage.exists(target) and not fresh:
            return _resume(target)
        source: Path | None = given
        if target == given:
            saved = read_session(target)
            if (source := encounter_path(target, saved.heading)) is None:
                return Session(target, saved.heading, History(saved.history.start, saved.history.start_drawn))
        encounter = load_encounter(source or given)
        saved = begin(encounter)
        session = Session(target, saved.heading, saved.history)
        session.notices += encounter.warnings
        return session

    return with_lock(target, make)


def branch(saved_at: Path, heading: Heading, history: History, position: int) -> Session:
    """A new session that holds the first steps of another."""
    path = storage.unused_name(saved_at, "branch")
    copy = History(history.start, history.start_drawn)
    copy.load(history.blocks(position))
    return with_lock(path, lambda: Session(path, replace(heading, sources={}), copy))


def demo_path(game: Game) -> Path:
    """The GM's own copy of a game's demo, made if it isn't there."""
    path = home.fights_folder() / f"demo-{game.id}.toml"
    if not storage.exists(path):
        storage.write_new(path, (game.folder / "demo.toml").read_text(encoding="utf-8"))
    return path


def new_encounter(title: str, game: Game, text: str = "") -> Path:
    """An encounter file in the fights folder: empty, unless `text` is given."""
    stem, folder = home.file_stem(title), home.fights_folder()
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.toml" for number in range(1, 10**9))
    path = next(
        one for one in names if not (storage.exists(one) or storage.exists(storage.session_beside(one)))
    )
    storage.write_new(path, text or encounter_text(title, Rulebook(game), ()))
    return path


def rescue(session: Session) -> str:
    """Get a session that is being left on to disk, somewhere, and say where."""
    with suppress(AffrayError):
        session.save()
    if not session.unsaved:
        return f"The fight is saved in {session.path}"
    import tempfile

    original = session.path
    for folder in (home.fights_folder, lambda: Path(tempfile.gettempdir())):
        with suppress(AffrayError, OSError):
            session.save_as(storage.unused_name(folder() / original.name, "rescued"))
            return f"{original} could not be written. The fight is rescued in {session.path}"
    return f"{original} could not be written, nor could a rescue copy. It holds the fight as last saved."
