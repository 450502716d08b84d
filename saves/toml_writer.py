"""Writing TOML 1.0, one key to a line, so that files stay easy to edit and to recover."""

import re
from collections.abc import Mapping

import msgspec


def key_text(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]*", key) else value_text(key)


def value_text(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{key_text(key)} = {value_text(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    # JSON's strings, whole numbers and flags are TOML's too, but for the delete character.
    return msgspec.json.encode(value).decode().replace("\x7f", "\\u007f")


def section(header: str, values: Mapping[str, object]) -> str:
    lines = "".join(f"{key_text(key)} = {value_text(value)}\n" for key, value in values.items())
    return f"\n{header}\n{lines}" if header else lines
