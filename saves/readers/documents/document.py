"""A key's text, whatever kind of file it came from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.saves.disk.read import Decoded

NOTE_SUFFIXES = (".md", ".markdown", ".txt")
Progress = Callable[[int, int], object]
"""Told how many pages are done, and how many there are."""


class Document(NamedTuple):
    decoded: Decoded
    warnings: tuple[str, ...] = ()
    sources: tuple[Path, ...] = ()  # any other files and folders on which its text depends


def check_length(length: int) -> None:
    """Refuse a key with more text than this."""
    if length > limits.KEY_BYTES:
        raise AffrayError(f"its text is over the limit of {limits.KEY_BYTES // 2**20} MiB.")


def check_unpacked(size: int) -> None:
    """Refuse a file whose compressed parts come to this many bytes."""
    if size > limits.UNPACKED_BYTES:
        raise AffrayError(f"unpacked, it would be over the limit of {limits.UNPACKED_BYTES // 2**20} MiB.")
