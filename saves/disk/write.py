"""TOML for people to read and edit. tomli-w writes it; only the layout is chosen here."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w

# tomli-w gives each item of an array a line. No string of its writing holds a raw line end.
_ARRAY_BREAK = re.compile(r"(?<=\[)\n +|,\n *(?=\])|(?<=,)\n +(?= )")


def toml_text(values: Mapping[str, Any]) -> str:
    """Write TOML with each array on one line, so that a table's rows read as rows."""
    return _ARRAY_BREAK.sub("", tomli_w.dumps(values))


def entry_text(name: str, values: Mapping[str, Any]) -> str:
    """Write one [[name]] section. tomli-w would inline a list of them, and nobody could add to it."""
    return f"\n[[{name}]]\n" + toml_text({name: values}).removeprefix(f"[{name}]\n")
