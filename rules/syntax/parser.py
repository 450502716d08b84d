"""Reading a line of text as a command, by the action's declaration."""

import re
from typing import Any

from affray.rules import limits
from affray.rules.combat.action import INITIATIVE_ROLL, Action, NamedRoll, Slot
from affray.rules.combat.casting.habits import OFTEN_ROLL
from affray.rules.combat.entries import entry_fields
from affray.rules.combat.upkeep import ROUND_ROLLS
from affray.rules.dice.sources import read_face, split_faces
from affray.rules.engine import check_time
from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.model.command import Command, Named, Typed
from affray.rules.model.fields import by_keyword
from affray.rules.model.names import Finder
from affray.rules.model.state import State
from affray.rules.syntax.character_line import is_character_line, read_character_line
from affray.rules.syntax.tokens import Part, Word, split_words
from affray.rules.text import UNSAFE, fold, in_quotes, keyword, quote, suggestion

HISTORY_VERBS = ("undo", "redo", "reroll")
CORRECTIONS = {"amend": "amend STEP COMMAND", "drop": "drop STEP"}
NAMING_ROLES = ("actor", "subjects", "target", "ranks")


def clean_line(line: str) -> str:
    """Trim a command line. Raises AffrayError if it is too long or has control characters."""
    if len(line) > limits.COMMAND_LENGTH:
        raise AffrayError(f"That command is over the limit of {limits.COMMAND_LENGTH:,} characters.")
    line = line.replace("\t", " ").strip()
    found = UNSAFE.search(line)
    if found:
        if "\udc80" <= found[0] <= "\udcff":
            raise AffrayError("The command is not UTF-8. Send it as that, or give it as an argument.")
        raise AffrayError(f"The command holds the control character U+{ord(found[0]):04X}. Remove it.")
    return line


def rolls_of(action: Action, state: State) -> tuple[NamedRoll, ...]:
    """Return the rolls that this action might make now."""
    if action.may_end_round:
        return (*action.rolls, *game_of(state.rules).round_rolls, *ROUND_ROLLS, INITIATIVE_ROLL, OFTEN_ROLL)
    if action.starts_fight and not (state.round or state.between_fights):
        return (*action.rolls, INITIATIVE_ROLL)
    return action.rolls


def unquoted(text: str) -> str:
    """Remove any quotes round a character's line."""
    if ";" in text and text[0] == text[-1] == '"':
        return text[1:-1]
    return text


def parse_command(line: str, state: State, named: Named | None = None) -> Command:
    """Read a line as a command. Raises AffrayError if it can't be read, or could mean two things.

    `named` gives whom its names stood for, if it has been read before.
    """
    command = _read_line(line, state, dict(named or {}))
    if state.between_fights and _gives_turns(command, line):
        raise AffrayError(
            "turns: between fights, that could mean rounds or turns of ten minutes. "
            'Write rounds=6 or for="6 turns".'
        )
    return command


def _gives_turns(command: Command, line: str) -> bool:
    """Whether an effect's length is given as `turns=`."""
    if command.verb == "effect":
        return any(keyword(word.key or "") == "turns" for word in split_words(clean_line(line)))
    effects = (str(value) for key, value in command.args.items() if keyword(key) in ("effect", "effects"))
    return any(re.search(r"(?i)\sturns\s*=|;\s*turns\s", text) for text in effects)


def _read_line(line: str, state: State, named: Named) -> Command:
    verb, _, rest = clean_line(line).partition(" ")
    action = game_of(state.rules).action_called(verb)
    if action is None:
        advice = suggestion(verb, [*game_of(state.rules).verbs, *HISTORY_VERBS, *CORRECTIONS])
        raise AffrayError(f"{state.rules.game.title} has no command {in_quotes(verb)}. {advice}")
    check_time(action, state.campaign)
    if action.verb == "add" and is_character_line(state.rules, unquoted(rest)):
        name, fields = read_character_line(state.rules, unquoted(rest))
        return Command(action.verb, text=name, args=fields, name_is_whole=True)
    if action.slots and action.slots[0].role == "line" and rest:
        return Command(action.verb, text=action.slots[0].field.read(rest))
    if action.verb == "meeting" and not re.search(r'(?<![0-9])"', rest):
        rest = rest.replace('"', quote('"'))  # they are the inches of a stat line, as in MV 9"
    return _Reader(action, state, named).read(split_words(rest))


class _Reader:
    def __init__(self, action: Action, state: State, named: Named) -> None:
        self.action = action
        self.state = state
        self.finder = Finder(state, named)
        self.choices = by_keyword(action.choices)
        self.rolls = {keyword(roll.name): roll for roll in rolls_of(action, state)}
        self.args: dict[str, Any] = {}
        self.typed: dict[str, Typed] = {}
        self.several = False

    def read(self, words: list[Word]) -> Command:
        placed: list[Word] = []
        required = sum(not slot.optional for slot in self.action.slots)
        for word in words:
            flag = self.choices.get(keyword(word.text)) if word.bare else None
            if word.key is not None and self._describes_a_monster(word.key):
                value = word.text if word.bare else quote(word.text)
                placed.append(Word([Part(f"{word.key}={value}")]))
            elif word.key is not None:
                self._read_pair(word.key, word)
            elif flag and flag.kind == "flag" and len(placed) >= required:
                self.args[flag.name] = True
            else:
                placed.append(word)
        named: dict[str, tuple[int, ...]] = {}
        text = ""
        for index, slot in enumerate(self.action.slots):
            if not placed and slot.optional:
                continue
            if not placed:
                raise AffrayError(f"{slot.label} is missing. Write: {self.action.usage()}")
            if slot.role == "ranks":
                ranks = self.args["ranks"] = []
                while placed:
                    ranks.append(self._take_names(slot, placed, 0))
                named["who"] = tuple(who for rank in ranks for who in rank)
            elif slot.role in NAMING_ROLES:
                still_needed = sum(not later.optional for later in self.action.slots[index + 1 :])
                named["targets" if slot.role == "target" else "who"] = self._take_names(
                    slot, placed, still_needed
                )
            else:
                count = self._text_length(slot, placed)
                text = str(slot.field.read(" ".join(word.text for word in placed[:count])))
                del placed[:count]
        if placed:
            raise AffrayError(
                f"{in_quotes(placed[0].text)} makes no sense here. Write: {self.action.usage()}"
            )
        as_group = self.several and self.action.barred and self.action.slots[0].several
        if as_group and any(roll.name in self.typed for roll in self.action.rolls):
            raise AffrayError(
                "A group's dice can't be typed in the command. Attack one at a time to type them."
            )
        who = named.get("who", ())
        targets = named.get("targets", ())
        return Command(
            self.action.verb, who, targets, text, self.args, self.typed, self.several, named=self.finder.named
        )

    def _describes_a_monster(self, key: str) -> bool:
        """Whether it is one of `add`'s fields in a `meeting`, and so part of its text."""
        if self.action.verb != "meeting" or keyword(key) in (*self.choices, *self.rolls):
            return False
        return keyword(key) in by_keyword(entry_fields(self.state.rules.game))

    def _text_length(self, slot: Slot, placed: list[Word]) -> int:
        """Count the words of a text slot: all the rest, unless a name may follow it."""
        if slot is self.action.slots[-1]:
            return len(placed)
        if slot.role == "power":
            return self._power_length(placed)
        named = self.finder.is_name(" ".join(word.text for word in placed[1:]))
        if slot.role in ("before", "number") or named or not placed[0].bare:
            return 1
        return len(placed)

    def _power_length(self, placed: list[Word]) -> int:
        """Count the words of a power's name: the most that occur together in a known name."""
        gear = (text for one in self.state.combatants.values() for text in one.sheet.get("gear", ()))
        names = [
            f" {' '.join(map(keyword, name.split()))} " for name in (*self.state.rules.power_names(), *gear)
        ]
        for count in range(min(12, len(placed)), 1, -1):
            typed = f" {' '.join(keyword(word.text) for word in placed[:count])} "
            if all(word.bare for word in placed[:count]) and any(typed in name for name in names):
                return count
        return 1

    def _take_names(self, slot: Slot, placed: list[Word], still_needed: int) -> tuple[int, ...]:
        # A whole name may be typed with its spaces and no quotes.
        for count in range(min(8, len(placed) - still_needed), 1, -1):
            spaced = " ".join(word.text for word in placed[:count])
            if all(word.bare for word in placed[:count]) and self.finder.is_name(spaced):
                del placed[:count]
                return (self.finder.one(spaced).id,)
        word = placed.pop(0)
        found, several = self._names(word)
        if several and len(found) > 1 and not slot.several:
            raise AffrayError(
                f"{self.action.verb} takes one {slot.label}, but {in_quotes(word.text)} is several."
            )
        self.several |= several and slot.several
        return found

    def _names(self, word: Word) -> tuple[tuple[int, ...], bool]:
        if self.finder.is_name(word.text):
            return (self.finder.one(word.text).id,), False
        found: dict[int, None] = {}
        several = len(word.parts) > 1
        for text, quoted in dict.fromkeys((part.text.strip(), part.quoted) for part in word.parts):
            if quoted and not text.startswith("@"):
                group = None
            else:
                group = self.finder.several(text)
            several |= group is not None
            found |= {combatant.id: None for combatant in group or [self.finder.one(text)]}
        return tuple(found), several

    def _read_pair(self, key: str, word: Word) -> None:
        choice = self.choices.get(keyword(key))
        if choice:
            if choice.kind == "combatants":
                value = self._names(word)[0]
            else:
                value = choice.read(word.text)
            _put(self.args, choice.name, value, key)
        elif self.action.open_args and not any(keyword(key) == roll.name for roll in self.action.rolls):
            _put(self.args, key, word.text, key)
        else:
            name, sides = self._roll_called(key)
            values = split_faces(key, word.text)
            if sides:
                for face in values:
                    read_face(key, face, sides)
            _put(self.typed, name, Typed(key, values), key)

    def _roll_called(self, key: str) -> tuple[str, int]:
        roll = self.rolls.get(keyword(key))
        if roll:
            return roll.name, roll.sides
        known = [
            *(choice.name for choice in self.action.choices),
            *(roll.name for roll in self.rolls.values()),
        ]
        if any(roll.by_name for roll in self.rolls.values()):
            sides = {fold(combatant.side): combatant.side for combatant in self.state.combatants.values()}
            individual = self.state.rules.options["initiative"] == "individual"
            if fold(key) in sides and not (individual and self.finder.is_name(key)):
                return f"@{fold(key)}", 0
            if self.finder.is_name(key) or (individual and self.action.may_end_round):
                return f"#{self.finder.one(key).id}", 0
            known += sides.values()
        raise AffrayError(
            f"{self.action.verb} has no roll or choice {in_quotes(key)}. {suggestion(key, known)}"
        )


def _put(into: dict[str, Any], name: str, value: object, key: str) -> None:
    if name in into:
        raise AffrayError(f"{key} is given twice. Keep one.")
    into[name] = value
