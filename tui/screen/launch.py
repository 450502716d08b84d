"""Starting the app, and making sure that the fight is on disk however it ends."""

import os
import signal
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from affray.rules.errors import AffrayError
from affray.rules.history.playback import playback_for
from affray.saves.content.games.finding import find_game
from affray.saves.sessions.opening import demo_path, open_session
from affray.saves.sessions.reading import read_any
from affray.tui.console.output import warn
from affray.tui.screen.host import Host
from affray.tui.screen.play.view import PlayView
from affray.tui.screen.view import View

if TYPE_CHECKING:
    from affray.tui.screen.app import AffrayApp


def _exit_on_signals(app: "AffrayApp", received: list[int]) -> None:
    def handle(number: int, _: object) -> None:
        received.append(number)
        app.leave_soon()

    for name in ("SIGTERM", "SIGHUP", "SIGINT"):
        if hasattr(signal, name):  # Windows has no SIGHUP
            signal.signal(getattr(signal, name), handle)


def _run(first_view: Callable[[Host], View]) -> int:
    from affray.tui.screen.app import AffrayApp

    app = AffrayApp(first_view)  # first, so that a bad file gets its own message
    if sys.platform == "win32":
        drawn_on = [sys.stdout]
    else:
        drawn_on = [sys.stderr, sys.stdout]
    if not (sys.stdin and sys.stdin.isatty() and any(stream.isatty() for stream in drawn_on)):
        raise AffrayError("The screen needs a terminal. In a script, use affray do, show or log.")
    if os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        raise AffrayError(f"This terminal (TERM={os.environ['TERM']}) can't draw the screen. Use another.")
    signals: list[int] = []
    _exit_on_signals(app, signals)
    try:
        app.run()
    finally:
        app.view.close()
        with suppress(OSError):  # after a hang-up there is nobody to tell
            if app.crash:
                warn("Affray met a fault of its own and has closed. Please report this:")
                warn(*"".join(traceback.format_exception(app.crash)).splitlines())
            warn(*(farewell.text for farewell in app.farewells))
    if signals:
        return 128 + signals[0]
    return 1 if app.crash else app.return_code or 0


def start(_: Namespace) -> int:
    """Run the app on its start screen."""
    from affray.tui.screen.start import StartView

    return _run(StartView)


def play(args: Namespace) -> int:
    """Run the app on a fight or a campaign."""
    with open_session(args.file, args.fresh) as session:
        return _run(lambda host: PlayView(host, session))


def demo(args: Namespace) -> int:
    """Run the app on a game's demo fight."""
    args.file = demo_path(find_game(args.ruleset))
    return play(args)


def replay(args: Namespace) -> int:
    """Run the app on the replay of a saved fight or campaign."""
    from affray.tui.screen.replay import ReplayView

    saved, warnings = read_any(args.file, args.players)

    def view(host: Host) -> View:
        replaying = ReplayView(host, saved.path, saved.heading, playback_for(saved.history, args.players))
        if args.last:
            replaying.go_to_the_last_evening()
        replaying.say(" ".join(warnings))
        return replaying

    return _run(view)


def watch(args: Namespace) -> int:
    """Show the players' live view, in the terminal or as a web page."""
    if args.web:
        from affray.tui.web.watch import serve

        serve(args)
        return 0
    if args.host or args.port is not None:
        raise AffrayError("--host and --port are for the web page. Add --web.")
    from affray.tui.screen.watch import WatchView

    return _run(lambda host: WatchView(host, args.file))
