"""Keeping plain `pytest` quick. `pytest -m slow` runs whatever it leaves out."""

import pytest


def first_quick(cases):
    """Parameters for a costly test: the first runs every time, and the rest are marked slow."""
    first, *rest = cases
    return [first, *(pytest.param(case, marks=pytest.mark.slow) for case in rest)]
