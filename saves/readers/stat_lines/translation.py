"""From a module's labelled fields to a game's. Stat lines and spreadsheets share it."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.fields import NO_WORDS, YES_WORDS
from affray.rules.text import in_quotes
from affray.saves.readers.stat_lines.attacks import Attacks, attach_power
from affray.saves.readers.stat_lines.creature import Draft
from affray.saves.readers.stat_lines.grammar import blows, figures, ranks
from affray.saves.readers.stat_lines.grammar.ranks import Rank
from affray.saves.readers.stat_lines.grammar.specials import Specials, is_about_immunity
from affray.saves.readers.stat_lines.imported import Choices, Unclear
from affray.saves.readers.stat_lines.pieces import Cursor, Piece, pattern

_CLAUSE_END = re.compile(r"[;|]")
_ITEM_END = re.compile(r"[,;|\n]|\.(?=\s|$)")
_COMMA = re.compile(",")
_GAP = re.compile(r"\s")
_WORD = pattern(r"(?:as )?([a-z]{2,12}(?: mail)?)(?: armou?r)?(?= ?(?:$|,))")
_WORD_BEFORE = re.compile(r"[a-z]{2} \Z")
_WORN = pattern("shield")  # outside a list of spells it is armour, and no spell
_DEFENCE = pattern(r"^SD|defen[cs]e")
_NOTHING = pattern(r"(?:nil|none)\.?")
_SAVES_AS = pattern(r",? ?\( ?([^()]{1,20}?) ?\)")
# The words that the rest of a list may hang on: "unharmed by fire, poison" or "resists fire, poison".
_GOVERNS = pattern(
    r":|\b(?:to(?! hit)|by|from|against|vs|versus|of|no|not|never|cannot|immun[a-z]*+|resist[a-z]*+)\b"
    r"|^(?:ignores|detects|cures|fears|hates|lacks)\b"
)
# A bonus to hit, a throw such as "bite 8+", or morale as a modifier.
_LATER_GAME = re.compile(
    r"[a-z] [+-][0-9]{1,2} (?:melee|missile|\()|[a-z] [0-9]{1,2}\+(?![0-9]| ?[0-9a-z])"
    r"|\b(?:ML|Init):? [+-][0-9]"
)
# Labelled hit points overrule those beside the hit dice, and hit dice overrule a bare level.
_READING_ORDER = {"hp": -1, "level": 1}
_WRONG = {
    "ac": "is not an armour class. Give a number, such as 7.",
    "hd": 'is not hit dice. Write it like 2, "2+3" or "1-1".',
    "hp": "is not hit points. Give a number, dice, or one for each.",
}


class Labelled(NamedTuple):
    """A field of a stat line: its meaning, its label and its value."""

    meaning: str
    label: Piece
    value: Piece


def ask_for_hit_dice(name: str, problem: str, sizes: Iterable[int]) -> Unclear:
    """Make the question of which size a creature is."""

    def answer(size: int, choices: Choices) -> Choices:
        return replace(choices, hit_dice={**choices.hit_dice, name: str(size)})

    answers = {str(size): partial(answer, size) for size in sizes}
    return Unclear(f"hd: {problem}", f"How many hit dice has {name}", answers)


class Translation:
    """Each reader takes its figure from the front of a field, and says whether it found one.

    A label counts as understood only along with its figure. What follows the figure is tried as a field with
    no label, and otherwise stays unread.
    """

    def __init__(
        self,
        draft: Draft,
        specials: Specials,
        choices: Choices,
        in_a_list: bool = False,
        may_ascend: bool = True,
    ) -> None:
        """With `in_a_list`, a bad figure is refused, since a cell holds just one field."""
        self.draft = draft
        self.specials = specials
        self.notation = specials.notation
        self.choices = choices
        self.in_a_list = in_a_list
        self.may_ascend = may_ascend
        self.rank: Rank | None = None
        self._fields = {field.name: field for field in specials.rules.game.fields}
        self._level = 0
        self._levels_given: set[int] = set()
        self._could_ascend = False
        self._loose: list[Piece] = []
        self._readers: dict[str, Callable[[Cursor], bool]] = {
            "ac": self._armour,
            "aac": partial(self._armour, ascending=True),
            "hd": self._hit_dice,
            "level": self._character,
            "hp": self._hit_points,
            "morale": self._morale,
            "move": self._move,
            "save": self._saves,
            "experience": partial(self._printed, "experience", figures.experience),
            "challenge": partial(
                self._printed, "experience", partial(figures.experience, after_challenge=True)
            ),
            "thac0": partial(self._printed, "thac0", figures.thac0),
        }

    def _armour(self, at: Cursor, ascending: bool = False) -> bool:
        if "ac" in self.draft.raw:
            return False
        found = figures.armour_class(at, self.notation.armour, self.may_ascend, ascending)
        if found:
            self.draft.raw["ac"] = found.descending
            self.draft.remark(found.remark)
            self._could_ascend = not (found.paired or found.remark)
            return True
        with suppress(AffrayError, KeyError):
            worn = at.take(_WORD)
            if worn:
                self.draft.raw["armour"] = self._fields["armour"].read(worn[1])
                return True
        return False

    def _one_size(self, text: str, sizes: list[int]) -> Cursor:
        name = self.draft.name
        chosen = self.choices.hit_dice.get(name) or self.choices.hit_dice.get("")
        if not chosen:
            problem = f"{in_quotes(text)} is a range. Give one figure, a row for each size, or --hit-dice N."
            raise ask_for_hit_dice(name, problem, sizes)
        self.draft.remark(f"of the hit dice {text}, {chosen} is used.")
        return Cursor(Piece(chosen))

    def _set_rank(self, rank: Rank) -> None:
        self.rank = rank
        self._levels_given.add(rank.level)

    def _hit_dice(self, at: Cursor) -> bool:
        rank = ranks.rank(at, self.notation)
        if rank:
            self._set_rank(rank)
            return True
        sizes = figures.sizes(at)
        rules = self.specials.rules
        one_die = rules.game.hp_dice(rules, {"hd": "1"})
        size = self._one_size(at.taken[-1].words, sizes) if sizes else at
        found = figures.hit_dice(size, one_die.pool[0] if one_die else 0)
        if not found:
            return False
        if self.notation.asterisks:
            asterisks = figures.asterisks_after(self.draft.source, at.taken[-1].end)
        else:
            asterisks = 0
        self.draft.raw["hd"] = found.hd + "*" * asterisks
        self.draft.remark(found.remark)
        has_points = self.draft.points or "hp" in self.draft.raw
        if not has_points:
            points = figures.points_aside(at)
            if points:
                self.draft.points = [points]
        if found.hp:
            self.draft.raw.setdefault("hp", found.hp)
        return True

    def _character(self, at: Cursor) -> bool:
        rank = ranks.rank(at, self.notation, level_first=True)
        if rank:
            self._set_rank(rank)
            return True
        if "hd" in self.draft.raw:
            return False
        found = figures.hit_dice(at)
        if not found or not found.hd.isdigit():
            return False
        self._level = int(found.hd)
        self._levels_given.add(self._level)
        return True

    def _hit_points(self, at: Cursor) -> bool:
        found = figures.hit_points(at, self.draft.raw.get("count"))
        if isinstance(found, str):
            self.draft.raw["hp"] = found
            self.draft.points = []
        elif found:
            self.draft.points = found
        return bool(found)

    def _morale(self, at: Cursor) -> bool:
        best = self.notation.best_morale
        found = figures.morale(at)
        if found:
            score, rated = found
            if best and rated:
                self.draft.remark(
                    f"a morale with a rating is usually out of 20, but here it is out of {best}."
                )
            if 2 <= score <= best:
                self.draft.raw["morale"] = score
                return True
            if best:
                self.draft.remark(f"morale runs from 2 to {best} here, so {score} is not used.")
        word = at.piece.words.lower()
        if "morale" in self._fields and word in (*YES_WORDS, *NO_WORDS) and not (best and word.isdigit()):
            self.draft.raw["morale"] = word
            at.taken.append(at.piece)
            return True
        return False

    def _move(self, at: Cursor) -> bool:
        if "move" in self._fields:
            found = figures.move(at)
            if found:
                self.draft.raw["move"] = found
                return True
        return False

    def _saves_as(self, rank: Rank | None) -> bool:
        if not (rank and rank.profession and "saves_as" in self._fields):
            return False
        try:
            self.draft.raw["saves_as"] = self._fields["saves_as"].read(f"{rank.profession} {rank.level}")
        except AffrayError:  # a GM's game may lack the class
            return False
        return True

    def _saves_as_a_normal_man(self, at: Cursor) -> bool:
        spellings = "|".join(re.escape(words).replace("\\ ", " ") for words in self.notation.normal_man)
        if spellings and at.take(pattern(rf"(?:as )?(?:an? )?(?:{spellings})\b")):
            self.draft.raw["saves_as"] = self.notation.normal_man[0]
            return True
        return False

    def _saves(self, at: Cursor) -> bool:
        if not self._printed("saves", figures.saving_throws, at):
            return self._saves_as(ranks.rank(at, self.notation)) or self._saves_as_a_normal_man(at)
        aside = at.sees(_SAVES_AS)
        if aside:
            rank = ranks.rank(Cursor(Piece(aside[1])), self.notation)
            if aside[1].isascii() and aside[1].isdigit() and 0 < int(aside[1]) < 100:
                rank = Rank(self.notation.monsters_save_as, int(aside[1]), False)
            if self._saves_as(rank) or self._saves_as_a_normal_man(Cursor(Piece(aside[1]))):
                at.take(_SAVES_AS)
        return True

    def _printed(self, name: str, read: Callable[[Cursor], object], at: Cursor) -> bool:
        if name in self.draft.printed:
            return False
        found = read(at)
        if found is None:
            return False
        self.draft.printed[name] = found
        return True

    def _figure(self, field: Labelled) -> bool:
        first, *more = field.value.split(_CLAUSE_END) or [field.value]
        at = Cursor(first)
        found = self._readers[field.meaning](at)
        if self.in_a_list and field.meaning in _WRONG and not found:
            raise AffrayError(f"{field.meaning}: {in_quotes(field.value.words)} {_WRONG[field.meaning]}")
        if self.in_a_list and field.meaning == "hp" and at.rest.is_wordy:
            raise AffrayError(f"hp: {in_quotes(at.rest.words)} makes no sense after the hit points.")
        if found:
            self.draft.mark(field.meaning, (field.label, *at.taken))
        if field.meaning in ("hd", "hp"):
            figures.skip_dice_aside(at)
        rest = at.rest.split(_COMMA) if found else first.split(_COMMA)[1:]
        self._loose += [*rest, *(part for clause in more for part in clause.split(_COMMA))]
        return found

    def _specials(self, items: Iterable[Piece], are_defences: bool = False) -> bool:
        """Read powers and traits, and return whether any was. A list after "immune to" gives no powers."""
        found = False
        governor = ""
        end = 0
        for item in sorted(items, key=lambda one: one.start):
            if governor and self.draft.plain.between(end, item.start).words != ",":
                governor = ""
            read = self._special(item, governor, are_defences)
            if (not read or is_about_immunity(item.words)) and _GOVERNS.search(item.text.partition("(")[0]):
                governor = item.words
            found = found or read
            end = item.end
        return found

    def _special(self, item: Piece, governor: str, is_a_defence: bool) -> bool:
        trait = self.specials.trait(item, among_immunities=is_about_immunity(governor))
        if trait and trait[0].keys() <= self._fields.keys():
            for name, value in trait[0].items():
                self.draft.give(name, value)
            self.draft.mark("special", [trait[1]])
            is_bare = "immune" in trait[0] and "immun" not in item.text.lower()
            if is_bare:
                said = f"immunity to {' and '.join(trait[0]['immune'])}"
            else:
                said = trait[1].words
            self.draft.remark(f"{said} is attached.")
        elif not governor and not _WORN.fullmatch(item.text) and (power := self.specials.power(item)):
            if is_a_defence and self.specials.is_rider(power[0]):
                return False
            attach_power(self.draft, self.specials, power[0])
            self.draft.mark("special", [power[1]])
        elif _NOTHING.fullmatch(item.text):
            self.draft.mark("special", [item])
        else:
            return False
        return True

    def _spell(self, item: Piece) -> bool:
        found = self.specials.spell(item)
        if found:
            self.draft.give("powers", [f"{found[1]} {found[0].name}" if found[1] > 1 else found[0].name])
            self.draft.mark("spells", [item])
        return bool(found)

    def _list(self, field: Labelled) -> None:
        unwrapped = field.value._replace(text=field.value.text.replace("\n", " "))
        items = unwrapped.split(_ITEM_END)[: limits.LIST_LENGTH // 2]
        if field.meaning == "spells":
            found = [self._spell(item) for item in items]
        else:
            found = [self._specials(items, are_defences=bool(_DEFENCE.search(field.label.text)))]
        if any(found):
            self.draft.mark(field.meaning, [field.label])

    def _is_rank(self, clause: Piece, beside_the_name: bool = False) -> bool:
        """Read an unlabelled class and level as their rank or, beside hit dice, as how they save."""
        at = Cursor(clause)
        rank = ranks.rank(at, self.notation)
        if not rank or at.rest.is_wordy or (rank.is_initial and not rank.profession and not beside_the_name):
            return False
        if self.rank:
            agrees = rank[:2] == self.rank[:2]
        elif "hd" in self.draft.raw and rank.is_initial:
            agrees = "saves_as" not in self.draft.raw and self._saves_as(rank)
        else:
            self._set_rank(rank)
            agrees = True
        if agrees:
            self.draft.mark("level", at.taken)
        return agrees

    def _unlabelled(self) -> list[Piece]:
        """Read the ranks among the loose clauses, and return the rest. `1d6 F1` is two clauses."""
        clauses = []
        for clause in self._loose[: limits.LIST_LENGTH]:
            clause = clause.stripped(" \n.")
            if len(clause.text) > 200 or self._is_rank(clause):
                continue
            words = clause.split(_GAP)
            if len(words) == 2 and blows.is_unlabelled_attack(words[0]) and self._is_rank(words[1]):
                clause = words[0]
            clauses.append(clause)
        return clauses

    def _attacks(self, given: dict[str, Labelled]) -> list[Piece]:
        """Read the attacks and the damage, and return the loose clauses that are left."""
        values = {}
        for meaning in ("attacks", "damage"):
            field = given[meaning].value if meaning in given else Piece("")
            values[meaning], *more = field.split(_CLAUSE_END) or [field]
            self._loose += [part for clause in more for part in clause.split(_COMMA)]
        clauses = self._unlabelled()
        found = [clause for clause in clauses if blows.is_unlabelled_attack(clause)]
        if found and not values["damage"] and not blows.has_dice(values["attacks"]):
            stretch = found[0]
            for clause in found[1:]:
                if self.draft.plain.between(stretch.end, clause.start).words == ",":
                    stretch = self.draft.plain.between(stretch.start, clause.end)
            values["damage" if values["attacks"] else "attacks"] = stretch
            if not blows.lone_blow(found[0]).name:
                self.draft.remark(f"{in_quotes(stretch.words)} has no label, and is read as its damage.")
        attacks = Attacks(self.draft, self.specials)
        for meaning in attacks.read(values["attacks"], values["damage"]) & given.keys():
            self.draft.mark(meaning, [given[meaning].label])
            self._doubt_if_in_a_phrase(given[meaning])
        self._loose = [part for clause in attacks.beyond for part in clause.split(_COMMA)]
        return clauses + self._unlabelled()

    def _doubt_if_in_a_phrase(self, field: Labelled) -> None:
        """Warn if the label may be an everyday word, as in "takes damage 2d6 from fire"."""
        if self.in_a_list or not field.label.text.islower():
            return
        text = self.draft.plain
        start = field.label.start
        if _WORD_BEFORE.search(text.between(max(text.start, start - 10), start).text):
            self.draft.remark(
                f"{in_quotes(field.label.words)} is in the middle of a phrase. Check its blows."
            )

    def _settle_rank(self) -> None:
        """A caster keeps their class and level. Anyone else fights by hit dice, and saves by their class."""
        raw = self.draft.raw
        rank = self.rank
        if rank and len(self._levels_given) > 1:
            self.draft.remark(f"more than one level is given, and {rank.level} is used.")
        if (
            rank
            and rank.profession in self.notation.casters
            and raw.get("hd", str(rank.level)).rstrip("*") == str(rank.level)
        ):
            raw.pop("hd", None)
            raw |= {"profession": rank.profession, "level": rank.level}
        elif rank:
            raw.setdefault("hd", str(rank.level))
            self.draft.give("tags", self.notation.class_tags)
            if "saves_as" not in raw:
                self._saves_as(rank)
        elif self._level:
            raw.setdefault("hd", str(self._level))

    def read(
        self, fields: Sequence[Labelled], loose: Iterable[Piece] = (), asides: Iterable[Piece] = ()
    ) -> None:
        """Read all into the draft. Of two like fields the first counts. `asides` are beside the name."""
        given: dict[str, Labelled] = {}
        self._loose += loose
        for aside in asides:
            self._is_rank(aside, beside_the_name=True)
        for field in sorted(fields, key=lambda one: _READING_ORDER.get(one.meaning, 0)):
            if field.meaning in self._readers and field.meaning not in given:
                if self._figure(field):
                    given[field.meaning] = field
            elif field.meaning in ("attacks", "damage"):
                given.setdefault(field.meaning, field)
            elif field.meaning == "other" and not self.in_a_list:
                first, *more = field.value.split(_CLAUSE_END) or [field.value]
                self._loose += [part for clause in more for part in clause.split(_COMMA)]
                self._loose += [part for part in first.split(_COMMA)[1:] if blows.lone_blow(part).name]
        if self.in_a_list:
            self._loose = []
        self._specials(clause for clause in self._attacks(given) if not _NOTHING.fullmatch(clause.text))
        for field in fields:
            if field.meaning in ("special", "spells"):
                self._list(field)
        self._settle_rank()
        if self._could_ascend and not self.in_a_list and _LATER_GAME.search(self.draft.plain.text):
            self.draft.remark(
                "its armour class is read as descending, but may be from a game where it ascends."
            )
