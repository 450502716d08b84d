"""Everything printed goes through here, so no control character reaches the terminal."""

import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from affray.rules.errors import AffrayError
from affray.rules.text import printable
from affray.saves.disk import atomic
from affray.saves.journal.header import is_session


def say(lines: Iterable[str]) -> None:
    """Print lines to standard output."""
    sys.stdout.writelines(printable(line) + "\n" for line in lines)


def warn(*lines: str) -> None:
    """Print lines to standard error."""
    sys.stderr.writelines(printable(line) + "\n" for line in lines)


def say_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value), indent=0).decode())


def deliver(text: str, path: Path | None, force: bool) -> None:
    """Write the text to the file, or to standard output if there is no path."""
    if path is None:
        sys.stdout.write(text)
        return
    if is_session(path):
        raise AffrayError(f"{path} is a session's name. Choose another.")
    if atomic.exists(path) and not force:
        raise AffrayError(f"{path} exists already. Choose another name, or add --force to replace it.")
    atomic.write_new(path, text, overwrite=True)
    say([f"Wrote {path}"])


def show_pages(done: int, pages: int) -> None:
    """Show how far a PDF has been read, if someone is watching. The line is cleared at the last page."""
    if sys.stderr.isatty():
        line = f"Reading page {done + 1:,} of {pages:,}"
        sys.stderr.write(f"{line if done + 1 < pages else ' ' * len(line)}\r")
        sys.stderr.flush()
