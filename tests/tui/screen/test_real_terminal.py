"""The installed command in a real pty: bursts of keys, signals, faults and full disks."""

import os
import re
import signal
import sys
from pathlib import Path

import pytest

from affray.saves import open_session
from affray.saves.sessions.reading import read_fight
from tests.fights import creature, named, warrior, write_encounter
from tests.terminal import AFFRAY, Terminal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pty")


@pytest.fixture
def path():
    return write_encounter("ept", warrior(hp=500), creature(hp=500))


def commands(path):
    history = read_fight(path)[0].history
    return [history.step(number).command for number in range(1, history.position + 1)]


def test_a_burst_of_keys_is_never_lost_or_misrouted(path):
    # Escape is followed by letters that would make alt keys, by Enter, and by an arrow's own sequence.
    burst = "d7\r" + "d9\x1bh1\r" + "n\x1b.Nquad é\r" + "=\x1bf\x1b\r" + "?\x1b\x1b[Bd2\r\x1b[A" + "d1\ru"
    with Terminal(AFFRAY, path) as terminal:
        terminal.wait_for("Combat log")
        terminal.send(burst * 10 + "q")
        assert terminal.finish() == 0 and terminal.restored()
    assert commands(path) == ['damage "Ana" "7"', 'heal "Ana" "1"', "note quad é", 'damage "Thug" "2"'] * 10


@pytest.mark.slow
def test_keys_typed_before_the_screen_is_up_count_too(path):
    with Terminal(AFFRAY, path) as terminal:
        terminal.send("d7\r")
        terminal.wait_for("493/500")
        terminal.send(b"\x1b[200~dq\r\x1b[201~.N\xff\x1b[200~pasted\x1b[201~\rq")
        assert terminal.finish() == 0
    assert commands(path) == ['damage "Ana" "7"', "note \ufffdpasted"]


def test_no_color_sends_no_colour(path):
    with Terminal(AFFRAY, path, env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("Combat log")
        assert not re.search(rb"\x1b\[[0-9;]*\b([34]8;[25]|[349][0-7])\b[0-9;]*m", terminal.output)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_restores_the_terminal_and_keeps_the_fight(path, name):
    with Terminal(AFFRAY, path) as terminal:
        terminal.wait_for("Combat log")
        terminal.send("d7\rd")
        terminal.wait_for("493/500")
        terminal.process.send_signal(getattr(signal, name))
        assert terminal.finish() == 128 + getattr(signal, name) and terminal.restored()
    assert len(commands(path)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("drawn", [b"\x1b[?1049h", b"Combat log"])
def test_closing_the_terminal_ends_the_app(path, drawn):
    with Terminal(AFFRAY, path) as terminal:
        terminal.wait_until(lambda: drawn in terminal.output)
        terminal.send(" " * 200)  # so that it is still drawing
        os.close(terminal.handle)
        terminal.handle = os.open(os.devnull, os.O_RDONLY)
        terminal.process.wait(60)
    with open_session(path) as session:
        assert session.do("next")


@pytest.mark.slow
def test_option_keys_edit_the_line(path):
    with Terminal(AFFRAY, path) as terminal:
        terminal.wait_for("Combat log")
        terminal.send(".None two three\x1b\x7f\x1bbmore \rq")
        assert terminal.finish() == 0
    assert commands(path) == ["note one more two"]


@pytest.mark.slow
def test_odd_terminals(path):
    with Terminal(AFFRAY, path, env={"TERM": "dumb"}) as terminal:
        assert terminal.finish() == 1 and b"TERM=dumb" in terminal.output
    with Terminal("sh", "-c", f"{AFFRAY} {path} 2>log", env={"NO_COLOR": ""}) as terminal:
        terminal.wait_for("Combat log")
        terminal.send("q")
        assert terminal.finish() == 0 and terminal.restored() and b"38;2;" in terminal.output
    assert "\x1b" not in Path("log").read_text()


def test_a_fault_restores_the_terminal_and_keeps_the_fight(path):
    script = "import affray.rules.verbs.health as h, affray.tui.cli as c; del h.living; exit(c.main())"
    with Terminal(sys.executable, "-c", script, path) as terminal:
        terminal.wait_for("Combat log")
        terminal.send(" d7\r")
        assert terminal.finish() == 1 and terminal.restored()
        assert b"NameError" in terminal.output and b"The fight is saved in" in terminal.output
    assert commands(path) == ["next"]


@pytest.mark.slow
def test_a_paused_fight_and_the_next_both_survive_a_kill(cli, path):
    other = write_encounter("ept", warrior("Bor"), creature(), file="other.toml")
    with Terminal(AFFRAY, path) as terminal:
        terminal.wait_for("Combat log")
        terminal.send(">>>;S;Oother.toml\rd7\r")
        terminal.wait_for("13/20")
        assert "in use" in cli("do", other, "next", expect=1).err
    assert read_fight(path)[0].history.state.round == 3
    cli("do", other, "next")
    assert named(read_fight(other)[0].history.state, "Bor").hp == 13


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_on_a_full_disk_play_goes_on_under_a_banner(path):
    import resource

    file = Path("fight.session.toml")
    with Terminal(AFFRAY, path) as terminal:
        terminal.wait_for("Combat log")
        good = file.read_bytes()
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (len(good) + 10, -1))
        terminal.send("d7\rd7\rq")
        terminal.wait_for("This fight is not saved")
        terminal.wait_until(lambda: "NOT SAVED" in terminal.text and "486/500" in terminal.text)
        assert file.read_bytes() == good and not list(Path().glob(".*.tmp"))
        resource.prlimit(terminal.process.pid, resource.RLIMIT_FSIZE, (-1, -1))
        terminal.send("\x1bd7\r")
        terminal.wait_until(lambda: "479/500" in terminal.text and "NOT SAVED" not in terminal.text)
    assert len(commands(path)) == 3


@pytest.mark.slow
def test_a_simulation_shows_progress_and_can_be_cancelled(path):
    with Terminal(AFFRAY, "sim", path, "--fights=100000000") as terminal:
        terminal.wait_for("of 100,000,000 fights")
        terminal.send("\x03")
        assert terminal.finish() == 130
        assert b"Cancelled" in terminal.output and b"95% interval" in terminal.output


def _without_roots_right_to_write_anywhere():
    if os.geteuid() == 0:
        import ctypes

        drop_from_bounding_set, dac_override = 24, 1
        assert ctypes.CDLL(None).prctl(drop_from_bounding_set, dac_override, 0, 0, 0) == 0


@pytest.mark.slow
def test_from_a_folder_that_cannot_be_written_the_gm_saves_elsewhere(path, home):
    Path().chmod(0o555)
    try:
        with Terminal(AFFRAY, path, before=_without_roots_right_to_write_anywhere) as terminal:
            terminal.wait_for("NOT SAVED: Permission denied")
            terminal.send(f"d7\r;K\r{home}\rd7\rq")
            assert terminal.finish() == 0
    finally:
        Path().chmod(0o755)
    assert len(commands(home / "fight.session.toml")) == 2
    assert list(Path().iterdir()) == [path]
