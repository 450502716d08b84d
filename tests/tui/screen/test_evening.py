"""Five players with real dice meet twelve monsters, and then walk into a second fight. Only keys are used."""

from pathlib import Path

import pytest

from affray.rules.history.audit import differences
from tests.pace import first_quick
from tests.tui.screen.playing import playing

PLAYERS = ("Ana", "Bor", "Cai", "Dun", "Eli")
# Each: the game, what follows the name in the form, the monster, a blow that lands, and a save.
EVENINGS = {
    "ept": ("petal", "⇥w⇥4⇥90⇥chain⇥yes", "Ssú", "19⏎1⏎", "spells"),
    "wizards-realm": ("wiz", "⇥⇥⇥30" + "⇥" * 8 + "90", "Sample Bandit", "20⏎", "luck"),
}
AWARDS = {"ept": "", "wizards-realm": "⏎50"}  # where the settlement asks for one


async def let_affray_roll_the_rest(screen):
    while screen.view.prompt:
        before = (screen.view.prompt, screen.steps)
        await screen.press("⏎")
        assert (screen.view.prompt, screen.steps) != before, screen.text


@pytest.mark.parametrize("ruleset", first_quick(EVENINGS))
async def test_an_evening(ruleset, monkeypatch):
    monkeypatch.setattr("affray.saves.sessions.reading.fresh_seed", lambda: 1)
    game, sheet, monster, blow, save = EVENINGS[ruleset]
    async with playing() as screen:
        await screen.press(f";n{game}⏎The crypt⏎")
        for name in PLAYERS:
            await screen.press(f"n↓⏎{name}{sheet}⏎")
        await screen.press(f".D⏎n{monster}⏎12⏎ ")
        assert "initiative" in screen.pane("controller")
        await screen.press("6⏎")
        await let_affray_roll_the_rest(screen)
        assert (screen.state.round, len(screen.state.combatants)) == (1, 17)

        for number, name in enumerate(PLAYERS, 1):
            await screen.press(f"o{name}⏎a{monster} {number}⏎{blow}")
            struck = screen[f"{monster} {number}"]
            assert screen.view.prompt is None and struck.hp < struck.max_hp
        await screen.press("gfoes⏎⏎")
        await let_affray_roll_the_rest(screen)
        assert "Group of" in screen.pane("log")

        await screen.press(f"n{monster}⏎3⏎")  # reinforcements
        caught = [screen[f"{monster} {n}"] for n in (13, 14)]

        await screen.press(f"/{monster} 13⏎xxv{save}⏎d4⏎")  # a spell: saves, half damage, and an effect
        saved = set(screen.view.prompt.ticked)
        await screen.press(f" ⏎/{monster} 13⏎xxewebbed⇥2⇥-2⏎")
        saved ^= {caught[0].id}  # the GM overruled the first save
        for one in caught:
            assert screen[one.name].hp == one.hp - (2 if one.id in saved else 4)
            assert str(screen[one.name].effects[0]) == "webbed (attack -2, 2 rounds)"

        before = screen.state
        await screen.press("/Ana⏎d700⏎")  # a slip
        assert screen["Ana"].status == "dead"
        await screen.press("u")
        assert screen.state == before
        await screen.press(f"d7⏎ecursed⏎/Eli⏎d700⏎/{monster} 15⏎.F⏎>")
        await let_affray_roll_the_rest(screen)
        assert (screen[f"{monster} 15"].status, screen.state.round) == ("fled", 2)

        await screen.press(f"/{monster} 14⏎Xd500⏎⏎")
        assert "One side is left: party" in screen.text
        await screen.press(";L⏎⏎")
        first, party = screen.view.session, [(screen[name].hp, screen[name].status) for name in PLAYERS]
        assert "Won by party" in Path(first.path.with_name("the-crypt.md")).read_text("utf-8")
        assert list(differences(first.history)) == []

        await screen.press(f"JOurs⏎⏎{AWARDS[ruleset]}⏎⏎⏎The stair⏎n{monster}⏎2⏎ ")
        await let_affray_roll_the_rest(screen)
        assert screen.view.session.path != first.path and screen.on_disk == screen.state
        assert [(one.hp, one.status) for one in screen.state.party()] == party
        assert party[0][0] <= 83 and party[-1] == (0, "dead")
        assert screen["Ana"].has("cursed") and screen["Ana"].real_dice and not screen["Ana"].counters
