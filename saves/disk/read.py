"""The one reader of users' text files: from bytes to text to TOML."""

import codecs
import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import in_quotes, late_pattern, listed

# Left to choose among every encoding, the library misreads Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or zip file",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
}
STRING_OR_COMMENT = (
    r'"""(?>(?:[^"\\]++|\\.|"(?!""))*)"*'
    r"|'''(?>(?:[^']++|'(?!''))*)'*"
    r"""|"(?>(?:[^"\\\n]++|\\.)*)"?|'[^'\n]*+'?|#[^\n]*"""
)
_CURLY = late_pattern("[“”„«»‘’]")
_ODD_SPACES = late_pattern("[\u00a0\u2000-\u200b\u202f\u3000\ufeff]")
_PAIR = late_pattern(r"""\s*([\w\-" .]{1,200}?)\s*([=:])\s*(.*)""")


class Decoded(NamedTuple):
    """A file's text, and the encoding that it was read in."""

    text: str  # with plain line ends
    encoding: str

    def doubts(self, names: Iterable[str]) -> list[str]:
        """Warn if the names rest on a guessed encoding: any 8-bit file passes for Windows-1252."""
        guessed = [name for name in names if self.encoding == "cp1252" and not name.isascii()]
        if not guessed:
            return []
        advice = "If those are wrong, save it as UTF-8."
        return [f"It is not UTF-8. Read as Windows-1252, it names {listed(guessed)}. {advice}"]


@contextmanager
def _opened(path: Path, most: int) -> Iterator[BufferedReader]:
    """Open an ordinary file of at most `most` bytes. Whatever goes wrong raises AffrayError."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AffrayError(f"{path}: it is {'a folder' if path.is_dir() else 'not an ordinary file'}.")
        if status.st_size > most:
            raise AffrayError(f"{path}: {status.st_size:,} bytes is over the limit of {most // 2**20} MiB.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise AffrayError(f"{path}: there is no such file.") from None
    except (OSError, ValueError) as error:
        raise AffrayError(
            f"{path}: it can't be read ({getattr(error, 'strerror', None) or error})."
        ) from None


def read_bytes(path: Path, most: int = limits.INPUT_BYTES) -> bytes:
    """Read an ordinary file of at most `most` bytes. Raises AffrayError."""
    with _opened(path, most) as file:
        return file.read()


def read_buffer(path: Path, most: int) -> bytearray:
    """Read a large file into a buffer that can grow, never holding it twice in memory."""
    with _opened(path, most) as file:
        data = bytearray(os.fstat(file.fileno()).st_size)
        del data[file.readinto(data) :]
        return data


def _refuse_other_formats(data: bytes) -> None:
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise AffrayError(f"it is {kind}, not plain text. Save it as plain text (a spreadsheet as CSV).")


def decode(data: bytes) -> Decoded:
    """Decode a user's file. Raises AffrayError if it isn't text."""
    from charset_normalizer import from_bytes  # slow to import, and Affray's own files don't need it

    _refuse_other_formats(data)
    data = data.removeprefix(codecs.BOM_UTF8)  # or in a file with a stray byte, it would be three letters
    # Text that is rich in signs looks garbled to the library, so it is given almost none to judge.
    found = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=99, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in str(found)[:20]:
        raise AffrayError(
            "it is not plain text, or it is cut short or in an unknown encoding. Save it as UTF-8."
        )
    text = str(found).lstrip("\ufeff").removesuffix("\x1a")
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), found.encoding)


def _valid_alone(line: str) -> bool:
    try:
        return bool(tomli.loads(line))
    except (ValueError, RecursionError):
        return False


def _hint(line: str) -> str:
    """Say what is probably wrong with a line, if it is one of the usual slips."""
    pair = _PAIR.fullmatch(line)
    outside = re.sub(STRING_OR_COMMENT, "", line)
    value = pair[3].partition("#")[0].strip() if pair else ""
    if _CURLY.search(line if line.count('"') % 2 else outside):
        return 'curly quotes. Use straight ones (").'
    if _ODD_SPACES.search(outside):
        return "an invisible or no-break space. Retype the line's spaces."
    control = re.search("[\x00-\x08\x0b-\x1f\x7f]", line)
    if control:
        return f"it holds the control character U+{ord(control[0]):04X}. Remove it."
    if _valid_alone(line):
        if pair:
            return "given twice, or a bracket above is not closed. Keep one, or start a new [[combatant]]."
        return f"{line.strip()[:60]} is declared twice. Keep one; each combatant takes [[two brackets]]."
    split = re.search(r"[0-9]{1,3}(?:,0[0-9]{2})+\b", outside)
    if split:
        return f"a number has no commas. Write {split[0].replace(',', '')}."
    if not pair:
        return ""
    if pair[2] == ":":
        return "write = instead of the colon."
    if " " in pair[1] and '"' not in pair[1]:
        return f"a key has no spaces. Write {pair[1].replace(' ', '_')}."
    if value and not re.search(r"""["\\\[\]{}]|^'""", value):
        return f"put the value in quotes: {pair[1]} = {in_quotes(value)}"
    if line.count('"') % 2:
        return 'a quote is not closed. Add the other ".'
    if value:
        return ""
    return "the value is missing. Give one, or delete the line."


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Raises AffrayError with the line, and a hint if the slip is a usual one."""
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        line = text.split("\n")[error.lineno - 1]
        pair = _PAIR.fullmatch(line)
        key = f"{pair[1]}: " if pair else ""
        hint = _hint(line) or f"this is not valid TOML ({error.msg[:100]}): {in_quotes(line.strip())}"
        raise AffrayError(f"line {error.lineno}: {key}{hint}") from None
    except RecursionError:
        raise AffrayError("brackets or dotted keys are nested far too deep.") from None
    except ValueError:
        raise AffrayError("a number is far too long.") from None
