"""A dungeon's own rule for wandering monsters."""

from collections.abc import Iterable

from msgspec import Struct

from affray.rules.model.chances import Chance


class CheckRule(Struct, frozen=True, omit_defaults=True):
    """How often a check is made, and its chance. Whatever is None is as on other levels, or in the game."""

    depth: int = 0  # or 0 for every level
    every: int | None = None  # turns, or 0 for no checks
    faces: int | None = None
    sides: int | None = None

    def __str__(self) -> str:
        parts = []
        if self.every is not None:
            parts.append({0: "no checks", 1: "every turn"}.get(self.every, f"every {self.every} turns"))
        if self.faces is not None and self.sides:
            parts.append(str(Chance(self.faces, self.sides)))
        return (f"level {self.depth}: " if self.depth else "") + ", ".join(parts)


def rules_text(rules: Iterable[CheckRule]) -> str:
    """Write the rules as the GM would type them."""
    return "; ".join(map(str, rules))
