"""Following a fight or a campaign on disk."""

import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from subprocess import PIPE, Popen

import pytest

from affray.rules.errors import AffrayError
from affray.rules.history.display import display_of
from affray.rules.log.player_view import RollCall
from affray.saves import open_session
from affray.saves.journal.tail import Tail
from affray.saves.sessions.following import Follower
from affray.saves.sessions.reading import read_fight
from affray.saves.sessions.roll_call import Caller
from tests.fights import creature, seeded_demo, warrior, write_encounter
from tests.random_play import random_line


def shown(follower):
    follower.poll()
    return follower.display.between_fights, [(one.name, one.hp) for one in follower.display.view.combatants]


@pytest.mark.parametrize("watched", [None, Path("c.toml")])
def test_a_campaign_that_is_run_from_the_shell_is_followed(cli, watched):
    cli("do", write_encounter("odnd", warrior("Old"), creature(), file="old.toml"), "start")
    cli(
        "campaign", "new", "c.toml", "--from", write_encounter("odnd", warrior(), warrior("Bor", absent=True))
    )
    follower = Follower(watched)
    before = follower.display
    assert shown(follower) == (True, [("Ana", 20)])
    cli("campaign", "fight", "c.toml", write_encounter("odnd", creature(), file="lair.toml"))
    cli("do", "c.toml", "add Imp hd=1 hidden=true")
    follower.poll()
    assert (follower.display.title, follower.display.view) == (before.title, before.view)
    cli("do", "c.toml", "start", "damage ana 3")
    assert shown(follower) == (False, [("Ana", 17), ("Thug", None)])
    cli("do", "c.toml", "damage @foes 99")
    cli("campaign", "settle", "c.toml", "--treasure", "50")
    assert shown(follower) == (True, [("Ana", 17)]) and follower.display.view.time == "Day 1, 06:10"
    assert follower.display.story[-1][0] == "The fight is over."
    cli("campaign", "undo", "c.toml")
    assert shown(follower) == (False, [("Ana", 17), ("Thug", None)])


def test_preparing_another_scene_from_the_shell_does_not_move_the_page(cli):
    cli("do", write_encounter("odnd", warrior(), creature()), "start")
    follower = Follower(None)
    cli("do", write_encounter("odnd", creature("Dragon"), file="next.toml"), "note soon")
    assert shown(follower) == (False, [("Ana", 20), ("Thug", None)])


def test_a_call_for_a_die_lapses_at_the_next_step(cli):
    cli("do", path := write_encounter("odnd", warrior(), creature()), "start")
    caller = Caller()
    caller.post(call := RollCall("Ana", "d20", "to hit"), read_fight(path)[0])
    assert Follower(path).display.roll == call
    assert Follower(write_encounter("odnd", warrior(), file="other.toml")).display.roll is None
    cli("do", path, "next")
    assert Follower(path).display.roll is None


CALLING = """
import sys
from pathlib import Path
from affray.rules.log.player_view import RollCall
from affray.saves.sessions.roll_call import Caller
from affray.saves.sessions.reading import read_fight
caller = Caller()
caller.post(RollCall("Ana", "d20", "to hit"), read_fight(Path(sys.argv[1]))[0])
print("waiting", flush=True)
input()
"""


def test_a_call_for_a_die_ends_with_the_process_that_made_it(cli):
    cli("do", path := write_encounter("odnd", warrior(), creature()), "start")
    with Popen([sys.executable, "-c", CALLING, path], stdin=PIPE, stdout=PIPE) as app:
        assert app.stdout.readline()
        follower = Follower(path)
        assert not follower.poll() and follower.display.roll
        app.kill()
    assert follower.poll() and follower.display.roll is Follower(path).display.roll is None


@pytest.mark.slow
def test_reading_only_what_is_new_agrees_with_reading_it_all():
    random, whole_reads = Random(1), []
    with open_session(path := seeded_demo("odnd")) as session:
        session.do("start")
        tail = Tail(path, lambda path: whole_reads.append(path) or read_fight(path)[0])
        for _ in range(120):
            for _ in range(random.choice([1, 1, 6])):
                back = ["undo", "undo", "redo", f"drop {random.randint(2, 40)}"]
                with suppress(AffrayError):
                    session.run(random.choice([*back, *[random_line(random, session.state)] * 8]))
            session.save()
            history = tail.read().history
            assert history.state.combatants == session.state.combatants
            assert display_of("T", history).story == display_of("T", session.history).story
        assert len(whole_reads) == 1 and session.history.corrections_after(0)
    with open_session(path, fresh=True) as session:
        session.do("note again")
    assert tail.read().history.position == 1


def test_one_new_step_in_a_long_file_costs_few_bytes(monkeypatch):
    with open_session(path := write_encounter("odnd", warrior(), creature())) as session:
        for line in ("start", *[f"note {'x' * 1000}"] * 100):
            session.run(line)
        session.save()
        follower = Follower(path)
        session.do("damage ana 3")
    real_open, sizes = Path.open, []

    def counting_open(*arguments, **more):
        file = real_open(*arguments, **more)
        read = file.read
        file.read = lambda *size: sizes.append(len(data := read(*size))) or data
        return file

    monkeypatch.setattr(Path, "open", counting_open)
    assert shown(follower)[1][0] == ("Ana", 17) and 0 < sum(sizes) < 3000
