"""The `statblock` code blocks of Obsidian's Fantasy Statblocks, which hold YAML."""

import re
from collections.abc import Iterator
from itertools import accumulate

import yaml
from markdown_it import MarkdownIt

from affray.rules.errors import AffrayError
from affray.saves.readers.stat_lines.pieces import Piece
from affray.saves.readers.stat_lines.prose.blocks import Block
from affray.saves.readers.stat_lines.prose.headings import Introduction
from affray.saves.readers.stat_lines.prose.labels import meaning_of
from affray.saves.readers.stat_lines.translation import Labelled

_LONGEST = 20_000
_KEYS = {
    "saves": "save",
    "saving throws": "save",
    "traits": "special",
    "actions": "attacks",
    "moral": "morale",
}
_AFTER_AN_AVERAGE = re.compile(r"\bHit:[*_ ]{1,4}[0-9]{1,3} \(([^()]{1,20})\)")
_LINK = re.compile(r"\[\[([^\W\d][^\[\]\n]{0,200})\]\]")
_QUOTE_MARKS = re.compile(r"^(?>(?: *+>)+)", re.M)


def _without_links(text: str) -> str:
    """Obsidian allows `[[links]]` in a value, which YAML would take for lists. The length is kept."""
    return _LINK.sub(lambda found: f"  {found[1]}  ", text)


def _scalar(body: Piece, node: yaml.Node) -> Piece:
    return body.cut(node.start_mark.index, node.end_mark.index).stripped(" \n\"'|>")


def _pairs(body: Piece, node: yaml.Node | None) -> dict[str, tuple[Piece, yaml.Node]]:
    """Return a mapping's keys and values, by the key's words."""
    keyed = node.value if isinstance(node, yaml.MappingNode) else []
    return {
        _scalar(body, key).words.lower().replace("_", " "): (_scalar(body, key), value)
        for key, value in keyed
    }


def _damage_in(description: Piece) -> Piece:
    """Find the dice after an average, as in "Hit: 7 (2d6) fire damage", or else return it all."""
    found = _AFTER_AN_AVERAGE.search(description.text)
    return description.cut(*found.span(1)) if found else description


def _fields(body: Piece, meaning: str, key: Piece, node: yaml.Node) -> Iterator[Labelled]:
    if not isinstance(node, yaml.SequenceNode) or meaning == "save":
        yield Labelled(meaning, key, _scalar(body, node))
        return
    # Nothing says that several actions are made in one round, so only the first is its attack.
    for item in node.value[: 1 if meaning == "attacks" else 100]:
        parts = _pairs(body, item)
        if not parts:
            yield Labelled(meaning, key, _scalar(body, item))
        elif "name" in parts:
            yield Labelled(meaning, key, _scalar(body, parts["name"][1]))
            if meaning == "attacks" and "desc" in parts:
                yield Labelled("damage", parts["desc"][0], _damage_in(_scalar(body, parts["desc"][1])))


def _read(body: Piece, whole: Piece, line: int) -> tuple[Introduction, Block]:
    if len(body.text) > _LONGEST:
        raise AffrayError(f"line {line}: the statblock is over the limit of {_LONGEST:,} characters.")
    try:
        keyed = _pairs(body, yaml.compose(_without_links(body.text), yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it can't be read")
        place = line + 1 + mark.line if mark else line
        raise AffrayError(f"line {place}: the statblock is not valid YAML: {problem}.") from None
    fields = [
        field._replace(value=whole.between(field.value.start, field.value.end).stripped())
        for word, (key, node) in keyed.items()
        if (meaning := _KEYS.get(word) or meaning_of(word)) not in ("", "other")
        for field in _fields(body, meaning, key, node)
    ]
    heading = Introduction(whole.start)
    if "name" in keyed:
        name = _scalar(body, keyed["name"][1])
        heading = Introduction(
            whole.start, whole.between(name.start, name.end).stripped(), label=keyed["name"][0]
        )
    return heading, Block(whole.start, whole.end, fields, [])


def statblocks_in(source: str, text: Piece) -> Iterator[tuple[Introduction, Block]]:
    """Read each `statblock` block of the source. `text` is the source without its markup."""
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    for token in MarkdownIt("commonmark").disable("inline").parse(source):
        if token.type == "fence" and token.info.strip() == "statblock" and token.map:
            first, after = token.map
            body = Piece(source).cut(starts[first + 1], starts[first + 1 + token.content.count("\n")])
            if token.content and not token.content.endswith("\n"):  # the text ends before the block is closed
                body = Piece(source).cut(starts[first + 1], starts[after])
            unquoted = _QUOTE_MARKS.sub(lambda found: " " * len(found[0]), body.text)
            yield _read(body._replace(text=unquoted), text.cut(starts[first], starts[after]), first + 1)
