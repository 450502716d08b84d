"""The names of a fight's files."""

import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from affray.saves.disk import atomic

SESSION_SUFFIX = ".session.toml"


def stem_of(path: Path) -> str:
    """Return a file's name without its suffix, counting `.session.toml` as one suffix."""
    if path.name.endswith(SESSION_SUFFIX):
        return path.name.removesuffix(SESSION_SUFFIX)
    return path.stem


def session_beside(encounter: Path) -> Path:
    """Return the path of an encounter's session."""
    return encounter.parent / (stem_of(encounter) + SESSION_SUFFIX)


def unused_name(path: Path, label: str, taken: Iterable[Path] = ()) -> Path:
    """Find a free name beside a session or a campaign, such as ambush.kept-2.session.toml."""
    reserved = set(taken)
    if path.name.endswith(SESSION_SUFFIX):
        suffix = SESSION_SUFFIX
    else:
        suffix = path.suffix
    names = (path.parent / f"{stem_of(path)}.{label}-{number}{suffix}" for number in count(1))
    return next(name for name in names if name not in reserved and not atomic.exists(name))


def relative_to(folder: Path, path: Path) -> str:
    """Write a path relative to the folder, so that it holds when both are moved to any system."""
    try:
        target = atomic.real_path(path.parent) / path.name
        return Path(os.path.relpath(target, atomic.real_path(folder))).as_posix()
    except ValueError:  # another drive
        return path.absolute().as_posix()


def with_home(text: str) -> Path:
    """Expand `~` in a typed path. `~old.md` is only a name, which Windows would take for a user's."""
    if text != "~" and Path(text).name == text:
        return Path(text)
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def files_in(folder: Path, pattern: str) -> list[Path]:
    """List matching files in order, except hidden ones such as the `._name` that macOS leaves."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))


def fights_folder_of(campaign: Path) -> Path:
    """Return the folder for the fights that Affray makes for a campaign."""
    return campaign.parent / f"{campaign.stem.removesuffix('.campaign')}-fights"


def is_copy(path: Path) -> bool:
    """Whether the name is that of a kept copy, such as ambush.kept-2.session.toml."""
    return bool(re.search(r"\.(kept|fought)-[0-9]+$", stem_of(path)))


def opening_of(path: Path, length: int = 4096) -> str:
    """Read enough of a file's start to tell its kind, or return "" if it can't be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return opening_in(file.read(length))
    except (OSError, ValueError):
        return ""


def opening_in(data: bytes) -> str:
    """Decode the start of a file roughly, whatever its encoding."""
    return (
        data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1").replace("\r", "\n")
    )


def is_campaign(path: Path) -> bool:
    """Whether the file begins as a campaign does."""
    return bool(re.search(r"(?mi)^\s*campaign\s*=\s*true", opening_of(path).partition("\n[")[0]))
