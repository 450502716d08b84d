from threading import Thread

import pytest

from affray.rules import AffrayError
from affray.rules.forecast.simulation import Plan, simulate
from affray.tui import workers
from tests.fights import creature, write_encounter
from tests.tui.screen.playing import playing


def sure(name, **fields):
    return creature(name, damage="1", hit_bonus=20, **fields)


@pytest.mark.slow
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
        await screen.press("b%")
        await screen.wait_for("party 100%, foes 0%")
        await screen.press("d4⏎")
        await screen.wait_for("party 0%, foes 100%")
        await screen.press("b%")
        assert "%" not in screen.pane("controller")


async def test_the_controller_suggests_what_the_dice_said():
    dragon = {"from": "Red Dragon", "powers": ["Charm", "3 Fire Breath"], "real_dice": True}
    async with playing(write_encounter("odnd", sure("Ana", side="party", hp=500), dragon)) as screen:
        await screen.press("  6⏎")
        assert "No Fire Breath this time." in screen.pane("controller")
        await screen.press("u 7⏎")
        assert "The dice suggest Fire Breath." in screen.pane("controller")
        await screen.press("z⏎⏎")
        assert screen["Red Dragon"].uses == {"Fire Breath": 2}
        assert "suggest" not in screen.pane("controller")


def test_the_first_estimate_needs_no_worker_and_changes_no_result(fight, monkeypatch):
    monkeypatch.setattr(workers, "_HEAD_START_SECONDS", 0)
    plan = Plan(fight("odnd", sure("Ana", side="party", hp=9), creature(hp=4)).state, 1)
    with workers.Simulation([plan], 50, jobs=1, polite=True, head_start=True) as simulation:
        updates = simulation.updates()
        with monkeypatch.context() as patch:
            patch.delattr(workers.subprocess, "Popen")
            assert next(updates) == [simulate(plan, range(1))]
        *_, (last,) = updates
    assert last == simulate(plan, range(50))


def test_cancelling_waits_for_a_worker_that_is_starting_and_stops_it(fight, monkeypatch):
    plan = Plan(fight("odnd", sure("Ana", side="party"), creature()).state, 1)
    simulation = workers.Simulation([plan], 50, jobs=2, polite=True)
    cancelling, real_start, started = Thread(target=simulation.cancel), workers.subprocess.Popen, []

    def start(*arguments, **options):
        cancelling.start()
        cancelling.join(0.05)
        assert cancelling.is_alive()
        started.append(real_start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(workers.subprocess, "Popen", start)
    assert list(simulation.updates()) == []
    cancelling.join()
    assert len(started) == 1 and started[0].wait(10) != 0


def test_a_worker_that_cannot_start_is_a_plain_error(fight, monkeypatch):
    monkeypatch.setattr(workers.sys, "executable", "no-such-python")
    plan = Plan(fight("odnd", sure("Ana", side="party"), creature()).state, 1)
    with pytest.raises(AffrayError, match="could not start a process"):
        list(workers.Simulation([plan], 50, jobs=1, polite=True).updates())
