import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from affray.saves.sessions.reading import read_any
from tests.fights import RULESETS, creature, warrior, write, write_encounter
from tests.terminal import AFFRAY, PYTHON_AFFRAY


@pytest.fixture
def path():
    return write_encounter("ept", warrior("Arjái"), creature("Ssú", count=2, hp=9))


def test_show_json_follows_the_interface_and_writes_nothing(cli, path):
    before = json.loads(cli("show", path, "--json").out)
    assert (before["round"], before["active"], before["steps"]) == (0, None, 0)
    assert list(Path().iterdir()) == [path]
    cli(
        "do",
        path,
        "start",
        "damage ssu1 5",
        "effect ssu1 stunned turns=2",
        "effect ssu1 prone",
        "order ssu2 before ssu1",
    )
    after = json.loads(cli("show", path, "--json").out)
    assert (after["round"], after["active"], after["steps"]) == (1, "Arjái", 5)
    assert after["order"] == ["Arjái", "Ssú 2", "Ssú 1"]
    effects = [{"name": "stunned", "turns": 2}, {"name": "prone", "turns": None}]
    assert after["combatants"][1] == {
        "name": "Ssú 1",
        "side": "foes",
        "hp": 4,
        "max_hp": 9,
        "status": "active",
        "level": None,
        "powers": {},
        "effects": effects,
    }
    assert json.loads(cli("show", path, "--json", "--at=0").out) == before
    assert "Use 0 to 5" in cli("show", path, "--at=6", expect=1).err


def test_do_stops_at_the_first_refusal_and_keeps_what_came_before(cli, path):
    result = cli("do", path, "damage ssu1 1", "damage nobody 1", "damage ssu2 1", expect=1)
    assert "Ssú 1 takes 1" in result.out and len(result.err.splitlines()) == 1
    assert "1 step." in cli("show", path).out


def test_do_reads_lines_of_stdin(path):
    result = subprocess.run(
        [*PYTHON_AFFRAY, "do", path],
        input="start\r\n\ndamage ssú1 2".encode(),
        capture_output=True,
        check=True,
    )
    assert "Ssú 1 has 7 left" in result.stdout.decode()


def test_odds_read_the_encounter_and_not_its_session(cli, path):
    cli("do", path, "damage ssu1 8")
    odds = json.loads(cli("odds", path, "arjai", "ssu1", "--json").out)
    assert (odds["hit"], odds["damage"]["0"], odds["mean_damage"]) == (0.5, 0.5, 1.925)
    assert odds["kill"] == pytest.approx(0.05 * (0.1 + 0.9 / 3))
    assert "50.0% to kill" in cli("odds", "fight.session.toml", "arjai", "ssu1").out


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        (["--version"], 0, "affray 2."),
        (["--help"], 0, "affray FILE"),
        (["shwo", "x"], 2, "no command or file"),
        (["show"], 2, "required"),
        (["sim", "fight.toml", "--fights=0"], 2, "use 1 to"),
        (["missing.toml"], 1, "no such file"),
        (["show", "\x1b[2J.toml"], 1, "\\x1b[2J.toml"),
        (["check", "."], 1, "a folder"),
        (["tables", "chess"], 1, "ept, wizards-realm, odnd"),
        (["fight.toml"], 1, "needs a terminal"),
        (["watch", "fight.toml"], 1, "needs a terminal"),
        (["watch", "missing.toml"], 1, "no such file"),
    ],
)
def test_exit_codes(cli, path, arguments, status, message):
    result = cli(*arguments, expect=status)
    assert message in (result.err if status else result.out)
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_tables_show_their_origins(cli, ruleset):
    told = cli("tables", ruleset).out
    assert "[stand-in]" in told and ("[transcribed]" if ruleset == "basic" else "[article]") in told


def test_headless_commands_load_no_textual(path):
    write("a.csv", "name,hd\nA,1")
    calls = [["do", "fight.toml", "start"], ["tables", "ept"], ["import", "a.csv", "--ruleset=ept"]]
    calls += [[name, "fight.toml"] for name in ("show", "log", "check")]
    calls += [["odds", "fight.toml", "arjai", "ssu1"], ["sim", "fight.toml", "--fights=1"]]
    script = f"import sys; from affray.tui.cli import main; assert not any(map(main, {calls}))\n"
    script += "sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == 0


def test_a_line_that_is_not_utf_8_is_refused_not_mangled(path):
    result = subprocess.run(
        [*PYTHON_AFFRAY, "do", path], input="note Arjái".encode("cp1252"), capture_output=True, check=False
    )
    assert result.returncode == 1 and b"not UTF-8" in result.stderr


def test_a_console_is_read_as_text(cli, path, monkeypatch):
    console = io.StringIO("note Arjái\n")
    console.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", console)
    assert "Note: Arjái" in cli("do", path).out


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    "line, status, message", [("show fight.toml >&-", 0, ""), ("do fight.toml <&-", 1, "input is closed")]
)
def test_closed_streams(path, line, status, message):
    result = subprocess.run(f"{AFFRAY} {line}", shell=True, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == status and message in result.stderr and "Traceback" not in result.stderr


def test_a_reader_that_leaves_is_no_error_to_tell_of():
    path = write_encounter("ept", creature(count=5000))
    with subprocess.Popen(
        [*PYTHON_AFFRAY, "show", path], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_log_writes_a_utf_8_file_but_never_over_a_session(cli, path):
    cli("do", path, "start")
    cli("log", path, "-o", "log.txt")
    assert Path("log.txt").read_text("utf-8") == cli("log", path).out
    assert "session's name" in cli("log", path, "-o", "fight.session.toml", "--force", expect=1).err


@pytest.mark.parametrize("to", ["next.toml", "next.session.toml"])
@pytest.mark.parametrize("started", [[], ["start", "damage orc1 2"]])
def test_a_campaigns_party_joins_what_was_prepared(cli, path, to, started):
    cli(
        "do",
        write_encounter("ept", file="next.toml"),
        "add Orc hd=1 hp=5 count=2",
        "option at_zero=down",
        *started,
    )
    cli("do", path, "damage arjai 3")
    cli("campaign", "new", "band.toml", "--from", path)
    cli("campaign", "fight", "band.toml", to)
    state = read_any(Path("band.toml"))[0].history.state
    assert [(one.name, one.hp) for one in state.combatants.values()] == [
        ("Arjái", 17),
        ("Orc 1", 5),
        ("Orc 2", 5),
    ]
    assert (state.round, state.rules.options["at_zero"]) == (0, "down")
