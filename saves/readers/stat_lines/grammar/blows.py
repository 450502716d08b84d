"""Attacks and damage as modules write them: `2 claws/1 bite`, `1-3/1-3/1-6` or `2 x claw +4 (1d4 + poison)`.

A blow is read in order: how many, its name, its bonus, its dice, and then whatever rides on it.
"""

import re
from typing import NamedTuple

from affray.rules.dice.notation import DIE, is_range, parse_dice
from affray.saves.readers.stat_lines.grammar.figures import END
from affray.saves.readers.stat_lines.pieces import Cursor, Piece, pattern

_WEAPONS = (
    "axe|battleaxe|blade|broadsword|club|cudgel|dagger|dart|flail|halberd|hammer|handaxe|javelin|knife|lance"
    "|longsword|mace|maul|pick|pike|polearm|quarterstaff|scimitar|shortsword|spear|staff|sword|trident"
    "|warhammer|weapon|whip|arrow|bow|crossbow|longbow|shortbow|sling"
)
_ARMS = (
    "antler|arm|attack|barb|beak|bite|blow|butt|claw|fang|fist|gore|hoof|hooves|horn|jaw|kick|mandible|peck"
    f"|pincer|punch|slam|sting|stinger|tail|talon|teeth|tentacle|touch|trample|tusk|{_WEAPONS}"
)
_A_WEAPON = pattern(rf"\b(?:great)?(?:{_WEAPONS})s?\b")
_AN_ARM = pattern(rf"(?:[a-z-]{{2,12}} )?(?:{_ARMS})s?\b")
_DAMAGE_WORD = r"(?:points?|pts?|hp|damage|dmg)\b"
_LINK = r"(?:plus|and|each|or|melee|missile|ranged|vs|per|at|to|if|on|with|then|x)\b"
# With a gap before it and another word after it, a number belongs to that word: "1d8 + 1 level".
# Damage that goes on, as in "1d4 + 1d6/round", is no part of the blow.
_ONCE = r"(?![0-9]*(?: ?(?:hp|damage|dmg))?(?: ?/ ?| (?:per|each|every|a) )(?:rd|rnd|round|turn|day)\b)"
_MORE = (
    rf"(?:[+-] ?[0-9]{{1,4}}|\+ ?{DIE}{_ONCE}"
    rf"| (?:[+-] ?[0-9]{{1,4}}|\+ ?{DIE}){_ONCE}{END}(?! (?!{_DAMAGE_WORD}|each|plus|and|or)[a-z]))"
)
_DICE_END = rf"(?:{END}|(?=x ?[0-9]))"
_RANGE = r"[0-9]{1,4} ?(?:-|to) ?[0-9]{1,4}"
_ROLL = rf"(?:{DIE}|[0-9]{{1,4}} d ?[0-9]{{1,4}}|{_RANGE}){_MORE}{{0,6}}{_DICE_END}"
_DICE = pattern(_ROLL)
_ONLY_A_RANGE = pattern(_RANGE)
_FLAT = pattern(
    rf"([0-9]{{1,3}})(?:[.,]00?)?(?:{_DICE_END}|(?=hp\b))"
    rf"(?= ?(?:$|[(+]|x ?[0-9]+{END}|plus\b|each\b|{_DAMAGE_WORD}))"
)
_UNITS = pattern(rf"(?:{_DAMAGE_WORD}(?: of damage| damage)?)? ?(?:each\b|apiece\b)?")
_TIMES = pattern(r"([0-9]{1,3})(?:[.,]00?)?(?:x| x(?![a-ce-z])|(?= ?(?:$|[(:@+])| [^\W\d]))")
_TIMES_DICE = pattern(rf"([0-9]{{1,2}}) ?x(?= ?\(?{_ROLL})")
_TIMES_AFTER = pattern(rf"x ?([0-9]{{1,2}}){END}|\( ?x ?([0-9]{{1,2}})\)")
_WORD = rf"(?!{_LINK}|for\b|{DIE})[^\W\d_]++(?>(?:['-] ?[^\W\d_]++)*)(?![0-9])"
_NAME = pattern(rf"{_WORD}(?: {_WORD}){{0,3}}")
_BONUS = pattern(
    rf"\(?[+-][0-9]{{1,2}}{END}(?: to hit)?\)?(?: (?:melee|missile fire|missile|ranged)\b)?"
    r"|(?:melee|missile|ranged)\b"
)
_BEFORE_DICE = pattern(r"[:@]|for\b|-(?= )")
_ASIDE = pattern(r"\(([^()]{1,200})\)")
_USUAL = pattern(r"(?:by |as |per )?weapons?(?: type)?\b(?! ?[+-] ?[0-9])")
_NOTHING = pattern(r"(?:nil|none|no damage)\b")
_SPECIAL = pattern(r"special\b")
_ALL = pattern(r"(?:all|each|both)\b ?(?:\+|plus\b|with\b)?")
_MOST_UNNAMED = 12

_OR = pattern(r"\bor\b(?! (?:die|be)\b)")
_LIKE_A_BLOW = rf"[0-9]|{_AN_ARM.pattern}|(?:[a-z]++ ){{0,3}}\(?{_ROLL}"
_NEXT_BLOW = pattern(
    rf"/(?! ?(?:rd|rnd|round|day|turn)\b)|(?:&|\band\b)(?= ?(?:{_LIKE_A_BLOW}))"
    rf"|\+(?= [0-9]{{1,2}} {_AN_ARM.pattern})"
    rf"|(?<=\)\s)\+(?= (?:[0-9]{{1,2}} ?x? )?(?:{_AN_ARM.pattern}) ?\(?{_ROLL})"
)
# Dice before one of these are no damage.
_DICE_AND_A_WORD = pattern(
    rf"{_ROLL}(?: ?/ ?{_ROLL})* (?!(?:[gscep]p|gold|silver|copper|coins?|gems?|rounds?|turns?|hours?|days?"
    r"|feet|ft|appearing|encountered|total|young|more|others?|hp|hd|xp)$)[a-z]{3,12}"
)
_TIMES_A_NAME = pattern(r"[0-9]{1,2} ?x")
_COMMA = re.compile(",")
_PLUS = pattern(r"\+|,|&|\bplus\b|\band\b")
_JOINING_WORD = pattern(r"\b(?:plus|and|or)\b")
_DICE_AFTER_NAMES = pattern(rf"(?<=[\s(:]){_ROLL}(?>(?: ?/ ?{_ROLL})+)[^()]*+(?=\)?$)")


class Part(NamedTuple):
    """One kind of blow."""

    times: int = 1
    name: str = ""
    dice: str = ""  # "0" if it does no damage, and "" if none was read
    extras: tuple[Piece, ...] = ()  # words that may name riders
    taken: tuple[Piece, ...] = ()
    name_piece: Piece = Piece("")
    counted: bool = False
    usual: bool = False  # the line itself says "by weapon"
    for_all: bool = False  # its extras are for every blow
    whole: bool = True  # no stray words follow it


def is_an_arm(name: str) -> bool:
    return bool(_AN_ARM.fullmatch(name))


def is_a_weapon(name: str) -> bool:
    return bool(_A_WEAPON.search(name))


def begins_with_dice(field: Piece) -> bool:
    return bool(_DICE.match(field.text))


def _dice(at: Cursor, may_be_flat: bool) -> str:
    found = at.sees(_DICE)
    if found and _ONLY_A_RANGE.match(found[0]) and not is_range(found[0]):
        return ""  # it runs downwards
    found = at.take(_DICE)
    if found:
        at.take(_UNITS)
        return str(parse_dice(found[0]))
    if may_be_flat:
        found = at.take(_FLAT)
        if found:
            at.take(_UNITS)
            return found[1]
    return ""


def _times_after(at: Cursor, times: int) -> int:
    """Read a count after the dice, as in `2 claws 1d4 x2`. One that disagrees stays unread."""
    found = at.sees(_TIMES_AFTER)
    if found:
        again = int(found[1] or found[2])
        if times in (1, again):
            at.take(_TIMES_AFTER)
            return again
    return times


def _extras(rest: Piece) -> tuple[Piece, ...]:
    aside = _ASIDE.fullmatch(rest.text)
    if aside is not None:
        rest = rest.cut(*aside.span(1))
    return tuple(part.stripped(" \n.") for part in rest.split(_PLUS))


def joining_words(piece: Piece) -> list[Piece]:
    """Find the words that join one blow to the next."""
    return [piece.cut(*found.span()) for found in _JOINING_WORD.finditer(piece.text)]


def _is_whole(rest: Piece) -> bool:
    return not rest.is_wordy or rest.text.lower().startswith(("+", "(", "&", "plus", "and"))


def _hurt(piece: Piece) -> Part:
    """Read one figure of a damage field, or what an attack has in brackets."""
    at = Cursor(piece)
    if at.take(_ALL):
        return Part(0, extras=_extras(at.rest), taken=tuple(at.taken), for_all=True)
    if at.take(_USUAL):
        return Part(extras=_extras(at.rest), taken=tuple(at.taken), usual=True, whole=_is_whole(at.rest))
    if at.take(_NOTHING) or at.skip(_SPECIAL):
        return Part(dice="0", taken=tuple(at.taken))
    found = at.take(_TIMES_DICE)
    times = int(found[1]) if found else 1
    dice = _dice(at, may_be_flat=True)
    if not dice:
        named = _attack(piece)
        if named.dice and is_an_arm(named.name):
            return named
        return Part(extras=_extras(piece), whole=False)
    times = _times_after(at, times)
    aside = at.sees(_ASIDE)
    if aside and is_an_arm(aside[1]):
        at.take(_ASIDE)
        name = aside[1]
    else:
        found = at.take(_AN_ARM)
        name = found[0] if found else ""
    return Part(times, name, dice, _extras(at.rest), tuple(at.taken), whole=_is_whole(at.rest))


def _attack(piece: Piece) -> Part:
    at = Cursor(piece)
    if at.sees(_DICE) and not at.sees(_TIMES_DICE):
        if _dice(Cursor(piece), may_be_flat=False):
            return _hurt(piece)
        return Part(0, whole=False)
    if at.sees(_ALL) or at.sees(_NOTHING) or at.sees(_SPECIAL):
        return _hurt(piece)
    counted = at.take(_TIMES)
    times = int(counted[1]) if counted else 1
    at.skip(_BONUS)
    name = at.take(_NAME)
    name_piece = at.taken[-1] if name else Piece("")
    times = _times_after(at, times)
    at.take(_BEFORE_DICE)
    at.skip(_BONUS)
    at.take(_BEFORE_DICE)
    inside = Part()
    aside = at.skip(_ASIDE)
    if aside:
        inside = _hurt(piece.cut(*aside.span(1)).stripped())
        if not name and is_an_arm(aside[1]):
            inside = Part(name=aside[1], taken=(piece.cut(*aside.span(1)),))
        elif min(times, inside.times) > 1 and times != inside.times:
            inside = Part()
    dice = inside.dice or _dice(at, may_be_flat=is_an_arm(name_piece.words))
    times = _times_after(at, inside.times if times == 1 else times)
    if not (name or dice or counted) or (not (name or dice) and times > _MOST_UNNAMED):
        return Part(0, whole=False)
    return Part(
        times,
        name_piece.words or inside.name,
        dice,
        (*inside.extras, *_extras(at.rest)),
        (*at.taken, *inside.taken),
        name_piece,
        counted=bool(counted),
        usual=inside.usual or bool(_USUAL.fullmatch(name_piece.words)),
        whole=_is_whole(at.rest),
    )


def _goes_on_the_list(part: Part, first: Part) -> bool:
    """Whether the part after a comma is another blow, unlike `Shock 2` or `2d6 gp`."""
    if part.for_all:
        return True
    if not (part.whole and part.times):
        return False
    if part.name:
        in_the_same_style = part.name[0].isupper() == first.name[:1].isupper() and "d" in part.dice
        return is_an_arm(part.name) or in_the_same_style or (part.counted and bool(part.dice))
    return bool(part.dice) and bool(first.dice)


def _is_its_damage(part: Part, before: Part) -> bool:
    """Whether the part is the damage of the one before it, as in `1 bite, 1d6`."""
    return part.whole and bool(part.dice) and not part.name and before.times > 0 and not before.dice


class Choice(NamedTuple):
    """The blows of a field's first choice, the choices after "or", and any clauses left over."""

    parts: list[Part]
    others: list[Piece]  # the alternatives to it
    beyond: list[Piece]  # clauses that are no part of the field


def first_choice(field: Piece, is_damage: bool) -> Choice:
    """Read the blows before the first "or" of an attacks or damage field."""
    first, *others = field.split(_OR) or [field]
    if first.text.startswith("[") and first.text.endswith("]"):
        first = first.cut(1, -1)
    clauses = first.split(_COMMA)
    if others and first.text.endswith(",") and len(clauses) > 1:  # one, another, or a third
        others = [*clauses[1:], *others]
        clauses = clauses[:1]
    beyond: list[Piece] = []
    if others:
        others[-1], *beyond = others[-1].split(_COMMA) or [others[-1]]
    read = _hurt if is_damage else _attack
    parts: list[Part] = []
    for number, clause in enumerate(clauses):
        found = [read(one) for one in clause.split(_NEXT_BLOW)]
        if parts and len(found) == 1 and _is_its_damage(found[0], parts[-1]):
            last = parts.pop()
            hurt = found[0]
            found = [
                last._replace(dice=hurt.dice, extras=last.extras + hurt.extras, taken=last.taken + hurt.taken)
            ]
        elif parts and found and not _goes_on_the_list(found[0], parts[0]):
            return Choice(parts, others, [*clauses[number:], *beyond])
        parts += found
    return Choice(parts, others, beyond)


def names_and_dice(field: Piece) -> tuple[Piece, Piece] | None:
    """Split a field such as `claw/claw/bite (1d3/1d3/1d6)` into its attacks and its damage."""
    found = _DICE_AFTER_NAMES.search(field.text)
    if not found or _DICE.search(field.text, 0, found.start()):
        return None
    return field.cut(0, found.start()).stripped(" \n(:"), field.cut(*found.span())


def has_dice(field: Piece) -> bool:
    return bool(_DICE.search(field.text[:1_000]))


def lone_blow(clause: Piece) -> Part:
    """Read a clause as one kind of blow."""
    return _attack(clause)


def is_unlabelled_attack(clause: Piece) -> bool:
    """Whether the clause is only dice, perhaps with the name of a weapon or a limb."""
    parts = first_choice(clause, is_damage=False).parts
    if "d" in clause.text.partition(" ")[0] and _DICE_AND_A_WORD.fullmatch(clause.text):
        return True
    for part in parts:
        is_named = is_an_arm(part.name) or bool(part.counted and _TIMES_A_NAME.match(clause.text))
        if not (part.whole and "d" in part.dice and (is_named or ("d" in clause.text and not part.name))):
            return False
    return bool(parts)
