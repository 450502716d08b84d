"""Pipes, loops of links, hidden files and names that begin with a tilde."""

import os
from pathlib import Path

import pytest

from affray.rules.registry import game_named
from affray.saves.content.library import Library
from affray.saves.disk import atomic
from tests.fights import creature, warrior, write, write_encounter

posix = pytest.mark.skipif(os.name != "posix", reason="it needs named pipes or links")
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        " + bytes(50)
WRITERS = [("log", "fight.toml"), ("import", "orcs.txt", "--ruleset", "odnd")]


@pytest.fixture(autouse=True)
def files(home, cli):
    write("orcs.txt", "2 Orcs: AC 6; HD 1")
    cli("do", write_encounter("odnd", warrior(), creature()), "start")


@posix
@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("output", ["pipe", "link"])
def test_a_pipe_is_never_replaced(cli, command, output):
    os.mkfifo("pipe")
    Path("link").symlink_to("pipe")
    assert "not an ordinary file" in cli(*command, "-o", output, "--force", expect=1).err
    assert Path("pipe").is_fifo() and Path("link").is_symlink() and not list(Path().glob(".*.tmp"))


@posix
def test_a_pipe_that_appears_while_saving_is_not_replaced():
    def chunks():
        os.mkfifo("pipe")
        yield b"text"

    with pytest.raises(atomic.NotSaved, match="not an ordinary file"):
        atomic.write_atomically(Path("pipe"), chunks())
    assert Path("pipe").is_fifo()


@posix
@pytest.mark.parametrize("path", ["loop.toml", "loop.toml/inside.toml"])
@pytest.mark.parametrize(
    "command",
    [
        *[(*writer, "--force", "-o") for writer in WRITERS],
        ("show",),
        ("check",),
        ("campaign", "new", "--from", "fight.toml"),
        ("campaign", "show"),
    ],
)
def test_a_loop_of_links_gets_a_message(cli, command, path):
    Path("loop.toml").symlink_to("loop.toml")
    assert "loop.toml" in cli(*command, path, expect=1).err
    assert Path("loop.toml").is_symlink()


def test_a_name_may_begin_with_a_tilde(cli):
    cli("campaign", "new", "camp.toml", "--from", "fight.toml")
    assert "no such file" in cli("campaign", "adventure", "camp.toml", "~old.md", expect=1).err
    write("~old.md", "# Old\n\n## 1. Gate\nDust.\n")
    assert "Gate" in cli("campaign", "do", "camp.toml", "adventure ~old.md", "go 1").out


def test_hidden_files_in_the_library_are_ignored(cli, home):
    for name in ("._orcs.toml", "._tables.md"):
        write(home / "library" / name, APPLE_DOUBLE)
    library = Library(game_named("odnd"))
    assert library.sources() and library.problems == []
    cli("campaign", "new", "camp.toml", "--from", "fight.toml")
    told = cli("campaign", "do", "camp.toml", "table rumours", expect=1)
    assert "._" not in told.out + told.err
