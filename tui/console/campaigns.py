"""`campaign` and its commands. Those that change it each spell one command."""

from argparse import Namespace
from pathlib import Path

from affray.rules.errors import AffrayError, Forbidden
from affray.rules.history.chapters import evening_began
from affray.rules.log.narration import narrate, plain
from affray.rules.model.state import State
from affray.rules.syntax.builder import Value, Verbatim, forced, line_of
from affray.rules.text import listed, printable
from affray.saves.content.document import TITLE
from affray.saves.content.encounter import printable_stem
from affray.saves.content.games.finding import find_game
from affray.saves.content.house_rules import default_rules
from affray.saves.content.library import Library
from affray.saves.sessions.campaigns import new_campaign
from affray.saves.sessions.dungeon import Dungeon
from affray.saves.sessions.opening import open_campaign
from affray.saves.sessions.reading import read_campaign, read_fight
from affray.saves.sessions.session import Session
from affray.saves.settings import note_playing
from affray.tui.console.fights import run_commands
from affray.tui.console.output import deliver, say, say_json, show_pages, warn
from affray.tui.reports.campaign import campaign_json, chronicle_lines, party_lines
from affray.tui.reports.roster import roster_lines


def _step(campaign: Session, line: str) -> None:
    """Run one command, and print the fight or the party as it then stands."""
    campaign.dungeon.progress = show_pages
    events = campaign.do(line)
    state = campaign.state
    title = campaign.heading.title
    note_playing(campaign.path)
    warn(*campaign.notices)
    say([*map(plain, narrate(events, state)), ""])
    if state.between_fights:
        say(party_lines(title, state))
    else:
        say(roster_lines(state.fight_title(title), state, campaign.history.position))


def _one_step(path: Path, line: str) -> None:
    with open_campaign(path) as campaign:
        _step(campaign, line)


def new(args: Namespace) -> None:
    """Create a campaign, either empty or with the party of a fight."""
    if bool(args.source) == bool(args.ruleset):
        raise AffrayError(
            "Give either --ruleset, to begin with nobody, or --from, to take the party of a fight."
        )
    if args.source:
        saved, warnings = read_fight(args.source)
        source = saved.history.state
        warn(*warnings)
    else:
        source = State(default_rules(find_game(args.ruleset)))
    title = TITLE.read(args.title or printable_stem(args.file).removesuffix(".campaign"))
    new_campaign(args.file, title, source, args.side or source.rules.options["players_side"])
    note_playing(args.file)
    say(party_lines(title, read_campaign(args.file)[0].history.state))


def fight(args: Namespace) -> None:
    """Begin a fight in the campaign."""
    _one_step(args.file, f"fight {args.encounter or ''}")
    say(["", f"Ready to play: {args.file}"])


def settle(args: Namespace) -> None:
    """End the campaign's fight, and share out its experience and treasure."""
    figures: dict[str, Value] = {} if args.treasure is None else {"treasure": args.treasure}
    if args.defeated:
        figures["defeated"] = args.defeated
    for name, _, points in (text.rpartition("=") for text in args.award):
        figures[f"award {name}".strip()] = points
    with open_campaign(args.file) as campaign:
        settlement = campaign.settlement(args.defeated)
        warn(*settlement.warnings(), *settlement.notes())
        _step(campaign, line_of("settle", args=figures))
        if settlement.outcome.overcome() and not args.defeated:
            names = listed(one.name for one in settlement.outcome.overcome())
            warn(f"Nothing was earned for {names}. To count them, undo and settle with --defeated.")
        if settlement.is_dangerous():
            warn("To act before that happens, undo the settlement and play on in the fight.")


def adventure(args: Namespace) -> None:
    """Give the campaign a dungeon key to explore."""
    _one_step(args.file, line_of("adventure", str(args.key)))


def rest(args: Namespace) -> None:
    """Rest the party for some days."""
    _one_step(args.file, line_of("rest", args.days))


def advance(args: Namespace) -> None:
    """Advance a member of the party."""
    line = line_of("advance", args.who, *map(Verbatim, args.words))
    try:
        _one_step(args.file, forced(line) if args.force else line)
    except Forbidden as refusal:
        raise AffrayError(f"{refusal.reason}. Add --force to do it anyway.") from None


def do(args: Namespace) -> None:
    """Run commands in the campaign."""
    with open_campaign(args.file) as campaign:
        run_commands(campaign, args.commands)


def undo(args: Namespace) -> None:
    _one_step(args.file, "undo")


def redo(args: Namespace) -> None:
    _one_step(args.file, "redo")


def show(args: Namespace) -> None:
    """Print the party as text or as JSON."""
    saved, warnings = read_campaign(args.file)
    state = saved.history.state
    dungeon = Dungeon(saved.heading.keys_folder(args.file), Library(state.rules.game))
    warn(*warnings, *filter(None, [dungeon.missing_key(state)]))
    if args.json:
        say_json(campaign_json(saved, dungeon))
    else:
        say(party_lines(saved.heading.title, state))


def log(args: Namespace) -> None:
    """Print the campaign's chronicle, or write it to a file."""
    saved, warnings = read_campaign(args.file, args.players)
    warn(*warnings)
    history = saved.history
    after = evening_began(history, history.position) if args.last else 0
    lines = chronicle_lines(saved.heading.title, history, args.format == "markdown", args.players, after)
    deliver("".join(printable(line) + "\n" for line in lines), args.output, args.force)
