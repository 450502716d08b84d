"""Where the GM's settings, library and scratch fights live."""

import os
import re
import unicodedata
from pathlib import Path

from affray.saves.disk.paths import with_home


def _folder(kind: str) -> Path:
    override = os.environ.get("AFFRAY_HOME")
    if override:
        return with_home(override)
    import platformdirs

    return Path(getattr(platformdirs, f"user_{kind}_dir")("affray", appauthor=False))


def settings_file() -> Path:
    return _folder("config") / "settings.toml"


def default_house_rules(ruleset: str) -> Path:
    """Return the path of the GM's default house rules for a game."""
    return _folder("config") / "house-rules" / f"{ruleset}.toml"


def games_folder() -> Path:
    return _folder("config") / "games"


def memory_file() -> Path:
    return _folder("data") / "memory.toml"


def library_folder() -> Path:
    return _folder("data") / "library"


def fights_folder() -> Path:
    return _folder("data") / "fights"


def backups_folder() -> Path:
    return _folder("data") / "backups"


def conversions_folder() -> Path:
    """Return the folder that keeps the text of each PDF."""
    return _folder("cache") / "conversions"


def file_stem(title: str) -> str:
    """Turn a title into a file name that every system accepts."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", title.lower()) if not unicodedata.combining(c))
    stem = re.sub(r"\W+", "-", letters).strip("-")[:50] or "untitled"
    return f"the-{stem}" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem  # Windows' devices
