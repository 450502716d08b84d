import re

import pytest

from tests.fights import ROOT


@pytest.mark.parametrize("layer", ["rules", "saves", "tui"])
def test_no_pattern_repeats_a_group_possessively(layer):
    """Python before 3.11.5, such as Debian 12's, matches `(?:ab)*+` wrongly. Write `(?>(?:ab)*)`."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[0-9,]+\}+)\+")
    sources = (ROOT / layer).rglob("*.py")
    assert [path.name for path in sources if possessive.search(path.read_text(encoding="utf-8"))] == []
