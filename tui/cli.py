"""The command line: its grammar, and one place where errors become exit codes."""

import atexit
import errno
import gc
import io
import os
import sys
from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.registry import GAMES
from affray.rules.text import printable
from affray.tui.console.output import warn

_DESCRIPTION = """\
An encounter tracker for the table.

  affray                 the start screen: resume, open, new, demos
  affray FILE [--fresh]  play an encounter, resume its session, or open a campaign"""
_POLICIES = ("random", "focused", "thrifty")
_RULESETS = ", ".join(GAMES) + ", or a game of your own"
_PLAYERS = "show only what the players may see"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # slow to import

        print(f"affray {version('affray')}")
        parser.exit()


def _between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise ArgumentTypeError(f"use {low:,} to {high:,}")
        return int(text)

    return number


def _command(commands: Any, name: str, handler: str, help: str, file: str = "FILE") -> Callable[..., Any]:
    sub: ArgumentParser = commands.add_parser(name, help=help, description=help[0].upper() + help[1:] + ".")
    sub.set_defaults(handler=handler)
    if file:
        sub.add_argument("file", type=Path, metavar=file)
    return sub.add_argument


def _flag(add: Callable[..., Any], name: str, help: str) -> None:
    add(name, action="store_true", help=help)


def _log_flags(add: Callable[..., Any]) -> None:
    add("--format", choices=("text", "markdown"), default="text")
    add("-o", "--output", type=Path, metavar="FILE", help="write it as UTF-8; default: print it")
    _flag(add, "--force", "replace a file that is there")
    _flag(add, "--players", _PLAYERS)


def _campaign_commands(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, help: str) -> Callable[..., Any]:
        return _command(commands, name, f"console.campaigns:{name}", help)

    add = command("new", "begin a campaign, with nobody or with a side from a fight")
    add("--from", dest="source", type=Path, metavar="FIGHT", help="an encounter or a session")
    add("--ruleset", metavar="R", help=f"to begin with nobody: {_RULESETS}")
    add("--side", help="default: party")
    add("--title", help="default: the file's name")
    command("fight", "take the living members into a fight")(
        "encounter", nargs="?", type=Path, metavar="ENCOUNTER", help="default: the present meeting"
    )
    command("adventure", "make a dungeon key the campaign's adventure")("key", type=Path, metavar="KEY")
    add = command("settle", "end the present fight, and award experience")
    add(
        "--treasure",
        metavar="AMOUNT",
        help='such as 400, "22gp 60sp" or "type C"; default: what the room holds',
    )
    add(
        "--defeated",
        nargs="?",
        const="all",
        default="",
        metavar="WHO",
        help="count the foes who were put to sleep, charmed, captured or driven off; default: all of them",
    )
    add("--award", action="append", default=[], metavar="[NAME=]N", help="experience, in place of the game's")
    command("rest", "pass days, heal, and restore daily uses")(
        "days", type=_between(1, limits.DAYS), metavar="DAYS"
    )
    add = command("advance", "gain a level that is due")
    add("who", metavar="WHO")
    add("words", nargs="*", default=[], metavar="hp=N", help="the new maximum, in place of a roll")
    _flag(add, "--force", "although none is due")
    add = command("do", "apply commands, as affray do does")
    add(
        "commands",
        nargs="*",
        default=[],
        metavar="COMMAND",
        help="one command each; with none, lines of stdin",
    )
    command("undo", "take back the last step")
    command("redo", "take the undone step again")
    _flag(command("show", "print the party"), "--json", "as JSON")
    add = command("log", "print the chronicle")
    _flag(add, "--last", "only the last evening")
    _log_flags(add)


def _parser(with_campaign: bool = True) -> tuple[ArgumentParser, list[str]]:
    parser = _Parser("affray", description=_DESCRIPTION, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=SUPPRESS, help="show the version and exit"
    )
    parser.set_defaults(handler="screen.launch:start")
    commands = parser.add_subparsers(metavar="COMMAND")

    command = partial(_command, commands)
    flag = _flag
    fresh = "start again, keeping the old session"
    players = _PLAYERS
    add = command("play", "screen.launch:play", "play an encounter, or resume its session")
    flag(add, "--fresh", fresh)
    add = command("demo", "screen.launch:demo", "play a copy of a built-in encounter", "")
    add("ruleset", nargs="?", default=next(iter(GAMES)), metavar="RULESET", help=_RULESETS)
    flag(add, "--fresh", fresh)
    add = command("do", "console.fights:do", "apply commands, print their log lines and save")
    add(
        "commands",
        nargs="*",
        default=[],
        metavar="COMMAND",
        help="one command each; with none, lines of stdin",
    )
    flag(add, "--fresh", fresh)
    add = command("show", "console.fights:show", "print the roster")
    add("--at", type=int, metavar="STEP", help="as it was after this many steps")
    flag(add, "--json", "as JSON")
    add = command("replay", "screen.launch:replay", "step through a saved fight or campaign")
    flag(add, "--players", players)
    flag(add, "--last", "begin at the last evening")
    add = command("watch", "screen.launch:watch", "follow a fight live, as the players may see it", "")
    add("file", nargs="?", type=Path, metavar="FILE", help="default: whichever the GM has open")
    flag(add, "--web", "as a page for phones and a TV")
    add("--host", metavar="ADDRESS", help="default: this computer's, on its private network")
    add("--port", type=int, metavar="N", help="0 picks a free one")
    _log_flags(command("log", "console.fights:log", "print the recap and the log"))
    campaign = commands.add_parser("campaign", help="keep a party from fight to fight")
    if with_campaign:
        _campaign_commands(campaign)
    command("check", "console.files:check", "list a file's problems; for a session, run the rules again")
    add = command("odds", "console.chances:odds", "the exact odds of WHO's next attack")
    add("who", metavar="WHO")
    add("target", metavar="TARGET")
    add("words", nargs="*", default=[], metavar="WORD", help="choices, such as mod=2 or unaware")
    add("--action", default="attack", help="another kind of attack, such as shoot")
    add("--power", metavar="NAME", help="one of their powers, instead of an attack")
    flag(add, "--json", "as JSON")
    add = command("sim", "console.chances:sim", "fight it out many times")
    add("--fights", type=_between(1, 10**8), default=10_000, metavar="N", help="default: 10,000")
    add("--seed", type=int, metavar="S", help="the same seed gives the same result")
    add("--policy", choices=_POLICIES, default="random", help="how targets are chosen and spells are spent")
    add("--rounds", type=_between(1, 100_000), metavar="N", help="a stalemate is a draw after this many")
    add("--jobs", type=_between(1, 256), metavar="N", help="processes to use; default: every core")
    add("--vary", metavar="NAME.FIELD=A..B", help='try a range, such as "Ssú.count=4..12"')
    add(
        "--aim",
        type=_between(0, 100),
        metavar="PERCENT",
        help="with --vary: find the value nearest this chance",
    )
    flag(add, "--morale", "those who are not the players' check morale, and may flee")
    add("--side", help="whose chances --vary charts; default: the players'")
    flag(add, "--json", "as JSON")
    add = command("adventure", "console.adventures:adventure", "read a dungeon key, and forecast it", "")
    add("file", nargs="?", type=Path, metavar="KEY", help="default: the game's own small adventure")
    add("--ruleset", metavar="R", help=f"{_RULESETS}; default: the party's")
    add("--outline", choices=("headings", "paragraphs"), help="which are the rooms, where both are numbered")
    add("--party", type=Path, metavar="CAMPAIGN", help="add each room's chance and deaths for this party")
    add("--route", metavar="1,2,5", help="fight these rooms in a row")
    add("--policy", choices=_POLICIES, help="default: thrifty along the route, and random for one room")
    add("--fights", type=_between(1, 10**8), metavar="N", help="for each room; default: 1,000")
    add("--seed", type=int, metavar="S", help="the same seed gives the same result")
    add("--jobs", type=_between(1, 256), metavar="N", help="processes to use; default: every core")
    flag(add, "--morale", "the monsters check morale, and may flee")
    flag(add, "--json", "as JSON")
    add = command(
        "import", "console.files:import_roster", "turn a list or stat lines into an encounter; - is stdin"
    )
    add("--sheet", metavar="NAME", help="of a workbook, by name or number")
    add(
        "--column",
        action="append",
        default=[],
        metavar="HEADING=FIELD",
        help="name a column that isn't recognised",
    )
    add("--hit-dice", metavar="N", help="for those whose hit dice are a range")
    flag(add, "--skip-bad", "take the good rows, and list the others")
    flag(add, "--as-printed", "build no stat line on the library's entry of its name")
    flag(add, "--json", "write nothing, and print what was understood")
    add("--ruleset", required=True, metavar="R", help=_RULESETS)
    add("-o", "--output", type=Path, metavar="FILE", help="default: print it")
    flag(add, "--library", "put it in your library instead")
    flag(add, "--force", "replace a file that is there")
    add = command("tables", "console.files:tables", "tables and options, with their origins", "")
    add("ruleset", metavar="RULESET", help=_RULESETS)
    add(
        "--export",
        nargs="?",
        const="-",
        metavar="FILE",
        help="as a house-rules file to edit; default: print it",
    )
    flag(add, "--default", "export to your default house rules")
    flag(add, "--force", "replace a file that is there")
    add = command(
        "games", "console.games:games", "list and check the games, or copy one to make your own", ""
    )
    add("--copy", nargs=2, metavar=("GAME", "NAME"), help="write an editable copy into the settings folder")
    flag(add, "--json", "as JSON")
    return parser, list(commands.choices)


def _run(arguments: list[str]) -> int:
    parser, commands = _parser("campaign" in arguments)  # a part of the time that a launch takes
    first = next((word for word in arguments if not word.startswith("-")), None)
    if first is not None and first not in commands:
        if first.isalpha() and not os.path.lexists(first):
            parser.error(f"{first} is no command or file. The commands are {', '.join(commands)}.")
        arguments.insert(0, "play")
    args, extra = parser.parse_known_args(arguments)
    # argparse won't take positional words that come after a flag.
    trailing = next((name for name in ("commands", "words") if name in args), None)
    if extra and (trailing is None or any(word.startswith("-") for word in extra)):
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if trailing is not None:
        setattr(args, trailing, [*getattr(args, trailing), *extra])
    if (
        args.handler.startswith("screen.")
        and not getattr(args, "web", False)
        and sys.stdin
        and sys.stdin.isatty()
    ):
        gc.disable()  # until the first screen is drawn: all that is loaded by then is kept
    module, function = args.handler.split(":")  # imported late, so each command loads only what it needs
    return int(getattr(import_module(f"affray.tui.{module}"), function)(args) or 0)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit code."""
    atexit.register(gc.freeze)  # or Python spends a tenth of a short command looking for garbage as it ends
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What is redirected to a file must be UTF-8 for Affray and wikis to read it back.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except AffrayError as error:
        warn(*error.problems)
        return 1
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        warn("There is not enough memory for that.")
        return 1
    except OSError as error:
        # On Windows, a pipe whose reader has gone is an "invalid argument".
        if not (isinstance(error, BrokenPipeError) or (error.errno == errno.EINVAL and not error.filename)):
            warn(f"{error.filename or 'Output'}: {error.strerror or error}.")
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return 1
