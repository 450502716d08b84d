"""Declared fields, and the one lenient reader that files, forms, commands and tables all use."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct

from affray.rules import limits
from affray.rules.dice.notation import (
    check_modifier,
    is_range,
    parse_dice,
    parse_hit_dice,
    parse_multiplied,
    span,
    tidy_sum,
    without_commas,
)
from affray.rules.errors import AffrayError
from affray.rules.text import UNSAFE, fold, in_quotes, keyword, suggestion

Origin = Literal["article", "transcribed", "stand-in", "house"]
FieldKind = Literal[
    "name",
    "text",
    "number",
    "numbers",
    "number or name",
    "flag",
    "choice",
    "dice",
    "number or dice",
    "hit dice",
    "words",
    "own",
    "section",
    "combatants",
]
YES_WORDS = ("true", "yes", "y", "on", "1", "x")
NO_WORDS = ("false", "no", "n", "off", "0", "none")
_SPELT_OUT = {
    "mod": "modifier",
    "hp": "hit points",
    "max": "full",
    "hd": "hit dice",
    "ac": "armour class",
    "xp": "experience",
}


class Field(Struct, frozen=True):
    """A named value of a combatant, an option, a command or a table's column."""

    name: str
    kind: FieldKind
    help: str = ""
    default: Any = None
    low: int = -limits.MODIFIER
    high: int = limits.MODIFIER
    choices: tuple[str, ...] = ()  # for a name, only suggestions
    synonyms: Mapping[str, str] = {}
    aliases: tuple[str, ...] = ()
    table: str = ""  # the table whose row names are suggested
    length: int = 0  # how many numbers, if that is fixed
    origin: Origin = "stand-in"  # of an option's default
    reader: Callable[[object], Any] | None = None  # for the kind "own"
    label: str = ""  # what the screen calls it, if not its name

    @property
    def title(self) -> str:
        """The field's name as it is shown on screen."""
        words = self.label or " ".join(_SPELT_OUT.get(word, word) for word in self.name.split("_"))
        return words[0].upper() + words[1:]

    def read_bare(self, raw: object) -> Any:
        """Read a value as `read` does, but without naming the field in an error."""
        if self.reader:
            return self.reader(raw)
        return _READERS[self.kind](self, raw)

    def read(self, raw: object) -> Any:
        """Check and convert a value. Raises AffrayError, which names the field."""
        try:
            return self.read_bare(raw)
        except AffrayError as error:
            raise AffrayError(error.at(self.name)) from None


def _text(raw: object, most: int) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int) or (isinstance(raw, int) and abs(raw) > 2**63):
        raise AffrayError(f"expected text in quotes, not {in_quotes(raw)}.")
    if len(str(raw)) > most:
        raise AffrayError(f"{len(str(raw)):,} characters is over the limit of {most:,}.")
    return unicodedata.normalize("NFC", str(raw))


def _refuse_controls(text: str) -> None:
    found = UNSAFE.search(text)
    if found:
        raise AffrayError(f"{in_quotes(text)} holds the control character U+{ord(found[0]):04X}. Remove it.")


def _read_name(_: Field, raw: object) -> str:
    text = _text(raw, limits.NAME_LENGTH)
    _refuse_controls(text)
    if not fold(text):
        raise AffrayError("it is empty. Give it a value or leave it out.")
    return " ".join(text.split())


def _read_text(_: Field, raw: object) -> str:
    text = _text(raw, limits.TEXT_LENGTH).replace("\r\n", "\n").replace("\t", " ").strip()
    _refuse_controls(text.replace("\n", " "))
    return text


def _whole(raw: object) -> object:
    if isinstance(raw, float) and raw.is_integer():
        return int(raw)
    return raw


def _read_number(field: Field, raw: object) -> int:
    value = _whole(raw)
    # Where dice are allowed, as for hit points, 12,100 may be a figure for each of two creatures.
    if isinstance(value, str) and field.kind == "number":
        value = without_commas(value)
    if isinstance(value, str):
        found = re.fullmatch(r"([+-]?[0-9]{1,30})([.,]00?)?", tidy_sum(value))
        if found:
            value = int(found[1])
    if isinstance(value, bool) or not isinstance(value, int):
        raise AffrayError(f"{in_quotes(raw)} is not a whole number. Write digits only, such as 4.")
    if not field.low <= value <= field.high:
        raise AffrayError(f"{in_quotes(value)} is out of range. Use {field.low:,} to {field.high:,}.")
    return value


def _read_numbers(field: Field, raw: object) -> tuple[int, ...]:
    items = raw
    if isinstance(raw, str):
        items = re.split(r"\s*[,/;]\s*|\s+", raw.strip("[] "))
    values = list(items) if isinstance(items, list | tuple) else [items]
    if not (len(values) == field.length if field.length else 1 <= len(values) <= 100):
        raise AffrayError(f"expected {field.length or '1 to 100'} numbers, not {len(values)}.")
    return tuple(_read_number(field, value) for value in values)


def _read_number_or_name(field: Field, raw: object) -> int | str:
    named = isinstance(raw, str) and any(letter.isalpha() for letter in raw)
    if named:
        return _read_name(field, raw)
    return _read_number(field, raw)


def _read_flag(_: Field, raw: object) -> bool:
    if isinstance(raw, str) or raw in (0, 1):
        word = fold(str(raw))
    else:
        word = ""
    if word not in YES_WORDS + NO_WORDS:
        raise AffrayError(f"expected true or false, not {in_quotes(raw)}.")
    return word in YES_WORDS


def _read_choice(field: Field, raw: object) -> str:
    text = _text(raw, limits.TEXT_LENGTH)
    for spelling in (*field.choices, *field.synonyms):
        if keyword(spelling) == keyword(text):
            return field.synonyms.get(spelling, spelling)
    raise AffrayError(f"{in_quotes(text)} is unknown. {suggestion(text, field.choices)}")


def _read_dice(_: Field, raw: object) -> str:
    return str(check_modifier(parse_dice(_text(_whole(raw), limits.TEXT_LENGTH))))


def read_multiplied(raw: object) -> str:
    """Read dice that may be multiplied, and return them as tidy text."""
    multiplied = parse_multiplied(_text(_whole(raw), limits.TEXT_LENGTH))
    check_modifier(multiplied.dice)
    return str(multiplied)


def _read_number_or_dice(field: Field, raw: object) -> int | str:
    if not (isinstance(raw, str) and ("d" in raw.lower() or is_range(raw))):
        return _read_number(field, raw)
    dice = parse_dice(raw)
    if span(dice.pool)[1] + dice.plus > field.high:
        raise AffrayError(f"{in_quotes(raw)} could roll over the limit of {field.high:,}.")
    return str(dice)


def _read_hit_dice(_: Field, raw: object) -> str:
    return str(parse_hit_dice("1/2" if raw == 0.5 else _text(_whole(raw), limits.NAME_LENGTH)))


def items_of(raw: object, most: int = limits.LIST_LENGTH) -> list[Any]:
    """Return the items of a list, or of text with commas or semicolons between them."""
    items = raw
    if isinstance(raw, str):
        items = [part for part in re.split("[,;]", raw) if part.strip()]
    if not isinstance(items, list | tuple):
        raise AffrayError(f'expected a list such as ["one", "two"], not {in_quotes(raw)}.')
    if len(items) > most:
        raise AffrayError(f"{len(items):,} items is over the limit of {most:,}.")
    return list(items)


def _read_words(field: Field, raw: object) -> tuple[str, ...]:
    return tuple(_read_name(field, item) for item in items_of(raw))


def plain_text(raw: object, most: int = limits.NAME_LENGTH) -> str:
    """Read one line of text, for a field's own reader to take apart."""
    text = _text(_whole(raw), most)
    _refuse_controls(text)
    return " ".join(text.split())


_READERS: dict[FieldKind, Callable[[Field, object], Any]] = {
    "name": _read_name,
    "text": _read_text,
    "number": _read_number,
    "numbers": _read_numbers,
    "number or name": _read_number_or_name,
    "flag": _read_flag,
    "choice": _read_choice,
    "dice": _read_dice,
    "number or dice": _read_number_or_dice,
    "hit dice": _read_hit_dice,
    "words": _read_words,
    "section": lambda _, raw: raw,  # whoever declared it reads it
    "combatants": _read_text,  # the command parser resolves the names
}


def by_keyword(fields: Iterable[Field]) -> dict[str, Field]:
    """Index fields by their names and aliases."""
    return {keyword(name): field for field in fields for name in (field.name, *field.aliases)}


def read_each(
    fields: Iterable[Field], raw: Mapping[str, object], problems: list[str], noun: str = "key"
) -> dict[str, Any]:
    """Return the values that can be read, under their declared names. The rest add to `problems`."""
    known = by_keyword(fields)
    values: dict[str, Any] = {}
    spellings: dict[str, str] = {}
    for key, value in raw.items():
        if len(problems) > limits.PROBLEMS:
            break
        field = known.get(keyword(key))
        if field is None:
            advice = suggestion(key, (field.name for field in known.values()))
            problems.append(f"unknown {noun} {in_quotes(key)}. {advice}")
        elif spellings.setdefault(field.name, key) != key:
            problems.append(f"{field.name}: given twice, as {spellings[field.name]} and {key}. Keep one.")
        else:
            try:
                values[field.name] = field.read(value)
            except AffrayError as error:
                problems += error.problems
    return values


def read_all(fields: Iterable[Field], raw: Mapping[str, object], noun: str = "key") -> dict[str, Any]:
    """Read every value by its field. Raises AffrayError with all the problems."""
    problems: list[str] = []
    values = read_each(fields, raw, problems, noun)
    if problems:
        raise AffrayError(problems)
    return values
