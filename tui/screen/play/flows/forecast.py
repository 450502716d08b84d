"""The simulation's page, which sharpens as the fights come in."""

from collections.abc import Callable
from copy import deepcopy

from affray.rules.errors import AffrayError
from affray.rules.forecast.balance import fair_count, with_so_many
from affray.rules.forecast.simulation import Plan, Results, check_plan
from affray.rules.forecast.tactics import POLICIES
from affray.rules.model.combatant import Combatant
from affray.rules.model.fields import Field
from affray.rules.model.state import State
from affray.saves.sessions.reading import fresh_seed
from affray.tui.reports.forecasts import POLICY_TITLES, balance_lines, sim_lines
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question, narrowing
from affray.tui.workers import Simulation

FIGHTS = 10_000
_FIGHTS_A_TRY = 600
_CHANCE = Field("chance", "number", low=1, high=99)


def _rows(lines: list[str], width: int) -> list[Row]:
    """Style a report for the page. A line after a gap is a heading, and only sentences wrap."""
    spans = (Span(line, "heading" if n and not lines[n - 1] else "") for n, line in enumerate(lines))
    return [row for span in spans for row in (wrapped([span], width, 2) if ": " in span.text else [[span]])]


class Forecast(Reader):
    """The page that simulates the present fight."""

    def __init__(self, view: Controller, state: State, policy: str = POLICIES[0]) -> None:
        self.plan = Plan(state, fresh_seed(), policy, morale=True)
        check_plan(self.plan)
        other = POLICIES[(POLICIES.index(policy) + 1) % len(POLICIES)]
        extra: dict[str, tuple[str, Callable[[], object]]] = {
            "tab": (f"Try {POLICY_TITLES[other]}", lambda: view.ask(Forecast(view, state, other))),
            "f": ("A fair fight", lambda: _ask_for_a_fair_fight(view, state)),
        }
        if not view.state.between_fights:
            label = "Hide the chances" if view.gauge else "Keep the chances in view"
            extra["%"] = (label, lambda: view.set_gauge(not view.gauge))
        super().__init__("The fight from here", self._content, "Starting…", extra)
        self.results = Results()
        self._host = view.host
        self._simulation = Simulation([self.plan], FIGHTS, polite=True, head_start=True)
        view.host.in_background(self._gather)

    def _gather(self) -> None:
        try:
            with self._simulation:
                for (results,) in self._simulation.updates():
                    self.results = deepcopy(results)  # the screen reads it from another thread
                    if results.fights == FIGHTS:
                        done = "Done"
                    else:
                        done = f"{results.fights:,} of {FIGHTS:,} fights so far"
                    self.note = f"{done}. The session and its dice are untouched."
                    self._host.redraw_soon()
        except AffrayError as error:
            self.note = str(error)

    def _content(self, width: int) -> list[Row]:
        return _rows(sim_lines(self.plan, self.results, chart_rows=8) if self.results.fights else [], width)

    def close(self) -> None:
        self._simulation.cancel()


class FairFight(Reader):
    """The page that searches for how many of a monster give a side the wanted chance."""

    def __init__(self, view: Controller, state: State, model: Combatant, side: str, aim: int) -> None:
        super().__init__(f"How many {model.kind}?", self._content, "Trying…")
        self._state = state
        self._model = model
        self._side = side
        self._host = view.host
        self._tried: dict[int, tuple[int, Plan, Results]] = {}
        self._simulation: Simulation[Results] | None = None
        self._closed = False
        view.host.in_background(lambda: self._search(aim))

    def _chance_against(self, count: int) -> float:
        plan = Plan(with_so_many(self._state, self._model, count), 1, morale=True)
        self._simulation = simulation = Simulation([plan], _FIGHTS_A_TRY, polite=True)
        with simulation:
            for _ in () if self._closed else simulation.updates():
                pass
        if self._closed:
            raise AffrayError("Stopped.")
        (results,) = simulation.results
        self._tried = {**self._tried, count: (count, plan, results)}
        self._host.redraw_soon()
        return results.wins[self._side] / results.fights

    def _search(self, aim: int) -> None:
        try:
            count = fair_count(self._chance_against, aim / 100)
            self.note = (
                f"Nearest to {aim}% for {self._side}: {self._model.kind} ×{count}. The fight is untouched."
            )
        except AffrayError as error:
            self.note = str(error)

    def _content(self, width: int) -> list[Row]:
        runs = [self._tried[count] for count in sorted(self._tried)]
        return _rows(balance_lines(self._model.kind, self._side, runs) if runs else [], width)

    def close(self) -> None:
        self._closed = True
        if self._simulation:
            self._simulation.cancel()


def _ask_for_a_fair_fight(view: Controller, state: State) -> None:
    side = min(state.sides_standing(), key=lambda one: not state.rules.is_players(one))
    models = {
        one.kind: one for one in state.combatants.values() if one.status == "active" and one.side != side
    }

    def ask_chance(model: Combatant) -> None:
        def accept(text: str) -> None:
            view.ask(FairFight(view, state, model, side, _CHANCE.read(text.rstrip("% ") or 50)))

        view.ask(Question(f"The chance that {side} should have, in %", accept, hint="Enter alone is 50."))

    view.ask(Question("How many of", ask_chance, narrowing([Option(*pair) for pair in models.items()])))
