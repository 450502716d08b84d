"""The list of rooms, and a route through them, with the party's chances coming in from a worker."""

from collections.abc import Callable, Sequence

from affray.rules.errors import AffrayError
from affray.rules.forecast.caveats import Caveats
from affray.rules.forecast.route import ROOM_POLICY, Forecast, RouteResults, route_for
from affray.rules.model.dungeon.places import Room
from affray.rules.text import fold
from affray.saves.sessions.session import Session
from affray.tui.reports.adventure import monsters_text, route_caveats, route_chart
from affray.tui.reports.forecasts import caveat_lines, mark_for
from affray.tui.reports.layout import bar
from affray.tui.screen.drawing.rows import Row, Span, fit, highlighted, window, wrapped
from affray.tui.screen.panes.room import in_one_line, room_state
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question, narrowing
from affray.tui.workers import ROUGH_FIGHTS, Simulation

_FIGHTS = 200
_ROUTES = 1_000
_ROOMS_FORECAST = 100  # from the present one on
_BAR = 8
_ROWS = 4


class RoomPicker(Question):
    """The list of rooms to go to, with the party's chance in each."""

    def __init__(
        self, view: Controller, campaign: Session, accept: Callable[[Room], object], time: Input
    ) -> None:
        adventure = campaign.dungeon.adventure(view.state)
        options = [Option(f"{room.number}. {room.title}".strip(), room) for room in adventure.rooms]
        by_title = narrowing(options)

        def offer(typed: str) -> Sequence[Option]:
            exact = [one for one in options if fold(one.value.number) == fold(typed)]
            return (
                [*exact, *(one for one in by_title(typed) if one not in exact)] if exact else by_title(typed)
            )

        super().__init__(
            "Go to room", accept, offer, choices=[time], hint=self._hint, page_title=adventure.title
        )
        numbers = [room.number for room in adventure.rooms]
        self._campaign, self._host = campaign.followed_campaign, view.host
        self._remembered = self._campaign.rooms
        state, powers = campaign.dungeon.followed(view.state), campaign.dungeon.powers(view.state)
        if self._campaign.bound_for in numbers:
            self.index = numbers.index(self._campaign.bound_for)
        elif self._campaign.room in numbers:
            self.index = (numbers.index(self._campaign.room) + 1) % len(numbers)
        self._monsters = {room.number: campaign.dungeon.still_in(state, room) for room in adventure.rooms}
        self._forecasts: dict[str, Forecast] = {}
        self._rough: set[str] = set()  # the rooms whose forecasts are still narrowing
        nearest = adventure.rooms[self.index :] + adventure.rooms[: self.index]
        self._held = [room for room in nearest if self._monsters[room.number]][:_ROOMS_FORECAST]
        self._simulation: Simulation[RouteResults] | None = None
        self._failure = ""
        self._caveats: dict[str, Caveats] = {}
        try:
            routes = self._routes = [
                route_for(view.state, [self._monsters[room.number]], powers, morale=True, policy=ROOM_POLICY)
                for room in self._held
            ]
            if routes:
                self._simulation = Simulation(routes, _FIGHTS, jobs=1, polite=True, head_start=True)
                view.host.in_background(self._work)
        except AffrayError as error:
            self._failure = f"There are no odds. {error}"

    def _work(self) -> None:
        try:
            self._gather()
        except AffrayError as error:
            self._failure = f"There are no odds. {error}"

    def _gather(self) -> None:
        assert self._simulation
        with self._simulation:
            for results in self._simulation.updates():
                known = {
                    room.number: one
                    for room, one in zip(self._held, results, strict=True)
                    if one.fights >= ROUGH_FIGHTS
                }
                for room, route in zip(self._held, self._routes, strict=True):
                    if room.number in known and room.number not in self._caveats:
                        self._caveats[room.number] = route_caveats([route], [known[room.number]])
                self._rough = {number for number, one in known.items() if one.fights < _FIGHTS}
                self._forecasts = {number: one.forecasts()[0] for number, one in known.items()}
                self._host.redraw_soon()

    def _hint(self, option: Option | None) -> str:
        return in_one_line(option.value) if option else "No room has that number or name."

    def rows(self, width: int) -> list[Row]:
        failure = [[Span(self._failure, "error")]] if self._failure else []
        # With more rows, the list would jump with each room's text.
        return super().rows(width)[: _ROWS - len(failure)] + failure

    def _row(self, index: int, width: int) -> Row:
        option, third = self.options[index], (width - 31) // 2
        room, forecast = option.value, self._forecasts.get(option.value.number)
        told = (room_state(self._remembered.get(room.number)), monsters_text(self._monsters[room.number]))
        is_unsure = not self._campaign.is_settled(room)
        row = [
            Span("▸ " if index == self.index else "  ", "key"),
            Span(fit(option.label, third - 4), "bold" if room.number == self._campaign.room else ""),
            Span(
                " " + fit("; ".join(filter(None, ("unsure" if is_unsure else "", *told))), third + 5) + " ",
                "quiet",
            ),
        ]
        if forecast:
            if forecast.wins < 0.6:
                style = "grave"
            elif forecast.wins < 0.9 or is_unsure:
                style = "notice"
            else:
                style = "good"
            chance = (
                f"{'~' if room.number in self._rough else ''}{forecast.wins:.0%}{'?' if is_unsure else ''}"
            )
            chance += mark_for(self._caveats[room.number])
            row += [
                Span(f"{chance:>7} {fit(bar(forecast.wins, _BAR - 1), _BAR - 1)}", style),
                Span(f" {forecast.deaths:6.1f}"),
            ]
        elif is_unsure:
            row.append(Span(f"{'?':>7}", "notice"))
        return [span._replace(click=f"pick {index}") for span in row]

    def page(self, width: int, height: int) -> list[Row]:
        heading = fit("  Room", (width - 31) // 2 * 2 + 5) + fit(" Party wins", _BAR + 8) + "Deaths"
        shown = window(len(self.options), self.index, height - 2)
        rows = ((index, self._row(index, width)) for index in shown)
        caveats = self._caveats.get(self.options[self.index].value.number, {}) if self.options else {}
        left_out = [line for line in caveat_lines(caveats) if line.startswith("*")]
        return [
            [Span(heading, "quiet")],
            *(highlighted(row, width) if index == self.index else row for index, row in rows),
            [Span(fit("  ".join(left_out), width), "quiet")],
        ]

    def close(self) -> None:
        if self._simulation:
            self._simulation.cancel()


class RoutePage(Reader):
    """The page that shows how the party wears down along a route."""

    def __init__(self, view: Controller, campaign: Session, rooms: Sequence[Room]) -> None:
        super().__init__("How the party wears down", self._content, "Starting…")
        state, known = campaign.dungeon.followed(view.state), campaign.followed_campaign
        self._unsure = {room.number for room in rooms if not known.is_settled(room)}
        stops = [
            () if room in rooms[:stop] else campaign.dungeon.still_in(state, room)
            for stop, room in enumerate(rooms)
        ]
        powers = campaign.dungeon.powers(view.state)
        self._rooms, self._host, self._route = (
            rooms,
            view.host,
            route_for(view.state, stops, powers, morale=True),
        )
        self._forecasts: list[Forecast] = []
        self._caveats = route_caveats([self._route])
        self._simulation = Simulation([self._route], _ROUTES, polite=True, head_start=True)
        view.host.in_background(self._gather)

    def _gather(self) -> None:
        try:
            with self._simulation:
                for (results,) in self._simulation.updates():
                    self._forecasts = results.forecasts()
                    if results.refusals:
                        self._caveats = route_caveats([self._route], [results])
                    self.note = f"From {results.fights:,} of {_ROUTES:,} tries. Nothing is changed."
                    self._host.redraw_soon()
        except AffrayError as error:
            self.note = str(error)

    def _content(self, width: int) -> list[Row]:
        if not self._forecasts:
            return []
        chart = [
            [Span(line)] for line in route_chart(self._rooms, self._route, self._forecasts, self._unsure)
        ]
        caveats = (wrapped([Span(line, "quiet")], width, 2) for line in caveat_lines(self._caveats))
        return [*chart, [], *(row for rows in caveats for row in rows)]

    def close(self) -> None:
        self._simulation.cancel()
