"""Finding combatants by what the GM types, and numbering new ones."""

import re
from collections.abc import Iterable, Sequence

from affray.rules.errors import AffrayError
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Named
from affray.rules.model.state import State
from affray.rules.text import fold, in_quotes, listed, suggestion


def split_number(folded: str) -> tuple[str, str]:
    """Split a folded name into its stem and its trailing digits."""
    stem = folded.rstrip("0123456789")
    return stem, folded[len(stem) :]


def starts_like(name: str, typed: str) -> bool:
    """Whether `typed` abbreviates the name. A trailing number must match exactly."""
    stem, number = split_number(fold(typed))
    if not number:
        return fold(name).startswith(stem)
    name_stem, name_number = split_number(fold(name))
    if name_number == number and name_stem.startswith(stem):
        return True
    rest = fold(name).removeprefix(stem + number)  # the number may be in the middle: "2nd guard"
    return rest != fold(name) and not rest[:1].isdigit()


def index_named(names: Sequence[str], typed: str) -> int | None:
    """Find the name that `typed` is, or else abbreviates. Raises AffrayError if several fit."""
    found = [index for index, name in enumerate(names) if fold(name) == fold(typed)]
    found = found or [index for index, name in enumerate(names) if starts_like(name, typed)]
    if len(found) > 1:
        raise AffrayError(
            f"{in_quotes(typed)} could be {listed(names[index] for index in found)}. Say which."
        )
    return found[0] if found else None


def search_rank(name: str, typed: str) -> int | None:
    """Rank how well a name answers a search: lower is better, and None is not at all."""
    if fold(name) == fold(typed):
        return 0
    if starts_like(name, typed):
        return 1
    inside = fold(typed) in fold(name) and not (fold(typed)[-1].isdigit() and name[-1].isdigit())
    return 2 if inside else None


def name_parts(name: str) -> tuple[str, int]:
    """Return the folded name without its number, and the number. A lone Orc counts as Orc 1."""
    found = re.fullmatch(r"(.+) ([0-9]{1,6})", name)
    if found:
        return fold(found[1]), int(found[2])
    return fold(name), 1


class Finder:
    """Finds combatants by name, and notes them in `named`. A name already there keeps its meaning."""

    def __init__(self, state: State, named: Named | None = None) -> None:
        self._roster = state.combatants
        self._aside = state.aside
        self._everyone = list(state.combatants.values())
        self._between_fights = state.between_fights
        self._whole = {fold(combatant.name): combatant for combatant in self._everyone}
        self.named = {} if named is None else named

    def _whole_name(self, typed: str) -> Combatant | None:
        for who in self.named.get(fold(typed), ()):
            if who in self._roster:
                return self._roster[who]
        return self._whole.get(fold(typed))

    def is_name(self, typed: str) -> bool:
        """Whether this is someone's whole name."""
        return self._whole_name(typed) is not None

    def one(self, typed: str) -> Combatant:
        """Find someone by their name or its start. Raises AffrayError for none or several."""
        whole = self._whole_name(typed)
        if whole:
            found = [whole]
        elif fold(typed) in self.named:  # they are gone, and Ana's steps must not fall on Anabel
            found = []
        else:
            found = [c for c in self._everyone if fold(typed) and starts_like(c.name, typed)]
        if len(found) > 1:
            raise AffrayError(f"{in_quotes(typed)} could be {listed(c.name for c in found)}. Say which.")
        if not found:
            self._check_not_aside(typed)
            raise AffrayError(f"Nobody is called {in_quotes(typed)}. {suggestion(typed, self._names())}")
        self.named[fold(typed)] = (found[0].id,)
        return found[0]

    def _check_not_aside(self, typed: str) -> None:
        """Raise AffrayError if the name is that of a member who takes no part in the fight."""
        meant = self.named.get(fold(typed))
        for one in self._aside.values():
            if one.id in meant if meant else fold(typed) and starts_like(one.name, typed):
                why = "dead" if one.status == "dead" else "absent"
                raise AffrayError(f"{one.name} is {why}, and takes no part in this fight.")

    def several(self, typed: str) -> list[Combatant] | None:
        """Find those that a pattern (`ssu*`) or a side (`@party`) names. Return None for one name."""
        if self.is_name(typed):
            return None
        side = [c for c in self._everyone if fold(c.side) == fold(typed.removeprefix("@"))]
        if self._between_fights:
            side = [one for one in side if not one.sheet.get("absent")]
        if typed.endswith("*"):
            start = fold(typed[:-1])
            pattern = f"{start} *"  # no folded name has a space
            earlier = set(self.named.get(pattern, ()))
            found = [c for c in self._everyone if c.id in earlier or fold(c.name).startswith(start)]
            self.named[pattern] = tuple(one.id for one in found)
        elif typed.startswith("@") or (side and not any(starts_like(name, typed) for name in self._names())):
            found = side
        else:
            return None
        if not found:
            raise AffrayError(f"Nobody matches {in_quotes(typed)}.")
        return found

    def _names(self) -> list[str]:
        return [combatant.name for combatant in self._everyone]


class Namer:
    """Hands out names, never using a number twice."""

    def __init__(self, everyone: Iterable[Combatant]) -> None:
        self._used: set[str] = set()
        self._highest: dict[str, int] = {}
        for combatant in everyone:
            for name in (combatant.name, *combatant.former_names):
                self._take(name)

    def _take(self, name: str) -> str:
        self._used.add(fold(name))
        found = re.fullmatch(r"(.+) ([0-9]{1,6})", name)
        if found:
            self._highest[fold(found[1])] = max(self._highest.get(fold(found[1]), 0), int(found[2]))
        return name

    def _numbered(self, name: str, count: int, after: int = 0) -> list[str]:
        first = max(after, self._highest.get(fold(name), 0)) + 1
        return [f"{name} {number}" for number in range(first, first + count)]

    def as_listed(self, name: str, count: int, numbered: bool = False) -> list[str]:
        """Name the combatants of a file's entry. Raises AffrayError if a name is taken."""
        if count > 1 or numbered:
            names = self._numbered(name, count)
        else:
            names = [name]
        clash = next((one for one in names if fold(one) in self._used), None)
        if clash:
            raise AffrayError(
                f"name: two combatants are called {in_quotes(clash)}. Rename one, or use count."
            )
        return [self._take(one) for one in names]

    def for_newcomers(self, name: str, count: int) -> list[str]:
        """Name arrivals. Only a lone first one of its name goes without a number."""
        if count == 1 and fold(name) not in self._used and fold(name) not in self._highest:
            return [self._take(name)]
        if fold(name) in self._used:
            name = re.sub(r" [0-9]+$", "", name)
        names: list[str] = []
        while len(names) < count:
            (candidate,) = self._numbered(name, 1, after=int(fold(name) in self._used))
            names += [] if fold(candidate) in self._used else [candidate]
            self._take(candidate)
        return names
