"""Update these with `pytest --snapshot-update`, and look at what changed."""

import pytest

from affray.saves import open_session
from tests.fights import WR, seeded_demo
from tests.tui.screen.playing import Screen, app_for

FOUGHT = " g⏎⏎⇥g⏎⏎>"


@pytest.mark.parametrize(
    "ruleset, size, keys, look",
    [
        pytest.param(None, (80, 24), "", "dark", id="start"),
        pytest.param("ept", (80, 24), FOUGHT + "a", "dark", id="target"),
        pytest.param("ept", (80, 24), FOUGHT + "nssu⏎30⏎", "none", id="mooks-no-colour"),
        pytest.param("ept", (80, 24), "=", "light", id="form"),
        pytest.param(WR, (120, 40), FOUGHT, "light", id="wide"),
        pytest.param("odnd", (200, 50), FOUGHT * 2 + ",t↓↓", "dark", id="replay"),
    ],
)
def test_screen(snap_compare, monkeypatch, ruleset, size, keys, look):
    if look == "none":
        monkeypatch.setenv("NO_COLOR", "1")
    if ruleset:
        with open_session(seeded_demo(ruleset)) as session:
            session.save()
    app = app_for(ruleset and "demo.toml")

    async def play(pilot):
        await Screen(pilot).press(keys, *["ctrl+t"] * (look == "light"))

    assert snap_compare(app, terminal_size=size, run_before=play)
    app.view.close()
