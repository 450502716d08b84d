"""Values keep their types through a session, and mypy knows the domain."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from affray.rules.history.changes import after_changes, changes_between
from affray.rules.history.steps import Counts, Step
from affray.rules.model.combatant import Combatant, CombatantFields, Effect, changed
from affray.rules.model.rulebook import Rulebook
from affray.rules.model.state import State
from affray.rules.registry import game_named
from affray.saves.journal.step_text import StepText
from tests.fights import ROOT, write

scalars = st.integers(-9, 9) | st.booleans() | st.sampled_from(["", "list", "table", "x"])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.dictionaries(st.sampled_from("ab"), inner),
)


@given(values)
def test_any_structure_on_a_sheet_comes_back_as_it_was(value):
    before = State(Rulebook(game_named("ept")), {1: Combatant(1, "A", "foes", "A", 1, 1)})
    one = changed(before.combatants[1], sheet={"spells": value}, effects=(Effect("x", 2, damage=1),))
    after, steps = State(before.rules, {1: one, 2: changed(one, id=2)}), StepText()
    steps.add(0, Step("it's \x7f", (), (), changes_between(before, after)), Counts(), {}, list)
    assert tomllib.loads(str(steps.text(), "utf-8"))["step"][0]["command"] == "it's \x7f"
    assert after_changes(before, steps.changes(1)) == after


def test_the_fields_that_mypy_knows_are_the_combatants():
    assert CombatantFields.__annotations__ == Combatant.__annotations__


MISTAKES = """\
from affray.rules.combat.scene import Scene
from affray.rules.games.ept import GAME
from affray.rules.model import kinds
from affray.rules.model.fields import Field
def slips(fight: Scene) -> None:
    fight.set_status(1, "petrifed")
    fight.emit("hram")
    fight.emit(kinds.HRAM)
    fight.change(1, hpp=3)
    fight.change(1, hp="x")
    GAME.profile(fight.rules, {}).anything
    Field("a", "nubmer")
    fight.change(1, hp=GAME.profile(fight.rules, {}).column, status="fled")
"""


@pytest.mark.skipif(
    os.name == "nt", reason="types are the same everywhere, and mypy doesn't start under Wine"
)
@pytest.mark.slow
def test_mypy_catches_each_slip():
    shutil.copytree(ROOT / "rules", "affray/rules")
    write("slips.py", MISTAKES)
    told = subprocess.run(
        [sys.executable, "-m", "mypy", "slips.py"], capture_output=True, text=True, check=False
    ).stdout
    assert sorted({int(line) for line in re.findall(r"slips.py:(\d+): error", told)}) == [
        6,
        7,
        8,
        9,
        10,
        11,
        12,
    ], told
