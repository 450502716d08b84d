"""Words that name one of the game's powers, spells or traits."""

import re
from typing import Any

from affray.rules.english import singular
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.saves.readers.stat_lines.notation import Notation
from affray.saves.readers.stat_lines.pieces import Cursor, Piece, pattern

_LONGEST = 200
_REGENERATES = pattern(
    r"regen(?:erat(?:es?|ion|ing))?:? ?\(? ?([0-9]{1,3}) ?(?:hp|hit points?|points?)?"
    r"(?: ?(?:/|per|a|each|every) ?(?:melee )?(?:round|rnd|rd|r)\b)? ?\)?"
)
_IMMUNE_TO = pattern(r"immun(?:e|ity|ities)(?: to |: ?)")
_KINDS = r"([a-z]{3,20}(?: (?:and|or) [a-z]{3,20})?)"
_IMMUNE = pattern(rf"{_IMMUNE_TO.pattern}{_KINDS}|([a-z]{{3,12}}) ?immunity")
_ALSO_IMMUNE = pattern(rf"(?:and |or )?{_KINDS}")
_HARMS = ("fire", "cold", "acid", "poison", "lightning")
_SPELL_LEVEL = pattern(r"(?:level |lvl |L)?[1-9](?:st|nd|rd|th)?(?: level)? ?[:)-]|\([1-9](?:st|nd|rd|th)\)")
_SPELL = pattern(r"(?:and )?(?:([1-9]) ?x? )?(.+?)(?: ?(?:x ?([1-9])|\( ?x? ?([1-9]) ?\)))?")


def is_about_immunity(words: str) -> bool:
    return bool(_IMMUNE_TO.match(words))


class Specials:
    """Looks words up among one game's powers, spells, missiles and traits."""

    def __init__(self, rules: Rulebook, notation: Notation) -> None:
        self.rules = rules
        self.notation = notation
        self._riders = {
            keyword(word): name for name, rider in notation.riders.items() for word in (name, *rider.words)
        }
        self._traits = {keyword(word): trait.gives for trait in notation.traits for word in trait.words}
        self._missiles = {keyword(word): name for name, words in notation.missiles.items() for word in words}

    def power(self, piece: Piece) -> tuple[Power, Piece] | None:
        """Return the power that the piece names, and the words that named it, without any aside."""
        if len(piece.text) > _LONGEST:
            return None
        power = self._called(piece.words)
        if power:
            return power, piece
        name = piece.cut(0, len(piece.text.partition("(")[0])).stripped()
        # An aside after any other power changes it in a way that can't be known.
        if name != piece:
            power = self._called(name.words)
            if power and self.is_rider(power):
                return power, name
        return None

    def _called(self, words: str) -> Power | None:
        return self.rules.find_power(self._riders.get(keyword(words), words))

    def is_rider(self, power: Power) -> bool:
        return power.name in self.notation.riders

    def missile(self, name: str) -> str:
        """Return the game's name for a missile, or "" if it is not one."""
        return self._missiles.get(singular(keyword(name)), "")

    def trait(self, piece: Piece, among_immunities: bool = False) -> tuple[dict[str, Any], Piece] | None:
        """Return the fields that the piece gives as a trait, and the words that gave them."""
        if len(piece.text) > _LONGEST:
            return None
        for words in (piece, piece.cut(0, len(piece.text.partition("(")[0])).stripped()):
            found = _REGENERATES.fullmatch(words.text)
            if found:
                return {"regenerate": int(found[1])}, words
            gives = self._traits.get(keyword(words.words))
            if gives:
                return gives, words
        found = _IMMUNE.fullmatch(piece.text) or (
            _ALSO_IMMUNE.fullmatch(piece.text) if among_immunities else None
        )
        if found:
            kinds = re.split(" and | or ", " ".join((found[1] or found[2]).lower().split()))
            if all(kind in _HARMS or self.rules.find_power(kind) for kind in kinds):
                return {"immune": kinds}, piece
        return None

    def spell(self, piece: Piece) -> tuple[Power, int] | None:
        """Read an item of a caster's list as a spell, and how many of it they hold."""
        at = Cursor(piece)
        at.take(_SPELL_LEVEL)
        if len(piece.text) <= _LONGEST:
            found = _SPELL.fullmatch(at.rest.words)
        else:
            found = None
        if found:
            power = self.rules.find_power(found[2])
            if power:
                return power, int(found[1] or found[3] or found[4] or 1)
        return None
