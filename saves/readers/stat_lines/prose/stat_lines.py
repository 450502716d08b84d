"""Creatures from the stat lines in a text."""

import re
from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.entries import COUNT, check_room, most_of
from affray.rules.combat.traits import names_to_stock
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold, in_quotes
from affray.saves.readers.stat_lines.creature import Creature, Draft
from affray.saves.readers.stat_lines.finishing import finished
from affray.saves.readers.stat_lines.grammar.specials import Specials
from affray.saves.readers.stat_lines.imported import Choices, Roster, Unclear, checked_roster
from affray.saves.readers.stat_lines.likeness import Likenesses, with_own_riders
from affray.saves.readers.stat_lines.markup import plain
from affray.saves.readers.stat_lines.notation import notation_of
from affray.saves.readers.stat_lines.pieces import Piece
from affray.saves.readers.stat_lines.prose.blocks import Block, blocks_in
from affray.saves.readers.stat_lines.prose.headings import Introduction, heading_in
from affray.saves.readers.stat_lines.translation import Translation, ask_for_hit_dice

_UNNAMED = "Monster"
_STATBLOCK = re.compile(r"(?:```|~~~) ?statblock")
_USUAL_SIZES = range(1, 21)


class StatLine(NamedTuple):
    heading: Introduction
    block: Block
    source: Piece  # with its share of the text around it
    plain: Piece


def _start_of_its_text(text: str, previous_end: int, heading: int) -> int:
    """Find where a creature's text starts: at its heading's own paragraph or line."""
    for mark in ("\n\n", "\n"):
        found = text.rfind(mark, previous_end, heading)
        if found >= 0:
            return found + len(mark)
    return max(previous_end, heading)


def stat_lines_in(source: str) -> list[StatLine]:
    """Find the stat lines of a text, and share the whole text out among them."""
    text = Piece(plain(source))
    fenced = []
    if _STATBLOCK.search(source):
        from affray.saves.readers.stat_lines.prose.obsidian import (
            statblocks_in,
        )  # its libraries are slow to import

        fenced = list(statblocks_in(source, text))
    edges = [0, *(edge for _, block in fenced for edge in (block.start, block.end)), text.end]
    outside = (text.cut(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True))
    blocks = [block for running in outside for block in blocks_in(running)]
    if len(blocks) + len(fenced) > limits.COMBATANTS:
        raise AffrayError(f"it is over the limit of {limits.COMBATANTS:,} stat lines.")
    found: list[tuple[Introduction, Block]] = []
    for heading, block in sorted([*fenced, *((None, one) for one in blocks)], key=lambda pair: pair[1].start):
        after = found[-1][1].end if found else 0
        found.append((heading or heading_in(text.between(after, block.start), source), block))
    ends = [block.end for _, block in found]
    starts = [
        0,
        *(
            _start_of_its_text(text.text, end, one.start)
            for end, (one, _) in zip(ends, found[1:], strict=False)
        ),
    ]
    return [
        StatLine(heading, block, Piece(source).cut(start, end), text.cut(start, end))
        for (heading, block), start, end in zip(found, starts, [*starts[1:], len(source)], strict=False)
    ]


class StatLineReader:
    """Turns stat lines into creatures of one game."""

    def __init__(self, rules: Rulebook, choices: Choices) -> None:
        notation = notation_of(rules.game)
        if not notation:
            raise AffrayError(
                f"stat lines give hit dice and armour class, which {rules.game.title} doesn't have."
            )
        self.rules = rules
        self.choices = choices
        self.likenesses = Likenesses(rules.game)
        own = self.likenesses.library.powers()
        self.specials = Specials(rules.stocked((power.name for power in own), own), notation)

    def _draft(self, number: int, line: StatLine) -> Draft:
        heading = line.heading
        draft = Draft(number, heading.words or _UNNAMED, line.source, line.plain)
        draft.mark("name", (heading.label, heading.name))
        draft.mark("count", [heading.number])
        draft.remark(heading.doubt if heading.name else "no name was given.")
        if heading.number:
            draft.raw["count"] = COUNT.read(heading.how_many)
        translation = Translation(draft, self.specials, self.choices)
        translation.read(line.block.fields, line.block.loose, heading.asides)
        if heading.names_several and not heading.number and len(draft.points) < 2:
            draft.remark("no number was read, so there is one.")
        if draft.raw.get("count") == 1 and len(draft.points) < 2:
            del draft.raw["count"]
        return draft

    def _fill_gaps(self, draft: Draft, given: set[str]) -> None:
        if given.isdisjoint(("hd", "level")):
            if draft.name not in self.choices.hit_dice:
                problem = "no hit dice or level could be read. Add it, as in HD 1."
                raise ask_for_hit_dice(draft.name, problem, _USUAL_SIZES)
            draft.raw["hd"] = self.choices.hit_dice[draft.name]
        if given.isdisjoint(("ac", "armour")):
            draft.remark(f"no armour class was read, so it is {self.specials.notation.armour.worst}.")
        if not draft.blows and given.isdisjoint(("routine", "damage")):
            draft.lacks_damage.append("")

    def creature(self, number: int, line: StatLine) -> Creature:
        """Read one stat line, over its library entry and under the GM's corrections."""
        draft = self._draft(number, line)
        corrections = self.choices.corrections.get(number, {})
        known = self.likenesses.like(corrections.get("name", draft.name))
        source = None if self.choices.as_printed else known
        if "from" in corrections:
            source = self.likenesses.named(corrections["from"])
            corrections = {name: text for name, text in corrections.items() if name != "from"}
        base = self.likenesses.entry(source) if source else {}
        if source:
            built = (
                f"built on the library's {source.name} ({source.origin}), with the printed figures on top."
            )
            draft.remarks.insert(0, built)
        given = {*draft.raw, *(name for name in corrections if corrections[name])}
        if "hd" in base and given.isdisjoint(("hd", "level")):
            draft.remark(f"no hit dice were read, so it has the library's {base['hd']}.")
        if "ac" in base and given.isdisjoint(("ac", "armour")):
            draft.remark(f"no armour class was read, so it has the library's {base['ac']}.")
        self._fill_gaps(draft, {*given, *base})
        if "routine" in base:
            rules = self.rules.stocked(names_to_stock(base), self.likenesses.library.powers())
            draft.blows = with_own_riders(
                rules, base, draft.blows, self.specials.notation.riders, draft.plain.text
            )
        creature = finished(draft, self.rules.game, corrections, base)
        return replace(creature, known_as=known.name if known else "", built_on=source.name if source else "")


def _numbered_on(creature: Creature, highest: Counter[str]) -> Creature:
    """Number a creature on from the highest number that an earlier line gave its name."""
    entries = creature.entries
    kind = creature.name
    before = highest[fold(kind)]
    highest[fold(kind)] += sum(map(most_of, entries))
    if not before or "count" in entries[0]:
        return creature
    numbered = enumerate(entries, before + 1)
    return replace(
        creature, entries=tuple({**one, "name": f"{kind} {n}", "kind": kind} for n, one in numbered)
    )


def read_stat_lines(lines: list[StatLine], rules: Rulebook, title: str, choices: Choices) -> Roster:
    """Read stat lines as a checked roster."""
    reader = StatLineReader(rules, choices)
    highest = Counter[str]()
    placed = []
    problems = []
    count = 0
    for number, line in enumerate(lines, 1):
        place = f"stat line {number} ({in_quotes(line.heading.words or _UNNAMED)})"
        try:
            placed.append((place, _numbered_on(reader.creature(number, line), highest)))
            count += len(placed[-1][1].entries)
        except Unclear as question:
            if not choices.skip_bad:
                question.place_at(place)
                raise
            problems += question.at(place)
        except AffrayError as error:
            problems += error.at(place)
        check_room(count, 0)
    return checked_roster(rules, title, placed, problems, [], choices)
