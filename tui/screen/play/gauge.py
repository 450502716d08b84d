"""Each side's chance, worked out after every step by one polite worker that then ends."""

from threading import Event

from affray.rules.errors import AffrayError
from affray.rules.forecast.simulation import Plan
from affray.rules.model.state import State
from affray.saves.sessions.session import Session
from affray.tui.reports.forecasts import gauge_text
from affray.tui.screen.host import Host
from affray.tui.workers import Simulation

_FIGHTS = 500
_PAUSE_SECONDS = 0.2  # a burst of keys starts no worker


class Gauge:
    """Each side's chance of winning from one state, simulated in the background."""

    def __init__(self, host: Host, state: State) -> None:
        self.text = ""
        self._host = host
        self._state = state
        self._unwanted = Event()
        self._simulation = Simulation(
            [Plan(state, 1, morale=True)], _FIGHTS, jobs=1, polite=True, head_start=True
        )
        if len(state.sides_standing()) > 1:
            self.text = "chances…"
            host.in_background(self._gather)

    def _gather(self) -> None:
        if self._unwanted.wait(_PAUSE_SECONDS):
            return
        try:
            with self._simulation:
                for (results,) in self._simulation.updates():
                    self.text = gauge_text(self._state, results)
                    self._host.redraw_soon()
        except AffrayError:
            self.text = "chances unknown"

    def stop(self) -> None:
        self._unwanted.set()
        self._simulation.cancel()


def meeting_gauge(host: Host, campaign: Session) -> Gauge | None:
    """Start a gauge of the party against the meeting, or return None if it can't be a fight."""
    try:
        return Gauge(host, campaign.meeting_as_a_fight())
    except AffrayError:  # going into the fight will say what is wrong
        return None
