"""Dated copies of a campaign, and copies of it that a synced folder has made."""

import datetime
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.text import listed
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import is_campaign

KEPT = 5  # days


def _folder_for(campaign: Path) -> Path:
    """The folder of its backups. Campaigns of one name in different folders each have their own."""
    place = zlib.crc32(os.fsencode(os.path.realpath(campaign)))
    return folders.backups_folder() / f"{folders.file_stem(campaign.stem)}-{place:08x}"


def backups_of(campaign: Path) -> list[Path]:
    """The campaign's backups, the latest last."""
    with suppress(OSError, ValueError):
        return sorted(_folder_for(campaign).glob("[0-9]*.toml"))
    return []


def todays_backup(campaign: Path) -> Path:
    return _folder_for(campaign) / f"{datetime.date.today()}.toml"


def back_up(campaign: Path, chunks: Iterable[bytes | memoryview], size: int) -> None:
    """Write today's backup, and delete the oldest. A failure is not worth stopping play for."""
    path = todays_backup(campaign)
    with suppress(AffrayError, OSError):
        # A campaign that has shrunk may have lost what today's backup still has.
        if not atomic.exists(path) or path.stat().st_size <= size:
            atomic.make_folder(path.parent)
            atomic.write_atomically(path, chunks, durable=False)
        for old in backups_of(campaign)[:-KEPT]:
            old.unlink()


def backup_advice(campaign: Path) -> str:
    """How to go back to a damaged campaign's latest backup. Empty if it has none."""
    backups = backups_of(campaign)
    if not backups:
        return ""
    return f"Its latest backup is {backups[-1]}. To go back to that, copy it over this file."


@contextmanager
def advising_if_lost(path: Path) -> Iterator[None]:
    """Add the advice to an error, if the path has backups and is no longer a campaign at all."""
    try:
        yield
    except AffrayError as error:
        advice = backup_advice(path)
        if not advice or is_campaign(path) or any(advice in problem for problem in error.problems):
            raise
        raise AffrayError([*error.problems, advice]) from None


def conflicts_warning(path: Path) -> str:
    """Names any copy beside it with "conflict" in its name, as Dropbox, Nextcloud and Syncthing make."""
    stem = path.name.partition(".")[0]
    try:
        beside = [name for name in os.listdir(path.parent) if name != path.name and name.startswith(stem)]  # noqa: PTH208
    except OSError:
        return ""
    endings = {name: name.removeprefix(stem).lower() for name in beside}
    copies = sorted(
        name
        for name, rest in endings.items()
        if "conflict" in rest and rest.startswith((".", " (", "_conflict"))
    )
    if not copies:
        return ""
    if len(copies) > 1:
        return f"Beside it are {listed(copies)}, which may hold other steps. Open those to compare them."
    return f"Beside it is {copies[0]}, which may hold other steps. Open that to compare them."
