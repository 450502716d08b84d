"""From a game's name to the game."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.game import AnyGame
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import GameData
from affray.rules.own_games import GAME_FILE, own_game
from affray.rules.registry import GAMES, game_named
from affray.rules.text import keyword
from affray.saves.disk import atomic, folders
from affray.saves.disk.read import decode, parse_toml, read_bytes

RULE_FILES = (
    GAME_FILE,
    "classes.toml",
    "tables.toml",
    "powers.toml",
    "gear.toml",
    "library.toml",
    "stand_ins.toml",
    "extras.toml",
    "notation.toml",
)
SAMPLE_FILES = ("demo.toml", "party.toml", "adventure.md")  # a session needs none of these
GOOD_ID = re.compile(r"\w[\w .-]{0,59}")


def game_folders() -> list[Path]:
    """List the folders of the GM's own games."""
    with suppress(OSError):
        return sorted(
            path
            for path in folders.games_folder().iterdir()
            if os.path.isdir(path) and not path.name.startswith(".")  # noqa: PTH112
        )
    return []


def folder_problem(folder: Path) -> str:
    """Say why a folder's name can't be a game's, or return ""."""
    if not GOOD_ID.fullmatch(folder.name):
        return f"{folder}: a game's name has only letters, digits, spaces and hyphens. Rename the folder."
    earlier = (*GAMES, *(other.name for other in game_folders() if other < folder))
    if keyword(folder.name) in map(keyword, earlier):
        return f"{folder}: another game has that name. Rename the folder."
    return ""


def game_ids() -> list[str]:
    """List every game's id, the built-in ones first."""
    return [*GAMES, *(folder.name for folder in game_folders() if not folder_problem(folder))]


def ruleset_field(known: GameData | None = None) -> Field:
    """Make the field that names a game. It accepts a `known` one even if that isn't installed."""
    return Field(
        "ruleset", "choice", choices=tuple(dict.fromkeys([*game_ids(), *([known.id] if known else [])]))
    )


def _read_text(path: Path) -> str:
    data = read_bytes(path)
    try:
        return decode(data).text
    except AffrayError as error:
        raise AffrayError(error.at(str(path))) from None


def _game_of(id: str, texts: Mapping[str, str]) -> AnyGame:
    folder = folders.games_folder() / id
    problems = []
    if GAME_FILE not in texts:
        raise AffrayError(
            f'{folder / GAME_FILE}: there is no such file. It must say based_on = "basic" at least.'
        )
    for name, text in texts.items():
        try:
            parse_toml(text)
        except AffrayError as error:
            problems += error.at(str(folder / name))
    if problems:
        raise AffrayError(problems)
    return own_game(id, folder, tuple(sorted(texts.items())))


def find_game(name: object) -> AnyGame:
    """Return the game of that name. A GM's own is read afresh, so that edits show at once."""
    id = ruleset_field().read(name)
    if id in GAMES:
        return game_named(id)
    paths = (folders.games_folder() / id / name for name in RULE_FILES)
    return _game_of(id, {path.name: _read_text(path) for path in paths if atomic.exists(path)})


def _has_all_of(game: GameData, earlier: GameData) -> bool:
    """Whether every combatant, table and power of the earlier game makes sense in it."""
    same_tables = all(
        name in game.tables and game.tables[name].shape.columns == table.shape.columns
        for name, table in earlier.tables.items()
    )
    return game.based_on is earlier.based_on and same_tables


def game_of_session(id: str, copied: Mapping[str, str]) -> AnyGame:
    """Return a session's game: the installed one if it still fits, or else the session's copy."""
    if not copied:
        return game_named(id)
    if not GOOD_ID.fullmatch(id):
        raise AffrayError("its game's name makes no sense.")
    installed = None
    with suppress(AffrayError):
        installed = find_game(id)
    if installed and installed.own_files == copied:
        return installed
    copy = _game_of(id, copied)
    if installed and installed.id == id and _has_all_of(installed, copy):
        return installed
    return copy


def sample_path(game: GameData, name: str) -> Path:
    """Find a game's demo, party or adventure, or else that of the game that it is based on."""
    own = game.folder / name
    if game.based_on and not atomic.exists(own):
        return game.based_on.folder / name
    return own


def sample_text(game: GameData, name: str) -> str:
    """Read a game's demo, party or adventure, made to name that game."""
    return game.as_its_own(_read_text(sample_path(game, name)))
