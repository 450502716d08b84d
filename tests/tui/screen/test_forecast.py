from tests.fights import creature, write_encounter
from tests.tui.screen.playing import playing


def sure(name, **fields):
    return creature(name, damage="1", hit_bonus=20, **fields)


async def test_how_many_make_a_fair_fight():
    # Striking first, Ana takes 0 + 1 + 2 from three of them, and 6 from four.
    async with playing(
        write_encounter("odnd", sure("Ana", side="party", hp=5), sure("Rat", hp=1, morale=False))
    ) as screen:
        await screen.press("bf⏎70⏎")
        await screen.wait_for("Nearest to 70% for party: Rat ×3")
        assert screen.steps == 0


async def test_the_gauge_follows_each_step():
    async with playing(write_encounter("odnd", sure("Ana", side="party", hp=5), sure("Rat", hp=3))) as screen:
        await screen.press("%")
        await screen.wait_for("party 100%, foes 0%")
        await screen.press("d4⏎")
        await screen.wait_for("party 0%, foes 100%")
        await screen.press("%")
        assert "%" not in screen.pane("controller")
