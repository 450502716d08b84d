"""A GM's own game: a built-in one, with other data. docs/house-rules.md describes its files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli
from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.game import AnyGame
from affray.rules.model.fields import Field, read_all
from affray.rules.model.powers import gear_table
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.tables import Table
from affray.rules.registry import game_named, ruleset_field
from affray.rules.text import in_quotes, keyword

GAME_FILE = "game.toml"
_ALSO = Field("also", "words")
Files = tuple[tuple[str, str], ...]
"""Each file's name and its text, which is valid TOML."""


@contextmanager
def _problems_in(path: Path) -> Iterator[None]:
    try:
        yield
    except AffrayError as error:
        raise AffrayError(error.at(str(path))) from None


def _section(values: dict[str, Any], name: str) -> dict[str, Any]:
    if not isinstance(section := values.get(name, {}), dict):
        raise AffrayError(f"{name}: expected a section headed [{name}], not {in_quotes(section)}.")
    return section


def _bare_game(id: str, text: str) -> tuple[AnyGame, AnyGame]:
    """The game with its title and options, and the one that it is based on."""
    keys = (Field("title", "name"), replace(ruleset_field(), name="based_on"), Field("options", "section"))
    values = read_all(keys, tomli.loads(text))
    if "based_on" not in values:
        raise AffrayError('based_on: it is missing. Put based_on = "basic" at the top.')
    base = game_named(values["based_on"])
    chosen = read_all(base.options, _section(values, "options"), "option")
    game = type(base)()
    game.id, game.title, game.based_on = id, values.get("title", id), base
    game.options = tuple(
        replace(one, default=chosen[one.name], origin="house")
        if chosen.get(one.name, one.default) != one.default
        else one
        for one in base.options
    )
    return game, base


def _tables(game: AnyGame, base: AnyGame) -> dict[str, Table]:
    """Those of its classes and of the game that it is based on. One that differs from there is the GM's."""
    tables = {}
    for name, table in game.class_tables().items():
        same = name in base.tables and (table.shape, table.rows) == (
            base.tables[name].shape,
            base.tables[name].rows,
        )
        tables[name] = base.tables[name] if same else Table(table.shape, "house", table.rows)
    return tables | {name: table for name, table in base.tables.items() if name not in base.class_tables()}


def _powers(game: AnyGame, base: AnyGame, file: str, noun: str) -> dict[str, dict[str, Any]]:
    """By keyword. One that differs from the game that it is based on has the origin house."""
    sections = read_all([Field(noun, "section")], game.data(file)).get(noun, [])
    if not isinstance(sections, list) or not all(isinstance(one, dict) for one in sections):
        raise AffrayError(f"{noun}: expected sections, each headed [[{noun}]].")
    if len(sections) > limits.POWERS:
        raise AffrayError(f"{len(sections):,} is over the limit of {limits.POWERS:,} powers.")
    tables: dict[str, dict[str, Any]] = {}
    problems = []
    for number, section in enumerate(sections, 1):
        try:
            others = _ALSO.read(section.pop("also", []))
            table: dict[str, Any] = gear_table(section) if noun == "gear" else section
            power = game.own_power(table)
            if base.power_tables.get(keyword(power.name), {}) != table:
                table = {key: value for key, value in table.items() if keyword(key) not in ("name", "origin")}
                table["name"] = power.name
            for name in (power.name, *others):
                if tables.setdefault(keyword(name), table) is not table:
                    raise AffrayError(f"two are called {in_quotes(name)}. Rename one.")
        except AffrayError as error:
            problems += error.at(
                f"{noun} {number}" + (f" ({in_quotes(section['name'])})" if "name" in section else "")
            )
    if problems:
        raise AffrayError(problems)
    return tables


@lru_cache(maxsize=32)
def own_game(id: str, folder: Path, files: Files) -> AnyGame:
    """Raises with the problems of the first file that has any. The folder only names them: it is not read."""
    texts = dict(files)
    with _problems_in(folder / GAME_FILE):
        game, base = _bare_game(id, texts[GAME_FILE])
    game.folder, game.own_files, game.recipe = folder, texts, (own_game, (id, folder, files))
    if "classes.toml" in texts and not base.class_tables():
        raise AffrayError(f"{folder / 'classes.toml'}: only a game based on basic can have its own classes.")
    game.tables = _tables(game, base)
    with _problems_in(folder / "tables.toml"):
        given = read_all([Field("tables", "section")], tomli.loads(texts.get("tables.toml", "")))
        own_tables = _section(given, "tables")
        game.tables = Rulebook(game).amended({}, own_tables).tables
    has_its_own_lists = keyword("outdoor_lists") in map(keyword, own_tables)
    if not has_its_own_lists and base.creatures.keys() - game.creatures.keys():
        # Its base's lists would bring monsters that it lacks, and so refuse the journey.
        game.tables["outdoor_lists"] = Table(base.tables["outdoor_lists"].shape, "house", {})
    powers = {
        keyword(name): base.power_tables[keyword(name)]
        for table in game.common_gear["gear"]
        for name in (table["name"], *table.get("also", ()))
    }
    for file, noun in (("powers.toml", "power"), ("gear.toml", "gear")):
        with _problems_in(folder / file):
            powers |= _powers(game, base, file, noun)
    game.power_tables = powers
    return game
