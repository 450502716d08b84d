"""`do`, `show` and `log`."""

import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.history.playback import playback_for
from affray.rules.log.narration import STAND_IN_LEGEND, STAND_IN_MARK, narrate, plain
from affray.rules.text import in_quotes, printable
from affray.saves.disk.paths import is_campaign
from affray.saves.sessions.opening import open_session
from affray.saves.sessions.reading import read_any, with_advice_to_start_afresh
from affray.saves.sessions.session import Session
from affray.saves.settings import load_memory, note_playing
from affray.tui.console.output import deliver, say, say_json, show_pages, warn
from affray.tui.console.stdin import line_batches
from affray.tui.reports.recap import numbered_log, recap_lines
from affray.tui.reports.roster import roster_json, roster_lines


def _pass_on_notices(session: Session) -> None:
    warn(*session.notices)
    session.notices.clear()


def run_commands(session: Session, commands: list[str]) -> None:
    """Run the commands, or the lines of standard input if there are none, and print the results."""
    marked = False
    session.dungeon.progress = show_pages
    _pass_on_notices(session)
    for batch in [commands] if commands else line_batches():
        told: list[str] = []
        done = 0
        refusal = None
        for line in (line for line in batch if line.strip() and not line.lstrip().startswith("#")):
            try:
                told += map(plain, narrate(session.run(line), session.state))
                done += 1
            except AffrayError as error:
                refusal = AffrayError(error.at(f"Refused {in_quotes(line.strip())}"))
                break
        if done or not refusal:
            session.save()  # before printing, so that whatever was printed is on disk
        if done and (session.state.round or session.state.campaign):
            note_playing(session.path)
        say(told)
        marked = marked or any(STAND_IN_MARK in line for line in told)
        sys.stdout.flush()
        _pass_on_notices(session)
        if refusal:
            raise refusal
    say([STAND_IN_LEGEND] if marked else [])


def _campaign_warning(fight: Session) -> str:
    """Return a warning if the campaign last played is in a fight of the same title."""
    latest = Path(load_memory().showing)
    if is_campaign(latest):
        with suppress(AffrayError):
            if read_any(latest)[0].history.state.fight_title("") == fight.heading.title:
                return (
                    f"This plays the encounter alone. For the party's fight, give the commands to {latest}."
                )
    return ""


def do(args: Namespace) -> None:
    """Run commands in a fight's session."""
    with open_session(args.file, args.fresh) as session:
        if session.stale:
            session.notices.append(with_advice_to_start_afresh(session.stale))
        if not session.state.campaign:
            session.notices += filter(None, [_campaign_warning(session)])
        run_commands(session, args.commands)


def show(args: Namespace) -> None:
    """Print the roster, as it is now or as it was after an earlier step."""
    saved, warnings = read_any(args.file)
    history = saved.history
    steps = history.position if args.at is None else args.at
    if not 0 <= steps <= history.position:
        raise AffrayError(f"--at: there is no step {steps}. Use 0 to {history.position}.")
    warn(*warnings)
    state = history.state_at(steps)
    if args.json:
        say_json(roster_json(state, steps))
    else:
        say(roster_lines(state.fight_title(saved.heading.title), state, steps))


def log(args: Namespace) -> None:
    """Print a fight's recap or a campaign's log, or write it to a file."""
    saved, warnings = read_any(args.file, args.players)
    warn(*warnings)
    playback = playback_for(saved.history, args.players)
    if saved.history.state.campaign:
        lines = numbered_log(playback, args.format == "markdown", numbers=not args.players)
    else:
        lines = recap_lines(saved.heading.title, playback, args.format == "markdown")
    deliver("".join(printable(line) + "\n" for line in lines), args.output, args.force)
