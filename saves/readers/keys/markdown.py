"""What markdown-it's tokens say of each line of a key, with the markup that holds no words taken out."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Markdown itself has no front matter, footnotes or embeds, and lets no comment span its paragraphs.
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.{0,5000}?\n---\n", re.S)
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,5000}?-->|%%.{1,5000}?%%", re.S)
_FOOTNOTE = re.compile(r" *\[\^[^\]\s]{1,40}\]:")
_NO_WORDS = re.compile(
    r"(?i)\[\^[^\]\s]{1,40}\]|\^\[[^\]\n]{1,500}\]"
    r"|!\[\[[^\]\n]{1,200}\.(?:png|jpe?g|gif|svg|webp|bmp|avif)(?:\|[^\]\n]{0,100})?\]\]"
)
_TIGHT_HEADING = re.compile(r"^(#{2,6})(?=[0-9])", re.M)
_TILDE_FENCE = re.compile(r"^[ >]*~~~+ ?[a-z]", re.M)
_INLINE_MARKUP = re.compile(r"[\\&<]|\][(\[]")
_TAG = re.compile(r"</?(\w+)")
_TAGS = {
    **dict.fromkeys(("s", "del", "strike"), "~~"),
    **dict.fromkeys(("b", "strong"), "**"),
    **dict.fromkeys(("i", "em"), "*"),
    **dict.fromkeys(("a", "img", "u", "span", "font", "mark", "small", "sup", "sub"), ""),
}
_LONGEST_LINE = 20_000


class MarkedLine(NamedTuple):
    text: str
    heading: int = 0  # its level
    is_fenced: bool = False
    is_nested: bool = False  # it opens an item of a numbered list that is inside another


@cache
def _block_parser() -> MarkdownIt:
    # A typed key indents as it likes, so an indented line is no code.
    return MarkdownIt("commonmark").disable(["inline", "code", "html_block", "lheading"])


@cache
def _inline_parser() -> MarkdownIt:
    # Bold and italics stay in the text, where they show which words are names.
    return MarkdownIt("commonmark").disable(["emphasis", "backticks", "text_join"])


def _words_of(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type == "html_inline":
            tag = _TAG.match(token.content)
            yield _TAGS.get(tag[1].lower(), token.content) if tag else token.content
        elif token.type == "text_special" and token.content in ("|", "\n"):
            yield token.markup  # or it would end a table's cell, or the line
        elif token.type in ("text", "text_special"):
            yield token.content


def _without_inline_markup(line: str, links: dict[str, Any]) -> str:
    """With its escapes and entities spelt out, its links as their words, and no pictures."""
    if "[" in line:
        line = _NO_WORDS.sub("", line)
    if not _INLINE_MARKUP.search(line) or len(line) > _LONGEST_LINE:
        return line
    indent = line[: len(line) - len(line.lstrip())]
    (inline,) = _inline_parser().parseInline(line.lstrip(), links)
    return indent + "".join(_words_of(inline.children or ()))


def _is_unclosed(token: Token) -> bool:
    if token.type != "fence" or not token.map:
        return False
    return len(token.content.splitlines()) == token.map[1] - token.map[0] - 1


def _blocks(lines: list[str], links: dict[str, Any]) -> list[Token]:
    """A rule of tildes, or a fence that is never closed, doesn't swallow the rooms below it."""
    has_tilde_fences = any(map(_TILDE_FENCE.match, lines))
    shown = [line if has_tilde_fences or not line.lstrip().startswith("~~~") else "" for line in lines]
    tokens = _block_parser().parse("\n".join(shown), links)
    unclosed = [token.map[0] for token in tokens if token.map and _is_unclosed(token)]
    if not unclosed:
        return tokens
    for place in unclosed:
        shown[place] = ""
    return _block_parser().parse("\n".join(shown), links)


def _blanked(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def marked_lines(text: str) -> list[MarkedLine]:
    """One for each line. Front matter, comments, footnotes and the targets of links are left blank."""
    text = _COMMENT.sub(_blanked, _FRONT_MATTER.sub(_blanked, text))
    lines = _TIGHT_HEADING.sub(r"\1 ", text).split("\n")
    links: dict[str, Any] = {}
    headings: dict[int, int] = {}
    fenced, nested, blank = set[int](), set[int](), set[int]()
    open_lists = 0
    for token in _blocks(lines, links):
        first, end = token.map or (0, 0)
        if token.type in ("ordered_list_open", "ordered_list_close"):
            open_lists += token.nesting
        elif token.type == "list_item_open" and open_lists > 1:
            nested.add(first)
        elif token.type == "heading_open" and lines[first].lstrip().startswith("#"):
            headings[first] = len(token.markup)
        elif token.type == "fence":
            fenced.update(range(first, end))
        elif token.type == "paragraph_open":
            notes = (place for place in range(first, end) if _FOOTNOTE.match(lines[place]))
            blank.update(range(next(notes, end), end))
    for link in links.get("references", {}).values():
        blank.update(range(*link["map"]))
    marked = []
    for place, line in enumerate(lines):
        if place in fenced:
            marked.append(MarkedLine(line.rstrip(), is_fenced=True))
        elif place in blank:
            marked.append(MarkedLine(""))
        else:
            words = _without_inline_markup(line, links).rstrip()
            marked.append(MarkedLine(words, headings.get(place, 0), is_nested=place in nested))
    return marked
