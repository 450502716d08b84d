"""The chronicle: what is worth remembering of a campaign, gathered from its events."""

from collections.abc import Sequence

from msgspec import Struct

from affray.rules.log.narration import narrate, plain
from affray.rules.model import kinds
from affray.rules.model.campaign import FightLink
from affray.rules.model.events import Event, EventKind
from affray.rules.model.state import State
from affray.saves.sessions.history import History

_DATED = (
    kinds.WAITED,
    kinds.RESTED,
    kinds.GOES_IN,
    kinds.SETTLED,
    kinds.TURN_ENDS,
    kinds.CHRONICLED,
    kinds.UNRECORDED,
)
_NEWS = {
    kinds.JOINS.name: "joins the party",
    kinds.JOINS_MORE.name: "joins the party",
    kinds.REMOVED.name: "leaves the party",
    kinds.ACTIVE.name: "is back among them",
    kinds.DEAD.name: "dies",
}


class SettledFight(Struct, frozen=True):
    link: FightLink
    day: int
    checksum: int  # of its steps when it was settled, or 0 if that was not recorded
    result: str
    outcome: str


class ChronicleEntry(Struct, frozen=True):
    day: int
    title: str  # of a fight
    lines: list[str]


def _settled_fight(event: Event) -> SettledFight:
    title, outcome, _, result, id, session = event.words[:6]
    day, checksum = event.numbers
    return SettledFight(FightLink(id, title, session), day, checksum, result, outcome)


def settled_fights(history: History) -> list[SettledFight]:
    steps = history.steps_with(kinds.SETTLED)
    return [_settled_fight(event) for events in steps for event in events if event.is_a(kinds.SETTLED)]


def _fight_lines(events: Sequence[Event], players: bool) -> list[str]:
    def of(*wanted: EventKind) -> list[Event]:
        return [event for event in events if event.is_a(*wanted)]

    told = {
        "Fallen foes": [event.words[players] for event in of(kinds.FALLEN_FOES)],
        "Treasure": [f"{event.numbers[0]:,}" for event in of(kinds.TREASURE_FOUND)],
        "Experience": [f"{one.words[0]} {one.numbers[0]:,}" for one in of(kinds.AWARD, kinds.AWARD_MORE)],
        "Died": [event.words[0] for event in of(kinds.DIED, kinds.DIED_MORE)],
    }
    outcome = of(kinds.SETTLED)[0].words[2 if players else 1]
    return [
        *filter(None, [outcome]),
        *(f"{label}: {', '.join(items)}." for label, items in told.items() if any(items)),
    ]


def _news(events: Sequence[Event], state: State, players: bool, of_a_settlement: bool) -> list[str]:
    lines = [f"{state.anyone(one.target).name} {_NEWS[one.kind]}." for one in events if one.kind in _NEWS]
    if players:  # they know nothing of monsters that they avoided, not even that there were any
        lines += [kinds.TALKED_PAST.public for event in events if event.is_a(kinds.TALKED_PAST)]
    wanted = (
        [kinds.CHRONICLED] if players else [kinds.CHRONICLED, kinds.NOTE, kinds.TALKED_PAST, kinds.AVOIDED]
    )
    if not of_a_settlement:  # which tells of these under its fight
        wanted += [kinds.TREASURE_FOUND, kinds.AWARD, kinds.AWARD_MORE]
    if any(event.is_a(kinds.NEW_LEVEL) for event in events):
        wanted += [kinds.NEW_LEVEL, kinds.LEVEL_ROLL]
    return lines + [plain(line) for line in narrate((one for one in events if one.is_a(*wanted)), state)]


def _by_day(events: Sequence[Event], day: int) -> tuple[dict[int, list[Event]], int]:
    """The events of a step that began on that day, under the days that they fell on, and its last day."""
    days: dict[int, list[Event]] = {}
    for event in events:
        if event.is_a(*_DATED):
            day = event.numbers[0]
        its_day = day
        if event.is_a(kinds.DEAD, kinds.REMOVED) and event.numbers:  # in the course of a wait or a rest
            its_day = event.numbers[0]
        days.setdefault(its_day, []).append(event)
    return days, day


def chronicle_of(history: History, players: bool) -> list[ChronicleEntry]:
    """Each fight, and between them who came, went, died or gained a level, and the GM's notes."""
    assert history.start.campaign
    day, entries = history.start.campaign.day, list[ChronicleEntry]()
    for number in range(1, history.position + 1):
        events = history.events(number)
        if players:
            events = tuple(one for one in events if not one.unseen)
        for settled in (event for event in events if event.is_a(kinds.SETTLED)):
            fight = _settled_fight(settled)
            title = settled.words[6] if players and settled.words[6:] else fight.link.title
            if players and fight.result == "not fought":  # its title would tell them what they never met
                events = tuple(one for one in events if not one.is_a(kinds.SETTLED))
            else:
                entries.append(ChronicleEntry(fight.day, title, _fight_lines(events, players)))
        of_a_settlement = any(event.is_a(kinds.SETTLED) for event in events)
        days, day = _by_day(events, day)
        for its_day in sorted(days):
            news = _news(days[its_day], history.state, players, of_a_settlement)
            if not news:
                continue
            if not entries or (entries[-1].day, entries[-1].title) != (its_day, ""):
                entries.append(ChronicleEntry(its_day, "", []))
            entries[-1].lines.extend(news)
    return entries
