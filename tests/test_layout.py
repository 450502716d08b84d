from collections import Counter

import pytest

from tests.fights import ROOT


@pytest.mark.parametrize("layer", ["rules", "saves", "tui"])
def test_no_folder_has_over_15_modules(layer):
    sizes = Counter(path.parent for path in (ROOT / layer).rglob("*.py"))
    assert max(sizes.values()) <= 15, sizes.most_common(1)
