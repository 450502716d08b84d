"""The names of a fight's files."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from affray.saves.disk import atomic

SESSION_SUFFIX = ".session.toml"


def stem_of(path: Path) -> str:
    return path.name.removesuffix(SESSION_SUFFIX) if path.name.endswith(SESSION_SUFFIX) else path.stem


def session_beside(encounter: Path) -> Path:
    return encounter.parent / (stem_of(encounter) + SESSION_SUFFIX)


def unused_name(path: Path, label: str, taken: Iterable[Path] = ()) -> Path:
    """A free name beside a session, such as ambush.kept-2.session.toml."""
    reserved = set(taken)
    names = (path.parent / f"{stem_of(path)}.{label}-{number}{SESSION_SUFFIX}" for number in count(1))
    return next(name for name in names if name not in reserved and not atomic.exists(name))
