"""The names of a fight's files."""

import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from affray.saves.disk import atomic

SESSION_SUFFIX = ".session.toml"


def stem_of(path: Path) -> str:
    if path.name.endswith(SESSION_SUFFIX):
        return path.name.removesuffix(SESSION_SUFFIX)
    return path.stem


def session_beside(encounter: Path) -> Path:
    return encounter.parent / (stem_of(encounter) + SESSION_SUFFIX)


def unused_name(path: Path, label: str, taken: Iterable[Path] = ()) -> Path:
    """A free name beside a session or a campaign, such as ambush.kept-2.session.toml."""
    reserved = set(taken)
    if path.name.endswith(SESSION_SUFFIX):
        suffix = SESSION_SUFFIX
    else:
        suffix = path.suffix
    names = (path.parent / f"{stem_of(path)}.{label}-{number}{suffix}" for number in count(1))
    return next(name for name in names if name not in reserved and not atomic.exists(name))


def relative_to(folder: Path, path: Path) -> str:
    """A link that holds when the folder is moved, to any system."""
    try:
        target = atomic.real_path(path.parent) / path.name
        return Path(os.path.relpath(target, atomic.real_path(folder))).as_posix()
    except ValueError:  # another drive
        return path.absolute().as_posix()


def with_home(text: str) -> Path:
    """A typed path, with `~` as the home folder. `~old.md` is only a name, unless there is such a user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def files_in(folder: Path, pattern: str) -> list[Path]:
    """In order, less the hidden ones, such as the `._name` that macOS leaves on a shared disk."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


def fights_folder_of(campaign: Path) -> Path:
    """Where the fights that Affray makes for a campaign go."""
    return campaign.parent / f"{campaign.stem.removesuffix('.campaign')}-fights"


def is_copy(path: Path) -> bool:
    return bool(re.search(r"\.(kept|fought)-[0-9]+$", stem_of(path)))


def opening_of(path: Path, length: int = 4096) -> str:
    """The start of a file, near enough to tell which kind it is. Empty if it can't be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return opening_in(file.read(length))
    except (OSError, ValueError):
        return ""


def opening_in(data: bytes) -> str:
    return (
        data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1").replace("\r", "\n")
    )


def is_campaign(path: Path) -> bool:
    return bool(re.search(r"(?mi)^\s*campaign\s*=\s*true", opening_of(path).partition("\n[")[0]))
