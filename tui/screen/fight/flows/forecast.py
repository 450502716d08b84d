"""The simulation's page, which sharpens as the fights come in."""

from copy import deepcopy

from affray.rules.errors import AffrayError
from affray.rules.forecast.simulation import Plan, Results, check_plan
from affray.rules.forecast.tactics import POLICIES
from affray.saves.sessions.opening import fresh_seed
from affray.tui.reports.chances import sim_lines
from affray.tui.screen.drawing.rows import Row, Span
from affray.tui.screen.fight.controller import Controller
from affray.tui.screen.prompts.pages import Reader
from affray.tui.workers import Simulation

FIGHTS = 10_000


class Forecast(Reader):
    def __init__(self, view: Controller, policy: str = POLICIES[0]) -> None:
        self.plan = Plan(view.state, fresh_seed(), policy)
        check_plan(self.plan)
        other = next(one for one in POLICIES if one != policy)
        switch = (f"Try {other} targets", lambda: view.ask(Forecast(view, other)))
        super().__init__("The fight from here", self._content, "Starting…", {"tab": switch})
        self.results = Results()
        self._host = view.host
        self._simulation = Simulation([self.plan], FIGHTS, polite=True)
        view.host.in_background(self._gather)

    def _gather(self) -> None:
        try:
            with self._simulation:
                for (results,) in self._simulation.updates():
                    self.results = deepcopy(results)  # the screen reads it from another thread
                    done = (
                        "Done"
                        if results.fights == FIGHTS
                        else f"{results.fights:,} of {FIGHTS:,} fights so far"
                    )
                    self.note = f"{done}. The session and its dice are untouched."
                    self._host.redraw_soon()
        except AffrayError as error:
            self.note = str(error)

    def _content(self, width: int) -> list[Row]:
        lines = sim_lines(self.plan, self.results, chart_rows=8) if self.results.fights else []
        return [
            [Span(line, "heading" if index and not lines[index - 1] else "")]
            for index, line in enumerate(lines)
        ]

    def close(self) -> None:
        self._simulation.cancel()
