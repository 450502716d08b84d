"""A folder of notes as one key, and Obsidian's embeds. Nothing outside the key's folder is read."""

import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import fold, in_quotes, listed
from affray.saves.disk import atomic
from affray.saves.disk.read import Decoded, decode, read_bytes
from affray.saves.readers.documents.document import NOTE_SUFFIXES, Document, check_length

_DOCUMENT_SUFFIXES = (".docx", ".doc", ".odt", ".rtf", ".pdf", ".html", ".htm")
_PICTURE = re.compile(r"(?i).*\.(?:png|jpe?g|gif|webp|svg|bmp|avif|mp3|wav|ogg|mp4|webm)")
_EMBED = re.compile(r"(`[^`\n]*`)|!\[\[([^\[\]|#\n]*)(?:#([^\[\]|\n]*))?(?:\|[^\[\]\n]*)?\]\]")
_HEADING = re.compile(r"(#{1,6}) +(.*)")
_FRONT_MATTER = re.compile(r"(?s)\A---\n.*?\n---(?:\n|\Z)")
_NUMBERED = re.compile(r"(?i)[*_]*(?:(?:room|area) )?[a-z]?[0-9]+[a-z]?\b")
_DEEPEST_HEADING = 6


class _BadEmbed(Exception):
    """Why one embed is left as it stands."""


def _lines(text: str) -> Iterator[tuple[str, re.Match[str] | None, bool]]:
    """Each line, its match if it is a heading, and whether it is in a fence."""
    is_fenced = False
    for line in text.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            is_fenced = not is_fenced
        yield line, None if is_fenced else _HEADING.fullmatch(line), is_fenced


def _under(level: int, text: str) -> str:
    """The text with its headings moved down, so that all are below one of that level."""
    lines = list(_lines(text))
    highest = min((len(heading[1]) for _, heading, _ in lines if heading), default=level + 1)
    more = max(0, level + 1 - highest)
    moved = []
    for line, heading, _ in lines:
        if heading:
            line = f"{'#' * min(_DEEPEST_HEADING, len(heading[1]) + more)} {heading[2]}"
        moved.append(line)
    return "\n".join(moved)


def _title_and_body(name: str, text: str) -> tuple[str, str]:
    """A note's title is its file's name, unless it opens with a heading that says as much."""
    first, _, rest = text.partition("\n")
    heading = _HEADING.fullmatch(first)
    if heading is None:
        return name, text
    if _NUMBERED.match(name) and not _NUMBERED.match(heading[2]):
        return name, rest if fold(heading[2]) in fold(name) else text
    is_one_of_several = any(one and len(one[1]) <= len(heading[1]) for _, one, _ in _lines(rest))
    if is_one_of_several or (_NUMBERED.match(heading[2]) and fold(name) not in fold(heading[2])):
        if not is_one_of_several and _NUMBERED.match(name):
            return heading[2], rest
        return name, text
    return heading[2], rest


def _section(level: int, name: str, text: str) -> str:
    title, body = _title_and_body(name, text)
    level = min(level, _DEEPEST_HEADING)
    return f"{'#' * level} {title}\n\n{_under(level, body).strip()}\n"


def _part(text: str, anchor: str) -> str:
    """The section under a heading, or the paragraph that ends in a block's `^name`."""
    if anchor.startswith("^"):
        for paragraph in text.split("\n\n"):
            if paragraph.rstrip().endswith(anchor):
                return paragraph.rstrip().removesuffix(anchor).rstrip()
        raise _BadEmbed("the note has no such block")
    level, kept = 0, []
    for line, heading, _ in _lines(text):
        if level and heading and len(heading[1]) <= level:
            break
        if not level and heading and fold(heading[2]) == fold(anchor):
            level = len(heading[1])
        if level:
            kept.append(line)
    if not kept:
        raise _BadEmbed("the note has no such heading")
    return "\n".join(kept).strip()


def _in_order(name: str) -> tuple[bool, list[str | int]]:
    """Numbered names go last, and 2 goes before 10."""
    pieces = re.split(r"([0-9]+)", name.lower())
    return bool(_NUMBERED.match(name)), [int(one) if index % 2 else one for index, one in enumerate(pieces)]


class Notes:
    """The notes in a key's folder. An embed that can't be followed stays in the text, with a warning."""

    def __init__(self, folder: Path) -> None:
        self._folder = atomic.real_path(folder)
        self._texts: dict[Path, str] = {}
        self._find = cache(self._look_for)  # one note may be embedded thousands of times
        self._embedded: dict[Path, set[Path]] = {}  # by the outermost note
        self._tried: list[Path] = []  # each note that was read and each folder that was searched
        self._warnings: list[str] = []
        self._documents: list[str] = []  # the names of the files that may hold rooms, and are no notes
        self._encoding = "utf_8"
        self._length = self._embeds = 0

    @cached_property
    def _files(self) -> list[Path]:
        """Every note, in order. Hidden ones are passed over, and so are links to folders."""
        found: list[Path] = []
        seen = 0
        for place, folders, names in os.walk(self._folder):
            seen += len(folders) + len(names)
            if seen > limits.FOLDER_FILES:
                raise AffrayError(
                    f"its folder is over the limit of {limits.FOLDER_FILES:,} files. "
                    "Give the key a folder of its own."
                )
            self._tried.append(Path(place))
            folders[:] = sorted((name for name in folders if not name.startswith(".")), key=_in_order)
            shown = sorted((name for name in names if not name.startswith((".", "~$"))), key=_in_order)
            found += [Path(place, name) for name in shown if name.lower().endswith(NOTE_SUFFIXES)]
            self._documents += [name for name in shown if name.lower().endswith(_DOCUMENT_SUFFIXES)]
        return found

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        """Each note by its name in lower case, with any of its folders, and with or without its suffix."""
        found: dict[str, Path] = {}
        for path in self._files:
            parts = path.relative_to(self._folder).parts
            for first in range(len(parts)):
                name = "/".join(parts[first:]).lower()
                found.setdefault(name, path)
                found.setdefault(name.removesuffix(path.suffix.lower()), path)
        return found

    def _inside(self, path: Path) -> Path:
        real = atomic.real_path(path)
        if not real.is_relative_to(self._folder):
            raise _BadEmbed("it is outside the key's folder")
        return real

    def _look_for(self, name: str, holder: Path) -> Path:
        if "\0" in name:
            raise _BadEmbed("no note has such a name")
        file_name = name if name.lower().endswith(NOTE_SUFFIXES) else f"{name}.md"
        beside = self._inside(holder.parent / file_name)
        if atomic.exists(beside):
            return beside
        if name.lower() not in self._by_name:
            raise _BadEmbed("there is no such note in the key's folder")
        return self._inside(self._by_name[name.lower()])

    def _text(self, path: Path) -> str:
        if path not in self._texts:
            self._tried.append(path)
            try:
                decoded = decode(read_bytes(path, limits.KEY_BYTES))
            except AffrayError as error:
                raise _BadEmbed(error.problems[0].removeprefix(f"{path}: ").rstrip(".")) from None
            if decoded.encoding == "cp1252":
                self._encoding = decoded.encoding
            self._texts[path] = _FRONT_MATTER.sub("", decoded.text).strip()
        return self._texts[path]

    def _count(self, text: str) -> str:
        self._length += len(text)
        check_length(self._length)
        return text

    def _embed(
        self, name: str, anchor: str, chain: list[tuple[Path, str]], level: int, in_a_room: bool
    ) -> str:
        """The text of an embed. `chain` has the notes that hold it, and `level` is the heading's above it."""
        self._embeds += 1
        if self._embeds > limits.FOLDER_FILES:
            raise AffrayError(f"it is over the limit of {limits.FOLDER_FILES:,} embeds.")
        path = self._find(name, chain[-1][0]) if name else chain[-1][0]
        if (path, anchor) in chain:
            raise _BadEmbed("it loops back to a note that embeds it")
        if len(chain) > limits.FROM_CHAIN:
            raise _BadEmbed(f"embeds are nested over the limit of {limits.FROM_CHAIN} deep")
        text = self._count(_part(self._text(path), anchor) if anchor else self._text(path))
        self._embedded.setdefault(chain[0][0], set()).add(path)
        title = anchor or path.stem
        is_a_room = bool(_NUMBERED.match(title))
        text = self._expanded(text, [*chain, (path, anchor)], in_a_room or is_a_room)
        if is_a_room and not in_a_room:
            return "\n" + _section(max(2, level + 1), title, text)
        title, body = _title_and_body(title, text)
        if _NUMBERED.match(title) and in_a_room:  # the room has its heading already
            text = body.strip()
        return ("\n" if text.startswith("#") else "") + _under(level, text)

    def _expanded(self, text: str, chain: list[tuple[Path, str]], is_a_room: bool = False) -> str:
        if "![[" not in text:
            return text
        level = room_level = 0
        after_a_number = False

        def embedded(found: re.Match[str]) -> str:
            if found[1]:  # code
                return found[0]
            name, anchor = found[2].strip(), (found[3] or "").rpartition("#")[2].strip()
            if _PICTURE.fullmatch(name):
                return ""
            try:
                return self._embed(
                    name, anchor, chain, level, is_a_room or bool(room_level) or after_a_number
                )
            except _BadEmbed as why:
                self._warnings.append(f"The embed {in_quotes(found[0])} is not read: {why}.")
                return found[0]

        lines = []
        for line, heading, is_fenced in _lines(text):
            if heading:
                level, after_a_number = len(heading[1]), False
                if level <= room_level or not room_level:
                    room_level = level if _NUMBERED.match(heading[2]) else 0
            elif _NUMBERED.match(line):
                after_a_number = True
            lines.append(line if is_fenced else _EMBED.sub(embedded, line))
        return "\n".join(lines)

    def _document(self, text: str) -> Document:
        return Document(
            Decoded(text, self._encoding), tuple(dict.fromkeys(self._warnings)), tuple(self._tried)
        )

    def with_embeds(self, path: Path, decoded: Decoded) -> Document:
        """A key in one file, with the text of each note that it embeds."""
        if "![[" not in decoded.text:
            return Document(decoded)
        self._encoding = decoded.encoding
        return self._document(self._expanded(self._count(decoded.text), [(self._folder / path.name, "")]))

    def _is_part_of_another(self, path: Path) -> bool:
        for holder, embedded in self._embedded.items():
            both_are_rooms = _NUMBERED.match(holder.stem) and _NUMBERED.match(path.stem)
            if path in embedded and holder not in self._embedded.get(path, ()) and not both_are_rooms:
                return True
        return False

    def as_one_key(self) -> Document:
        """The whole folder: each note or folder in it is a section, with its name as the heading."""
        texts: dict[Path, str] = {}
        for path in self._files:
            try:
                text = self._count(self._text(self._inside(path)))
                texts[path] = self._expanded(text, [(path, "")], bool(_NUMBERED.match(path.stem)))
            except _BadEmbed as why:
                self._warnings.append(f"The note {in_quotes(path.name)} is not read: {why}.")
        if self._documents:
            self._warnings.append(
                "Only Markdown and text notes are read in a folder. "
                f"Not read: {listed(map(in_quotes, self._documents), 4)}."
            )
        if not texts:
            raise AffrayError(["it is a folder with no Markdown or text notes to read.", *self._warnings])
        sections = [f"# {self._folder.name}\n"]
        headed: set[tuple[str, ...]] = set()
        for path, text in texts.items():
            if self._is_part_of_another(path):
                continue
            folders = path.relative_to(self._folder).parts[:-1]
            for depth, name in enumerate(folders, 1):
                if folders[:depth] not in headed:
                    headed.add(folders[:depth])
                    sections.append(_section(depth + 1, name, ""))
            sections.append(_section(len(folders) + 2, path.stem, text))
        return self._document("\n".join(sections))
