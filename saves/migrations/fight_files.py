"""Finding an old campaign's fights by the id in their sessions, whatever the files are called now."""

import os
import re
import zlib
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from affray.saves.disk import atomic
from affray.saves.disk.paths import SESSION_SUFFIX, fights_folder_of, opening_of, stem_of
from affray.saves.migrations.old_states import FightLink

_ID = re.compile(r'(?m)^id = "([0-9a-f]+)"')


def id_by_name(session: Path) -> str:
    """A session of format 1 or 2 holds no id, so its file's name stands for one."""
    return f"{zlib.crc32(os.fsencode(session.name)):08x}"


def id_of(session: Path) -> str:
    """Empty if there is no such file."""
    opening = opening_of(session)
    if found := _ID.search(opening):
        return found[1]
    return id_by_name(session) if opening else ""


class FightFinder:
    """It looks through the folders only once, so make a new one for each task."""

    def __init__(self, campaign: Path) -> None:
        self._folder = campaign.absolute().parent
        self._usual = (self._folder, fights_folder_of(campaign.absolute()), self._folder / "fights")
        self._listed: dict[Path, dict[str, Path]] = {}

    @cached_property
    def _real_folder(self) -> Path:
        return self._folder.resolve()

    def _in(self, folder: Path) -> dict[str, Path]:
        """Where copies share an id, the latest that is no kept copy counts."""
        if folder not in self._listed:
            sessions: list[Path] = []
            with suppress(OSError, ValueError):
                sessions = list(folder.glob(f"*{SESSION_SUFFIX}"))
            sessions.sort(key=lambda path: (".kept-" not in stem_of(path), atomic.signature(path) or ()))
            self._listed[folder] = {id_of(path): path for path in sessions}
        return self._listed[folder]

    def find(self, link: FightLink) -> Path | None:
        for folder in (self._real_folder, self._folder):  # format 1 made its paths without following links
            if id_of(last_seen := Path(os.path.normpath(folder / link.session))) == link.id:
                return last_seen
        found = (self._in(folder).get(link.id) for folder in (last_seen.parent, *self._usual))
        return next(filter(None, found), None)
