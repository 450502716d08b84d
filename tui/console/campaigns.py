"""`campaign` and its commands."""

from argparse import Namespace
from collections.abc import Iterable

from affray.rules import limits
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.model.fields import Field, read_all
from affray.rules.model.names import Finder
from affray.rules.text import printable
from affray.saves.campaign.campaign_file import party_of
from affray.saves.campaign.keeper import Keeper, new_campaign, read_campaign
from affray.saves.campaign.settling import Settlement
from affray.saves.encounters.document import TITLE
from affray.saves.encounters.encounter import printable_stem
from affray.saves.sessions.opening import for_players, read_fight, session_path
from affray.tui.console.output import deliver, say, say_json, warn
from affray.tui.reports.campaign import campaign_json, chronicle_lines, deed_lines, party_lines
from affray.tui.reports.roster import roster_lines

_NEW_MAXIMUM = Field("hp", "number", low=1, high=limits.HIT_POINTS, aliases=("sp",))
_AWARD = Field("--award", "number", low=0, high=limits.EXPERIENCE)


def _finish(keeper: Keeper, *told: str) -> None:
    warn(*keeper.notices)
    say([*told, *[""] * bool(told), *party_lines(keeper.campaign)])


def new(args: Namespace) -> None:
    saved, warnings = read_fight(args.source)
    state = saved.history.state
    warn(*warnings)
    title = TITLE.read(args.title or printable_stem(args.file).removesuffix(".campaign"))
    new_campaign(args.file, title, state, args.side or state.rules.options["players_side"])
    say(party_lines(read_campaign(args.file)[0]))


def fight(args: Namespace) -> None:
    with Keeper(args.file) as keeper, keeper.fight(args.encounter) as session:
        warn(*keeper.notices, *session.notices)
        say(
            [
                *roster_lines(session.heading.title, session.state, 0),
                "",
                f"Ready to play: {session_path(args.encounter)}",
            ]
        )


def _typed_awards(settlement: Settlement, given: Iterable[str]) -> dict[int, int]:
    finder, awards = Finder(party_of(settlement.rules, settlement.members)), dict[int, int]()
    for name, _, points in (text.rpartition("=") for text in given):
        named = [finder.one(name)] if name else [one for one in settlement.members if one.status != "dead"]
        awards |= {one.id: _AWARD.read(points) for one in named}
    return awards


def settle(args: Namespace) -> None:
    with Keeper(args.file) as keeper:
        settlement = keeper.settlement()
        keeper.settle(settlement, args.treasure, _typed_awards(settlement, args.award))
        warn(*settlement.notes())
        _finish(keeper, *deed_lines(keeper.campaign.chronicle[-1]))


def rest(args: Namespace) -> None:
    with Keeper(args.file) as keeper:
        _finish(keeper, keeper.rest(args.days))


def advance(args: Namespace) -> None:
    given = read_all([_NEW_MAXIMUM], dict(word.partition("=")[::2] for word in args.words), "word")
    with Keeper(args.file) as keeper:
        try:
            _finish(keeper, keeper.advance(args.who, given.get("hp"), args.force))
        except Forbidden as refusal:
            raise AffrayError(f"{refusal.reason}. Add --force to do it anyway.") from None


def do(args: Namespace) -> None:
    with Keeper(args.file) as keeper:
        for line in args.commands:
            say(keeper.do(line))


def undo(args: Namespace) -> None:
    with Keeper(args.file) as keeper:
        _finish(keeper, keeper.undo())


def show(args: Namespace) -> None:
    campaign, warnings = read_campaign(args.file)
    warn(*warnings)
    return say_json(campaign_json(campaign)) if args.json else say(party_lines(campaign))


def log(args: Namespace) -> None:
    campaign, warnings = for_players(read_campaign, args.file) if args.players else read_campaign(args.file)
    warn(*warnings if not args.players else ())
    lines = chronicle_lines(campaign, args.format == "markdown", args.players)
    deliver("".join(printable(line) + "\n" for line in lines), args.output, args.force)
