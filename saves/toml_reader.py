"""The one reader of users' text files: it decodes, bounds and explains."""

import codecs
import re
import stat
from pathlib import Path
from typing import Any

import tomli

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.text import shown

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or zip file",
    b"\xd0\xcf\x11\xe0": "an old Office file",
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
}
_STRINGS_AND_COMMENTS = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"*|\'\'\'(?:[^']|'(?!\'\'))*+'*|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#[^\n]*''',
    re.S,
)
_CURLY = str.maketrans("“”„«»‘’", '"""""' + "''")
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200b\u202f\u3000\ufeff]")
_PAIR = re.compile(r"""\s*([\w\-" .]{1,200}?)\s*([=:])\s*(.*)""")
_MOST_SYNTAX_PROBLEMS = 20


def read_bytes(path: Path, most: int = limits.INPUT_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise AffrayError(f"{path}: it is {'a folder' if path.is_dir() else 'not an ordinary file'}.")
        if status.st_size > most:
            raise AffrayError(f"{path}: {status.st_size:,} bytes is over the limit of {most // 2**20} MiB.")
        return path.read_bytes()
    except FileNotFoundError:
        raise AffrayError(f"{path}: there is no such file.") from None
    except (OSError, ValueError) as error:
        raise AffrayError(
            f"{path}: it can't be read ({getattr(error, 'strerror', None) or error})."
        ) from None


def _encoding(data: bytes) -> str:
    for bom, name in _BOMS:
        if data.startswith(bom):
            return name
    sample = data[:200]
    if sample.count(0) * 3 > len(sample):
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    return "utf-8"


def decode(data: bytes) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    for magic, kind in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise AffrayError(f"it is {kind}, not plain text. Save it as plain text (a spreadsheet as CSV).")
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        # Real UTF-8 beside a stray byte would be garbled as Windows-1252.
        mixed = encoding != "utf-8" or not data.decode("utf-8", "ignore").isascii()
        text = data.decode("cp1252", "replace")
        if mixed or "\ufffd" in text:
            line = data.count(b"\n", 0, error.start) + 1
            raise AffrayError(
                f"line {line}: the text is cut short or in an unknown encoding. Save it as UTF-8."
            ) from None
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _check_bounds(text: str) -> None:
    bare = _STRINGS_AND_COMMENTS.sub("s", text)
    depth = 0
    for bracket in re.sub(r"[^\[\]{}]+", "", bare):
        depth = depth + 1 if bracket in "[{" else max(0, depth - 1)
        if depth > limits.NESTING:
            raise AffrayError(f"brackets are nested over the limit of {limits.NESTING} deep.")
    if re.search(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{limits.NESTING}}}", bare):
        raise AffrayError(f"a dotted key is nested over the limit of {limits.NESTING} deep.")


def _explain(line: str, message: str) -> tuple[str, str]:
    """What is probably wrong with a line, and a line to stand in for it while the rest is checked."""
    pair = _PAIR.fullmatch(line)
    key = f"{pair[1]}: " if pair else ""
    if "overwrite" in message or "twice" in message or "Duplicate" in message or "mutate" in message:
        if pair:
            return f"{key}given twice (a duplicate key). Keep one, or start a new [[combatant]] above it.", ""
        return (
            f"{line.strip()[:60]} is declared twice. Keep one; each combatant takes [[two brackets]].",
            "[[combatant]]",
        )
    outside = _STRINGS_AND_COMMENTS.sub("", line)
    if outside != outside.translate(_CURLY) or (line.count('"') % 2 and line != line.translate(_CURLY)):
        return f'{key}curly quotes. Use straight ones (").', line.translate(_CURLY)
    if _ODD_SPACES.search(outside):
        return f"{key}an invisible or no-break space. Retype the line's spaces.", _ODD_SPACES.sub(" ", line)
    if control := re.search("[\x00-\x08\x0b-\x1f\x7f]", line):
        return f"{key}it holds the control character U+{ord(control[0]):04X}. Remove it.", ""
    if pair and pair[2] == ":":
        return f"{key}write = instead of the colon.", ""
    if pair and " " in pair[1] and '"' not in pair[1]:
        mended = pair[1].replace(" ", "_")
        return f"{key}a key has no spaces. Write {mended}.", f"{mended} = {pair[3]}"
    if pair and (value := pair[3].partition("#")[0].strip()) and not re.search(r"""["\\\[\]{}]|^'""", value):
        return f"{key}put the value in quotes: {pair[1]} = {shown(value)}", f'{pair[1]} = "{value}"'
    if pair and line.count('"') % 2:
        return f'{key}a quote is not closed. Add the other ".', line + '"'
    if pair and not pair[3].partition("#")[0].strip():
        return f"{key}the value is missing. Give one, or delete the line.", ""
    return f"{key}this is not valid TOML ({message[:100]}): {shown(line.strip())}", ""


def parse_toml(text: str, problems: list[str] | None = None) -> dict[str, Any]:
    """The document. Given `problems`, bad lines are added to it and the rest is read if it can be."""
    _check_bounds(text)
    found: list[str] = []
    mended: set[int] = set()
    tries = 1 if problems is None or len(text) > 200_000 else _MOST_SYNTAX_PROBLEMS
    for _ in range(tries):
        try:
            document = tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            lines = text.split("\n")
            if error.lineno in mended:
                break
            mended.add(error.lineno)
            problem, lines[error.lineno - 1] = _explain(lines[error.lineno - 1], error.msg)
            found.append(f"line {error.lineno}: {problem}")
            text = "\n".join(lines)
        except (ValueError, RecursionError):
            raise AffrayError([*found, "a number is far too long, or the nesting far too deep."]) from None
        else:
            if problems is not None:
                problems += found
            return document
    raise AffrayError(found)
