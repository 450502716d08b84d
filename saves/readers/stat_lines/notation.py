"""What a game declares in its notation.toml: how the figures and words of modules become its own."""

from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import GameData


class Armour(Struct, frozen=True, forbid_unknown_fields=True):
    worst: int  # descending
    ascending_from: int  # a lone ascending class is taken from this
    bracketed_from: int  # and one written as [12] from this


class Rider(Struct, frozen=True, forbid_unknown_fields=True):
    words: tuple[str, ...] = ()
    blows: Literal["every", "last"] = "every"  # where it goes when the line doesn't say


class Trait(Struct, frozen=True, forbid_unknown_fields=True):
    words: tuple[str, ...]
    gives: dict[str, Any]


class Notation(Struct, frozen=True, forbid_unknown_fields=True):
    armour: Armour
    usual_damage: str
    best_morale: int = 0  # 0 in a game without morale scores
    classes: dict[str, tuple[str, ...]] = {}  # each profession's spellings; under "", classes that it lacks
    casters: tuple[str, ...] = ()
    class_tags: tuple[str, ...] = ()  # for anyone with a class
    monsters_save_as: str = ""
    normal_man: tuple[str, ...] = ()  # how a stat line says that it saves as one
    asterisks: bool = False  # whether those after hit dice are kept
    riders: dict[str, Rider] = {}
    missiles: dict[str, tuple[str, ...]] = {}
    uses: dict[str, int] = {}
    traits: tuple[Trait, ...] = ()
    printed: dict[Literal["saves", "experience", "thac0"], str] = {}  # the field that takes each, if any


@cache
def notation_of(game: GameData) -> Notation | None:
    """Load a game's notation, or return None if it has no stat lines."""
    if not game.text("notation.toml"):
        return None
    try:
        notation = msgspec.convert(game.data("notation.toml"), Notation)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`").replace("`", '"')
        raise AffrayError(
            f"{game.folder / 'notation.toml'}: {problem}. Mend it, or delete the file."
        ) from None
    own = game.class_spellings()
    return replace(notation, classes=notation.classes | own, casters=(*notation.casters, *own))
