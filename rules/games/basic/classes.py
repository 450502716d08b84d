"""Reading the saving throws and the classes from classes.toml, whose opening comment has the keys."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec import Struct

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.games.attack_table.dnd import ABILITIES, ABILITY_FIELDS
from affray.rules.model.fields import Field, items_of, read_all, read_each
from affray.rules.model.tables import Shape, Table
from affray.rules.text import in_quotes, keyword

Read = TypeVar("Read")
MONSTER_SAVES = "monster_saves"
_WORDS = re.compile(r"[^\W\d_]+(?:[ '-][^\W\d_]+){0,2}")
_NAME, _ALSO = Field("name", "name"), Field("also", "words")
_ABILITY = Field("ability", "choice", choices=ABILITIES)
_SIDES = Field("sides", "number", low=1, high=100)
_SAVE_KEYS = (_NAME, _ALSO, _ABILITY, Field("against_magic", "choice", choices=ABILITIES))
_BONUS_KEYS = (Field("percent", "number", low=-100, high=100), *ABILITY_FIELDS)
_CLASS_KEYS = (
    _NAME,
    _ALSO,
    Field("hit_die", "own", reader=lambda raw: _SIDES.read_bare(str(raw).removeprefix("d"))),
    Field("hit_dice", "number", low=1, high=100),
    Field("points_after", "number", low=0, high=100),
    Field("prime", "choice", choices=ABILITIES),
    Field("spell_list", "name"),
    Field("turns_undead", "flag"),
    Field("backstabs", "flag"),
    Field("missile_bonus", "number"),
    Field("armour_against_large", "number"),
    *(Field(name, "section") for name in ("experience_bonus", "levels", "saves", "spells")),
)
_LEVEL_COLUMNS = (
    Field("experience", "number", low=0, high=limits.EXPERIENCE),
    Field("thac0", "number", low=-20, high=30),
)


class Save(Struct, frozen=True):
    name: str
    also: tuple[str, ...] = ()
    ability: str = ""  # whose modifier is added
    against_magic: str = ""  # an ability that counts only against spells and magic things


class CharacterClass(Struct, frozen=True):
    name: str
    hit_die: int
    also: tuple[str, ...] = ()
    hit_dice: int = 9  # the last level that brings one
    points_after: int = 1
    prime: str = ""
    experience_bonus: tuple[Mapping[str, int], ...] = ()  # each a percent, and the least scores that earn it
    spell_list: str = ""
    turns_undead: bool = False
    backstabs: bool = False
    missile_bonus: int = 0
    armour_against_large: int = 0

    def table(self, what: str) -> str:
        """The name of its table of levels, saves or spells."""
        return re.sub(r"\W", "_", self.name) + f"_{what}"


class Classes(Struct, frozen=True):
    saves: tuple[Save, ...]
    by_name: dict[str, CharacterClass]
    tables: dict[str, Table]


def _name_in(values: dict[str, Any]) -> str:
    if "name" not in values:
        raise AffrayError('name: it is missing. Add one, as in name = "ranger".')
    for word in (values["name"], *values.get("also", ())):
        if not _WORDS.fullmatch(word):
            raise AffrayError(
                f"{in_quotes(word)} can't be a name here. Use up to three words, of letters only."
            )
    return str(values["name"]).lower()


def _table(name: str, shape: Shape, rows: object) -> Table:
    if not (rows and isinstance(rows, dict)):
        raise AffrayError(f"{name}: it has no rows. Add them, as in {shape.example}")
    try:
        return Table(shape, "transcribed", Table(shape, "house", {}).amended(rows).rows)
    except AffrayError as error:
        raise AffrayError(error.at(name)) from None


def _saves_table(name: str, title: str, key: str, first: int, saves: tuple[Save, ...], rows: object) -> Table:
    columns = tuple(Field(save.name, "number", low=1, high=30) for save in saves)
    example = f'"{first}+" = {[14] * len(saves)}'
    return _table(name, Shape(title, key, columns, covers=(first,), bounded=True, example=example), rows)


def _spells_table(one: CharacterClass, rows: object) -> Table:
    lengths = [len(row) for row in rows.values() if isinstance(row, list)] if isinstance(rows, dict) else []
    columns = tuple(
        Field(f"level{level}", "number", low=0) for level in range(1, min(9, max(lengths, default=1)) + 1)
    )
    shape = Shape(
        f"Spells a day: {one.name}", "level", columns, covers=(1,), bounded=True, example='"1" = [1, 0]'
    )
    return _table("spells", shape, rows)


def _read_bonus(raw: object) -> dict[str, int]:
    if not isinstance(raw, dict) or "percent" not in raw:
        raise AffrayError("experience_bonus: write each like { percent = 5, strength = 13 }.")
    return read_all(_BONUS_KEYS, raw)


def level_problems(table: Table) -> list[str]:
    if wide := [label for label, (low, high) in zip(table.rows, table.ranges(), strict=True) if low != high]:
        return [f'row "{wide[0]}" covers several levels. Give each level a row of its own.']
    return [
        f'row "{level}" takes no more experience than the level before it. Raise it.'
        for level in range(2, table.top + 1)
        if table.at(level)[0] <= table.at(level - 1)[0]
    ]


def _read_class(raw: dict[str, Any], saves: tuple[Save, ...]) -> tuple[CharacterClass, dict[str, Table]]:
    values = read_all(_CLASS_KEYS, raw)
    rows = {what: values.pop(what, None) for what in ("levels", "saves", "spells")}
    values["name"] = _name_in(values)
    if "hit_die" not in values:
        raise AffrayError('hit_die: it is missing. Add it, as in hit_die = "d6".')
    values["experience_bonus"] = tuple(map(_read_bonus, items_of(values.get("experience_bonus", ()))))
    one = CharacterClass(**values)
    shape = Shape(
        f"Levels: {one.name}", "level", _LEVEL_COLUMNS, covers=(1,), bounded=True, example='"1" = [0, 19]'
    )
    tables = {
        one.table("levels"): _table("levels", shape, rows["levels"]),
        one.table("saves"): _saves_table(
            "saves", f"Saving throws: {one.name}", "level", 1, saves, rows["saves"]
        ),
    }
    if problems := level_problems(tables[one.table("levels")]):
        raise AffrayError([f"levels: {problem}" for problem in problems])
    if rows["spells"] is not None:
        tables[one.table("spells")] = _spells_table(one, rows["spells"])
    if MONSTER_SAVES in tables:
        raise AffrayError("name: that is what creatures with hit dice are called. Choose another.")
    return one, tables


def _read_save(raw: dict[str, Any]) -> Save:
    values = read_all(_SAVE_KEYS, raw)
    if (name := _name_in(values)) == "none":
        raise AffrayError("name: none means no saving throw. Choose another.")
    return Save(name, values.get("also", ()), values.get("ability", ""), values.get("against_magic", ""))


def _sections(
    noun: str, raw: object, read: Callable[[dict[str, Any]], Read], problems: list[str]
) -> list[Read]:
    if not (raw and isinstance(raw, list) and all(isinstance(item, dict) for item in raw)):
        problems.append(f"there must be at least one section headed [[{noun}]].")
        return []
    if len(raw) > limits.CLASSES:
        raise AffrayError(f"{len(raw):,} of [[{noun}]] is over the limit of {limits.CLASSES}.")
    found, owners = [], dict[str, int]()
    for number, item in enumerate(raw, 1):
        try:
            found.append(read(item))
            names = read_each((_NAME, _ALSO), item, [])
            for word in (names["name"], *names.get("also", ())):
                if (owner := owners.setdefault(keyword(word), number)) != number:
                    raise AffrayError(f"{noun} {owner} is called {in_quotes(word)} too. Rename one.")
        except AffrayError as error:
            name = f" ({in_quotes(item['name'])})" if "name" in item else ""
            problems += error.at(f"{noun} {number}{name}")
    return found


def read_classes(document: Mapping[str, Any]) -> Classes:
    """Raises with all of its problems."""
    problems: list[str] = []
    values = read_each(
        [Field(name, "section") for name in ("save", "class", MONSTER_SAVES)], document, problems
    )
    saves = tuple(_sections("save", values.get("save"), _read_save, problems))
    if problems:  # every table of saves would then seem wrong too
        raise AffrayError(problems)
    classes = _sections("class", values.get("class"), lambda raw: _read_class(raw, saves), problems)
    tables = {name: table for _, own in classes for name, table in own.items()}
    try:
        title, rows = "Saving throws: monsters, and at 0 normal men", values.get(MONSTER_SAVES)
        tables[MONSTER_SAVES] = _saves_table(MONSTER_SAVES, title, "hit dice", 0, saves, rows)
    except AffrayError as error:
        problems += error.problems
    if problems:
        raise AffrayError(problems)
    return Classes(saves, {one.name: one for one, _ in classes}, tables)
