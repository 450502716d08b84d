"""Where a row of the GM's table leads: by Obsidian's links, or by words such as "roll on Smell"."""

import re
from collections.abc import Collection, Iterator, Sequence

from affray.rules.model.dungeon.roll_tables import THIS_TABLE, Link, RollTable
from affray.rules.rolling.links import Onward, onward_in
from affray.rules.rolling.names import anchored, is_note_called, name_key
from affray.saves.readers.keys.columns import WANDERING
from affray.saves.readers.keys.lines import depths_in

_LINK = re.compile(
    r"`?(?P<dice>dice(?:-mod)?: ?(?:(?P<times>[0-9]{1,2})d?)?)?!?"
    r"\[\[(?P<note>[^\[\]|#^]{0,200})(?P<anchor>[#^][^\[\]|]{1,200})?(?:\|(?P<alias>[^\[\]]{0,200}))?\]\]"
    r"(?(dice)(?:\|(?P<column>[^`|]{1,60}))?)`?"
)
_INLINE_DICE = re.compile(r"`?dice(?:-mod)?: ?([0-9]*d[0-9%F]+(?:[-+*][0-9]+)?)(?:\|\w+)?`?")
_MARKS = re.compile(r"\*\*|__|`|(?<!\w)\*(?=\w)|(?<=\w)\*(?!\w)(?![0-9])")
_NO_WORDS = re.compile(r"(?i)^\[[ x]\] |<br ?/?>")  # a box to tick, or a break in a cell
_SAYS_ROLL = re.compile(r"(?i)\broll\b(?: \w+){0,4}? (?:on|from) (?:the )?$")
_BLANK = re.compile(r"\{[^{}]*\}")
_ONLY_JOINERS = re.compile(r"(?i)(?:\W|and\b|then\b)*")
_SUB_TABLE = re.compile(r"(\w{1,3}) [-–—] (.+)")
_LONGEST_NAME = 5  # words, of a table that is named without the word "table"


def _words(text: str) -> list[str]:
    return [name_key(word) for word in re.findall(r"[^\W_]+", text) if word.lower() not in ("the", "table")]


def _holds(words: list[str], name: list[str]) -> bool:
    return bool(name) and any(words[start : start + len(name)] == name for start in range(len(words)))


class RowLinks:
    """Finds the links in the rows of one file's tables."""

    def __init__(
        self, tables: Sequence[RollTable], own_names: Sequence[str], game_names: Collection[str]
    ) -> None:
        self._tables = tables
        self._own_names = own_names  # by which a link may call this file, or a note that is part of it
        self._game_names = set(map(name_key, game_names))

    def _to(self, note: str, anchor: str) -> str:
        is_here = not note or any(
            is_note_called(note, name) or is_note_called(name, note) for name in self._own_names
        )
        table = anchored(self._tables, anchor or note) if is_here else None
        return f"#{table.name}" if table else f"{note}#{anchor}"

    def _in_this_file(self, where: str) -> str:
        """The longest name of a table that these words hold, or else the named level's wanderers."""
        words = _words(where)
        found = [table.name for table in self._tables if _holds(words, _words(table.name))]
        depths = set(depths_in(where))
        of_the_level = [
            table.name for table in self._tables if table.wandering and depths & set(table.depths)
        ]
        if of_the_level and all(WANDERING.search(name) for name in found):
            return of_the_level[0]
        return max(found, key=len, default="")

    def _named_by(self, phrase: Onward) -> Iterator[str]:
        where = phrase.where
        if where == THIS_TABLE:
            yield where
            return
        here = self._in_this_file(where)
        several = [where] if re.search(r" and |,", here) else re.split(r",? and |, | & ", where)
        if " or " in where and " or " not in here.lower():  # which is for the GM to choose
            return
        for index, part in enumerate(several):
            here = self._in_this_file(part)
            name = re.sub(r"(?i)^(?:the|an?) |(?<=\w) tables?\b.*| ?\(.*", "", part).strip(" :")
            says_table = re.search(r"(?i)\btables?\b", part if index else where)
            is_a_name = name[:1].isupper() and len(name.split()) <= _LONGEST_NAME and not depths_in(name)
            if here:
                yield f"#{here}"
            elif (
                name and phrase.says_roll and (says_table or is_a_name or name_key(name) in self._game_names)
            ):
                yield name

    def _sub_table(self, text: str) -> list[Link]:
        """`F - Animal` is the column Animal of Sub-table F."""
        found = _SUB_TABLE.fullmatch(text)
        for table in self._tables if found else ():
            assert found
            is_named = re.search(rf"(?i)table {re.escape(found[1])}\b", table.name)
            if is_named and any(name_key(column.column) == name_key(found[2]) for column in table.columns):
                return [Link(f"#{table.name}|{found[2]}")]
        return []

    def read(self, written: str) -> tuple[str, tuple[Link, ...]]:
        """The row's text without its markup, and its links. A link amid other words is a blank in braces."""
        links: list[Link] = []

        def as_words(found: re.Match[str]) -> str:
            note, anchor = found["note"].strip(), (found["anchor"] or "").rpartition("#")[2].strip()
            label = found["alias"] or anchor.lstrip("^") or note.rpartition("/")[2]
            says_roll = _SAYS_ROLL.search(found.string[: found.start()])
            if not (found["dice"] or anchor.startswith("^") or says_roll):
                return label
            to = self._to(note, anchor) + (f"|{found['column'].strip()}" if found["column"] else "")
            blanks = [f"{{{label}}}"] * int(found["times"] or 1)
            links.extend(Link(to, "" if says_roll else blank) for blank in blanks)
            return ", ".join(blanks)

        written = _NO_WORDS.sub(" ", written)
        text = " ".join(_MARKS.sub("", _LINK.sub(as_words, _INLINE_DICE.sub(r"\1", written))).split())
        if links and _ONLY_JOINERS.fullmatch(_BLANK.sub("", text)):
            return re.sub(r"\{([^{}]*)\}", r"roll on \1", text), tuple(Link(link.to) for link in links)
        pointed = [link for link in links if not link.words]
        for phrase in onward_in(text):
            if not phrase.where.lower().removeprefix("the ").startswith("{"):
                links += [Link(name) for name in self._named_by(phrase) for _ in range(phrase.times)]
            elif pointed:
                links += [pointed.pop(0)] * (phrase.times - 1)
        blanks = {link.words for link in links}
        if links:
            text = _BLANK.sub(lambda found: found[0] if found[0] in blanks else found[0][1:-1], text)
        return text, tuple(links or self._sub_table(text))
