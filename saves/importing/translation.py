"""From a module's notation to an entry's fields. Stat lines and spreadsheets share it."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import entry_fields
from affray.rules.combat.traits import Blow, grouped_blows
from affray.rules.dice.notation import parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.fields import NO_WORDS, YES_WORDS, items_of, read_each
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword, shown
from affray.saves.importing.blows import Part, blows_of
from affray.saves.importing.roster import Choices, Remarks, Unclear, noted
from affray.saves.importing.specials import is_rider, power_named, specials_in, trait_named

_TYPESET = {
    r"\minus ": "-",
    r"\minus": "-",
    r"\half": "1/2",
    r"\x ": "x",
    r"\,": " ",
    r"\+": "+",
    r"\?rd": "/rd",
    r"\?": "/",
    "--": "-",
    "–": "-",
    "−": "-",
    "~": " ",
    "½": "1/2",
    "¼": "1/4",
    "‡": "",
    "†": "",
    "*": "",
}
_NUMBER = r"-?[0-9]{1,3}"
_ARMOUR = re.compile(rf"({_NUMBER})(?:[.,]00?)?(?![0-9])(?: ?[\[(/] ?({_NUMBER})(?: ?[\])]|$))?")
_HIT_DICE = re.compile(r"([0-9]{1,4})(?:d([0-9]{1,2}))?(?: ?([+-]) ?([0-9]{1,3}))?(?:[.,]00?)?(?![0-9/.])")
_HD_RANGE = re.compile(r"([0-9]{1,3})(?:\+[0-9])? ?(to|or|-) ?([0-9]{1,3})(?![0-9])(?! ?h(p|it))")
_POINTS = re.compile(
    r"(?:([0-9]{1,4}) ?[x×@] ?)?([0-9]{1,6})(?![0-9d])(?: ?each)?(?: ?[,/] ?(?:and )?| and | |$|(?=[.;()]))"
)
_COUNTED_BLOW = re.compile(r"[0-9]+ (?!each|and|respectively)[^\W\d]")
_SAVES_AS = {"f": "fighter", "c": "cleric", "m": "magic user", "mu": "magic user", "t": "thief"}
MOST_ASCENDING = 30
WORST = 9


def plain_notation(text: str) -> str:
    for mark, plain in _TYPESET.items():
        text = text.replace(mark, plain)
    return " ".join(text.split())


class Translation:
    """One creature. `raw` gathers its fields, unread; `left` gathers what was not understood."""

    def __init__(self, rules: Rulebook, name: str, remarks: Remarks, choices: Choices) -> None:
        self.rules = rules
        self.name = name
        self.remarks = remarks
        self.choices = choices
        self.raw: dict[str, Any] = {"name": name}
        self.left: list[str] = []
        self.points: list[int] = []  # one for each creature
        self._blows: list[Blow] = []
        self._fields = {field.name: field for field in rules.game.fields}

    def remark(self, text: str) -> None:
        self.remarks.add(text, self.name)

    def _rest(self, label: str, text: str, used: int) -> None:
        if text[used:].strip(" ,;.()"):
            self.left.append(f"{label} {text}")

    def armour(self, text: str, ascending_from: int) -> None:
        """`ascending_from` is what an ascending class is taken from, or 0 if none is expected."""
        bracketed = re.fullmatch(r"\[([0-9]{2})\]", text)
        if (found := _ARMOUR.match(bracketed[1] if bracketed else text)) is None:
            raise AffrayError(f"ac: {shown(text)} is not an armour class. Give a number, such as 7.")
        value, other = int(found[1]), int(found[2] or found[1])
        paired = max(value, other) > WORST >= min(value, other) and value + other in (19, 20, 21)
        if paired:
            value = min(value, other)
        elif WORST + 1 < value <= MOST_ASCENDING and (base := 19 if bracketed else ascending_from):
            self.remark(f"the armour class is ascending, and is taken from {base}: {base - 4} becomes 4.")
            value = min(base - value, WORST + 1)
        if value == WORST + 1:
            self.remark(f"armour class {value} is read as {WORST}, the worst here.")
            value = WORST
        self.raw["ac"] = value
        self._rest(
            "AC",
            text,
            len(text) if bracketed else found.end() if paired else found.end(1) if found[2] else found.end(),
        )

    def _one_size(self, text: str, low: int, high: int) -> str:
        if chosen := self.choices.hit_dice.get(self.name) or self.choices.hit_dice.get(""):
            self.remark(f"of the hit dice {text}, {chosen} is used.")
            return chosen

        def answer(size: int, choices: Choices) -> Choices:
            return replace(choices, hit_dice={**choices.hit_dice, self.name: str(size)})

        raise Unclear(
            f"hd: {shown(text)} is a range. Give one figure, a row for each size, or --hit-dice N.",
            f"How many hit dice has {self.name}",
            {str(size): partial(answer, size) for size in range(low, high + 1)},
        )

    def hit_dice(self, text: str) -> None:
        if (span_of := _HD_RANGE.match(text)) and int(span_of[1]) < int(span_of[3]):
            self.left.append(f"HD {text}")
            text = self._one_size(text[: span_of.end()], int(span_of[1]), int(span_of[3]))
        fraction = re.match(r"1/([2-9])(?![0-9])|0?[.,](5|25)0*(?![0-9])", text)
        points = re.match(
            r"([0-9]{1,2}(?: ?[-d] ?[0-9]{1,2})?) ?(?:hp|hit points?)|(1?d[2-4])(?![0-9+-])", text, re.I
        )
        found = _HIT_DICE.match(text)
        if fraction:
            share = int(fraction[1] or (2 if fraction[2] == "5" else 4))
            self.raw |= {"hd": "1/2"} | ({} if share == 2 else {"hp": "d2" if share < 6 else 1})
            if share > 2:
                self.remark("under half a hit die fights as half, with fewer hit points.")
        elif points:
            self.raw |= {"hd": "1/2", "hp": points[1] or points[2]}
            self.remark("what is given as hit dice is its hit points; it fights as half a die.")
        elif found and (found[1] != "0" or text == "0"):
            self.raw["hd"] = f"{found[1]}{found[3] or ''}{found[4] or ''}" if found[1] != "0" else "1/2"
            self.raw |= {"hp": found[0]} if found[2] not in (None, "6") else {}
        else:
            raise AffrayError(f'hd: {shown(text)} is not hit dice. Write it like 2, "2+3" or "1-1".')
        self._rest("HD", text, next(match for match in (fraction, points, found) if match).end())

    def hit_points(self, text: str) -> str:
        """Returns the text that follows them."""
        if dice := re.match(
            r"([0-9]{0,3}d[0-9]{1,3}|[0-9]{1,3}-[0-9]{1,3})( ?[+-] ?[0-9]{1,3})?( each)?", text
        ):
            self.raw["hp"] = dice[0].removesuffix(" each")
            return text[dice.end() :]
        position = 0
        while found := _POINTS.match(text, position):
            if position and _COUNTED_BLOW.match(text, position):
                break  # the 2 of "2 claws"
            self.points += [int(found[2])] * int(found[1] or 1)
            position = found.end()
            if len(self.points) > limits.COMBATANTS:
                raise AffrayError(f"hp: the list is over the limit of {limits.COMBATANTS:,} combatants.")
        if not position:
            raise AffrayError(f"hp: {shown(text)} is not hit points. Give a number, dice, or one for each.")
        if "/" in text[:position] and self.raw.get("count") != len(self.points):
            raise AffrayError(
                f"hp: {shown(text)} may be several creatures or one wounded. Use commas, or one figure."
            )
        return text[position:]

    def morale(self, text: str) -> None:
        score = re.search(r"(?<![0-9+-])([0-9]{1,2})(?![0-9]| ?%)", text)
        if (
            "morale" in self._fields
            and self._fields["morale"].kind != "flag"
            and score
            and int(score[1]) >= 2
        ):
            self.raw["morale"] = min(12, int(score[1]))
            self.left += [f"Morale {text}"] * (text != str(self.raw["morale"]))
        elif text.lower() in (*YES_WORDS, *NO_WORDS):
            self.raw["morale"] = text
        else:
            self.left.append(f"Morale {text}")

    def saves(self, text: str) -> None:
        found = re.fullmatch(r"(?:as )?([a-z -]{1,12}?):? ?([1-9][0-9]?)", text, re.I)
        profession = _SAVES_AS.get(found[1].lower(), found[1]) if found else ""
        with suppress(AffrayError, KeyError):
            self.raw["saves_as"] = self._fields["saves_as"].read(f"{profession} {found[2] if found else ''}")
            return
        self.left.append(f"Save {text}")

    def _rider(self, special: str) -> str:
        if (power := power_named(self.rules, special)) and not power.summons:
            self.remark(f"a hit sets off {power.name}.")
            return power.name
        self.left.append(special)
        return ""

    def attacks(self, attacks: str, damage: str) -> None:
        parts, left, mismatched = blows_of(attacks[:500], damage[:500])
        self.left += left
        if mismatched:
            self.remark("the attacks and the damage differ in number, so only those with both are used.")
        for part in parts or [Part(1, "", "0", ())] * bool(attacks):
            riders = tuple(filter(None, map(self._rider, part.specials)))[: limits.RIDERS]
            no_dice = "0" if part.specials else ""  # it does something else instead
            name = re.sub(r"[^\w' -]|[0-9_]", "", part.name)[:40].strip(" -")
            self._blows.append(
                Blow(name, parse_dice(part.dice or no_dice) if part.dice or no_dice else None, riders)
            )

    def specials(self, text: str) -> None:
        for special in specials_in(text)[: limits.LIST_LENGTH]:
            if (trait := trait_named(special)) and trait[0] in self._fields:
                name, value = trait
                self.raw[name] = (
                    (*items_of(self.raw.get(name, ())), *value) if isinstance(value, tuple) else value
                )
                self.remark(f"{special} is attached.")
            elif (power := power_named(self.rules, special)) and is_rider(power):
                self._add_rider(power)
            elif power and "powers" in self._fields:
                self.raw["powers"] = (
                    *items_of(self.raw.get("powers", ())),
                    "3 " * ("Breath" in power.name) + power.name,
                )
                self.remark(f"the power {power.name} is attached.")
            else:
                self.remark("their other specials are in the notes.")

    def _add_rider(self, power: Power) -> None:
        blows = self._blows = self._blows or [Blow("", None, ())]
        if not any(power.name in blow.riders for blow in blows):
            only_last = len(blows) > 1 and keyword(power.name) == "poison"
            for index in range(len(blows) - 1 if only_last else 0, len(blows)):
                blows[index] = blows[index]._replace(riders=(*blows[index].riders, power.name))
            self.remark(f"a hit {'with the last blow ' * only_last}sets off {power.name}.")

    def _blow_fields(self) -> dict[str, Any]:
        blows = self._blows
        if any(blow.riders for blow in blows) or len({blow.dice for blow in blows}) > 1:
            if all(blow.dice and not (blow.name or blow.riders) for blow in blows):
                return {"damage": "/".join(map(str, blows))}
            return {"routine": grouped_blows(blow._replace(name=blow.name or "blow") for blow in blows)}
        dice = {"damage": str(blows[0].dice)} if blows and blows[0].dice else {}
        return ({"attacks": len(blows)} if len(blows) > 1 else {}) | dice

    def entries(self, problems: list[str]) -> list[Entry]:
        """One for each creature, if their hit points differ."""
        raw = self._blow_fields() | self.raw
        if left := list(dict.fromkeys(self.left)):
            raw["notes"] = noted(raw, *left)
        entry = read_each(entry_fields(self.rules.game), raw, problems)
        count, points = entry.get("count", len(self.points)), self.points
        if len(points) > 1 and isinstance(count, int) and count != len(points):
            problems.append(
                f"hp: there are {len(points)} figures for {count} creatures. Give one each, or one for all."
            )
        if len(set(points)) < 2:
            return [
                entry
                | ({"hp": points[0]} if points else {})
                | ({"count": len(points)} if len(points) > 1 else {})
            ]
        alike = {key: value for key, value in entry.items() if key != "count"} | {
            "kind": entry.get("kind", self.name)
        }
        return [alike | {"name": f"{self.name} {number}", "hp": hp} for number, hp in enumerate(points, 1)]
