"""The chronicle: what is worth remembering of a campaign, gathered from its events."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.combat.sight import is_unseen, public_name
from affray.rules.history.changes import Replayer
from affray.rules.history.history import History
from affray.rules.log.narration import narrate, plain
from affray.rules.model import kinds
from affray.rules.model.events import Event, EventKind
from affray.rules.model.state import State

_DATED = (
    kinds.WAITED,
    kinds.RESTED,
    kinds.TRAVELLED,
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
_GAP = "Some steps were lost here, when the file was damaged."
_MONEY = (kinds.TREASURE, kinds.SPENDS, kinds.PAYS, kinds.GETS_A_SHARE, kinds.STASHED, kinds.FETCHED)
_FOR_THE_GM = (
    kinds.BUYS,
    kinds.NOTE,
    kinds.TALKED_PAST,
    kinds.AVOIDED,
    kinds.ADVENTURE,
    kinds.DEPTH,
    kinds.ENTERS,
    kinds.ASTRAY,
    kinds.GEAR_FOUND,
)


class ChronicleEntry(Struct, frozen=True):
    """One fight, or else a day's news between fights."""

    day: int
    title: str  # of a fight
    lines: list[str]

    @property
    def heading(self) -> str:
        return f"Day {self.day:,}: {self.title}" if self.title else f"Day {self.day:,}"


def _fight_lines(events: Sequence[Event], players: bool) -> list[str]:
    def of(*wanted: EventKind) -> list[Event]:
        return [event for event in events if event.is_a(*wanted)]

    told = {
        "Fallen foes": [event.words[players] for event in of(kinds.FALLEN_FOES)],
        "Treasure": [(one.words or [f"{one.numbers[0]:,}"])[0] for one in of(kinds.TREASURE_FOUND)],
        "Experience": [f"{one.words[0]} {one.numbers[0]:,}" for one in of(kinds.AWARD, kinds.AWARD_MORE)],
        "Died": [event.words[0] for event in of(kinds.DIED, kinds.DIED_MORE)],
    }
    outcome = of(kinds.SETTLED)[0].words[2 if players else 1]
    return [
        *filter(None, [outcome]),
        *(f"{label}: {', '.join(items)}." for label, items in told.items() if any(items)),
    ]


def _news(events: Sequence[Event], state: State, players: bool, of_a_settlement: bool) -> list[str]:
    lines, deaths = list[str](), list[str]()
    for event in events:
        if event.kind in _NEWS:
            line = f"{public_name(state.anyone(event.target))} {_NEWS[event.kind]}."
            (deaths if event.is_a(kinds.DEAD) else lines).append(line)
    wanted = [kinds.CHRONICLED, kinds.TRAVELLED, kinds.TRAP_SPRINGS, *_MONEY]
    if players:  # they know nothing of monsters that they avoided, nor the key's names for rooms and things
        lines += [kinds.TALKED_PAST.public for event in events if event.is_a(kinds.TALKED_PAST)]
    else:
        wanted += _FOR_THE_GM
    if not of_a_settlement:  # which tells of these under its fight
        wanted += [kinds.TREASURE_FOUND, kinds.AWARD, kinds.AWARD_MORE]
    if any(event.is_a(kinds.NEW_LEVEL) for event in events):
        wanted += [kinds.NEW_LEVEL, kinds.LEVEL_ROLL]
    lines += [plain(line) for line in narrate((one for one in events if one.is_a(*wanted)), state)]
    if players:
        lines += [kinds.FINDS.public.format(w=one.words) for one in events if one.is_a(kinds.FINDS)]
    return lines + deaths  # which follow their cause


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


def _fight_entry(events: Sequence[Event], notes: list[str], players: bool) -> ChronicleEntry | None:
    """The entry for a step that settles a fight, or None for the players if they never knew of it."""
    settled = next(event for event in events if event.is_a(kinds.SETTLED))
    title, _, _, result, title_for_players = settled.words
    if players and result == "not fought":
        return None
    lines = [*notes, *_fight_lines(events, players)]
    return ChronicleEntry(settled.numbers[0], title_for_players if players else title, lines)


def _known_to_players(events: Sequence[Event], state: State) -> tuple[Event, ...]:
    """The events of the step that left this state, less those about anyone who is hidden or absent."""
    known: list[Event] = []
    for event in events:
        involved = filter(None, map(state.find, (event.who, event.target)))
        if event.unseen or event.secret or any(is_unseen(state.rules, one) for one in involved):
            continue
        if event.is_a(kinds.AWARD_MORE) and not any(one.is_a(kinds.AWARD) for one in known):
            event = replace(event, kind=kinds.AWARD.name)  # it now begins the line
        known.append(event)
    return tuple(known)


def _add_news(entries: list[ChronicleEntry], day: int, news: list[str]) -> None:
    if not news:
        return
    if not entries or (entries[-1].day, entries[-1].title) != (day, ""):
        entries.append(ChronicleEntry(day, "", []))
    entries[-1].lines.extend(news)


def chronicle_of(history: History, players: bool, after: int = 0) -> list[ChronicleEntry]:
    """The chronicle of the steps after that position: each fight, and what the party did between them."""
    state = history.state_at(after)
    assert state.campaign
    day, replayer, entries = state.campaign.day, Replayer(state), list[ChronicleEntry]()
    notes: list[str] = []  # of the fight that is going on
    for number in range(after + 1, history.position + 1):
        replayer.play(history.changes(number))
        events = history.events(number)
        if events and events[0].is_a(kinds.LOST):
            if not entries or entries[-1].lines[-1:] != [_GAP]:
                _add_news(entries, day, [*notes, _GAP])
            assert replayer.campaign
            day, notes = replayer.campaign.day, []
            continue
        if replayer.campaign and replayer.campaign.present:
            notes += [f"Note: {one.words[0]}" for one in events if one.is_a(kinds.NOTE) and not players]
            continue
        if players:
            events = _known_to_players(events, replayer.state())
        settles = any(event.is_a(kinds.SETTLED) for event in events)
        fight = _fight_entry(events, notes, players) if settles else None
        if fight:
            entries.append(fight)
        notes = []
        days, day = _by_day(events, day)
        for its_day in sorted(days):
            news = _news(days[its_day], replayer.state(), players, of_a_settlement=bool(fight))
            _add_news(entries, its_day, news)
    present = history.state.campaign and history.state.campaign.present
    if present and not players:
        entries.append(ChronicleEntry(day, present.title, [*notes, "It is not settled yet."]))
    return entries
