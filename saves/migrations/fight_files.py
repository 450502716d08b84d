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
    """The id of a session of format 1 or 2. It holds none, so its file's name stands for one."""
    return f"{zlib.crc32(os.fsencode(session.name)):08x}"


def id_of(session: Path) -> str:
    """The id by which its campaign knew the session. Empty if there is no such file."""
    opening = opening_of(session)
    found = _ID.search(opening)
    if found:
        return found[1]
    return id_by_name(session) if opening else ""


class FightFinder:
    """Finds one campaign's fights. It lists each folder only once, so make a new one for each task."""

    def __init__(self, campaign: Path) -> None:
        self._folder = campaign.absolute().parent
        self._usual = (self._folder, fights_folder_of(campaign.absolute()), self._folder / "fights")
        self._listed: dict[Path, dict[str, Path]] = {}

    @cached_property
    def _real_folder(self) -> Path:
        return self._folder.resolve()

    def _in(self, folder: Path) -> dict[str, Path]:
        """The folder's sessions by id. Where copies share one, the latest that is no kept copy counts."""
        if folder not in self._listed:
            sessions: list[Path] = []
            with suppress(OSError, ValueError):
                sessions = list(folder.glob(f"*{SESSION_SUFFIX}"))
            sessions.sort(key=lambda path: (".kept-" not in stem_of(path), atomic.signature(path) or ()))
            self._listed[folder] = {id_of(path): path for path in sessions}
        return self._listed[folder]

    def find(self, link: FightLink) -> Path | None:
        """The fight's file, where it was last seen or else in the campaign's usual folders."""
        for folder in (self._real_folder, self._folder):  # format 1 made its paths without following links
            last_seen = Path(os.path.normpath(folder / link.session))
            if id_of(last_seen) == link.id:
                return last_seen
        found = (self._in(folder).get(link.id) for folder in (last_seen.parent, *self._usual))
        return next(filter(None, found), None)
