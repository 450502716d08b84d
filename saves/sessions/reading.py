"""From a path to a fight or a campaign, taking no lock and writing nothing."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import GameData
from affray.saves.content.encounter import Encounter, load_encounter
from affray.saves.disk import atomic
from affray.saves.disk.paths import is_campaign, session_beside, stem_of
from affray.saves.disk.read import read_buffer, read_bytes
from affray.saves.journal.backups import advising_if_lost, backup_advice, conflicts_warning
from affray.saves.journal.header import FORMAT, Heading, NotInstalled, format_of, is_session
from affray.saves.journal.reading import read_intact
from affray.saves.journal.saved import Saved, new_history

Read = TypeVar("Read")


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(6))


def begin(encounter: Encounter) -> Saved:
    """A session of no steps, not yet on disk."""
    seed = fresh_seed() if encounter.seed is None else encounter.seed
    heading = Heading(encounter.title, seed, encounter.sources)
    history = new_history(*encounter.start(seed))
    return Saved(session_beside(encounter.path), heading, history, warnings=list(encounter.warnings))


def session_path(path: Path) -> Path:
    """The file that holds the steps: a campaign's or a session's own, or the session beside an encounter."""
    return path if is_campaign(path) or is_session(path) else session_beside(path)


def encounter_path(saved_at: Path, heading: Heading) -> Path | None:
    """The encounter that a session began from, if it is still beside it."""
    path = saved_at.parent / (stem_of(saved_at) + ".toml")
    if not atomic.exists(path) and heading.sources:
        path = saved_at.parent / next(iter(heading.sources))
    return path if heading.sources and session_beside(path) == saved_at and atomic.exists(path) else None


def stale_warning(saved_at: Path, heading: Heading) -> str:
    """What to say if the encounter, or the house rules that it names, changed after the session began."""
    encounter = encounter_path(saved_at, heading)
    if encounter is None:
        return ""
    for index, (name, checksum) in enumerate(heading.sources.items()):
        path = saved_at.parent / name if index else encounter
        try:
            if zlib.crc32(read_bytes(path)) != checksum:
                return f"{path.name} has changed since this session began."
        except AffrayError:
            continue  # the session stands alone
    return ""


def with_advice_to_start_afresh(stale: str) -> str:
    """A stale warning, as it is told where nobody can be asked what to do."""
    return f"{stale} It goes on as it was; --fresh starts again."


def _not_intact(path: Path, data: bytes) -> Saved:
    # These are imported late, so that an ordinary file never pays for them.
    from affray.saves.journal.salvage import salvage
    from affray.saves.migrations.converting import converted, is_old

    version = format_of(data)
    if version and version > FORMAT:
        raise NotInstalled(
            f"{path}: it is in format {version}, from a newer Affray; this one reads up to format {FORMAT}. "
            "Upgrade Affray. The file is untouched."
        )
    return converted(path, data) if is_old(path, data) else salvage(path, data)


def _way_out(path: Path) -> str:
    """What the GM can do about a file that is damaged beyond recovery."""
    advice = backup_advice(path)
    if not advice and is_session(path) and not is_campaign(path):
        return "--fresh on its encounter keeps it and starts again."
    return advice


def parse_saved(path: Path, data: bytearray) -> Saved:
    """The history in a file of any format, salvaged if need be. Raises AffrayError if none can be read."""
    try:
        saved = read_intact(path, data) or _not_intact(path, bytes(data))
    except NotInstalled:
        raise
    except AffrayError as error:
        raise AffrayError([*error.problems, *filter(None, [_way_out(path)])]) from None
    if saved.history.start.campaign:
        if saved.damage:
            saved.damage = f"{saved.damage} {backup_advice(path)}".strip()
        conflicts = conflicts_warning(path)
        if conflicts:
            saved.warnings.append(f"{path.name}: {conflicts}")
    return saved


def read_saved(path: Path) -> Saved:
    """Read a session's or a campaign's own file."""
    before = atomic.signature(path)
    saved = parse_saved(path, read_buffer(path, limits.SESSION_BYTES))
    if saved.damage and atomic.signature(path) != before:  # it was caught in the middle of a save
        return parse_saved(path, read_buffer(path, limits.SESSION_BYTES))
    return saved


def _read(path: Path, game: GameData | None = None) -> tuple[Saved, list[str]]:
    if session_path(path) != path and not atomic.exists(session_beside(path)):
        with advising_if_lost(path):
            saved = begin(load_encounter(path, game))
        return saved, saved.warnings
    saved = read_saved(session_path(path))
    stale = stale_warning(saved.path, saved.heading)
    warnings = [saved.damage, *saved.warnings, stale and with_advice_to_start_afresh(stale)]
    return saved, list(filter(None, warnings))


def read_any(path: Path, players: bool = False) -> tuple[Saved, list[str]]:
    """The fight or the campaign at a path, and any warnings. The players get none that might name someone."""
    if not players:
        return _read(path)
    saved, _ = for_players(_read, path)
    return saved, [saved.damage] if saved.damage and not saved.history.start.campaign else []


def check_is_no_campaign(path: Path) -> None:
    """Raise AffrayError if the file is a campaign."""
    if is_campaign(path):
        raise AffrayError(f"{path}: it is a campaign, not a fight. See affray campaign --help.")


def read_fight(path: Path, game: GameData | None = None) -> tuple[Saved, list[str]]:
    """As `read_any`, but a campaign is refused. `game` is that of the session which wants it, if any."""
    check_is_no_campaign(path)
    return _read(path, game)


def check_is_campaign(path: Path) -> None:
    """Raise AffrayError unless the file is a campaign."""
    if not is_campaign(path):
        with advising_if_lost(path):
            read_bytes(path, limits.SESSION_BYTES)  # a mistyped name gets its own message
        advice = backup_advice(path) or "Make one with: affray campaign new"
        raise AffrayError(f"{path}: it is not a campaign. {advice}")


def read_campaign(path: Path, players: bool = False) -> tuple[Saved, list[str]]:
    """As `read_any`, but only a campaign."""
    check_is_campaign(path)
    return read_any(path, players)


def for_players(read: Callable[[Path], Read], path: Path) -> Read:
    """Call `read`, but keep the file's problems from the players, since they may name someone hidden."""
    try:
        return read(path)
    except AffrayError:
        read_bytes(session_path(path) if atomic.exists(session_path(path)) else path, limits.SESSION_BYTES)
        raise AffrayError(f"{path}: it has problems. For the GM, affray check lists them.") from None
