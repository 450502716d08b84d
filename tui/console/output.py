"""Everything printed goes through here, so no control character reaches the terminal."""

import sys
from collections.abc import Iterable

import msgspec

from affray.rules.text import printable


def say(lines: Iterable[str]) -> None:
    sys.stdout.writelines(printable(line) + "\n" for line in lines)


def warn(*lines: str) -> None:
    sys.stderr.writelines(printable(line) + "\n" for line in lines)


def say_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value), indent=0).decode())
