"""What the flows work on, in a fight and between fights: who is selected, and running and saving commands."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from affray.rules.dice.sources import Roll
from affray.rules.engine import RollNeeded
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.history.playback import GMPlayback
from affray.rules.log.narration import STAND_IN_LEGEND, narrate, sentence
from affray.rules.log.player_view import roll_call
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Entry, Prepared
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.syntax.builder import forced
from affray.rules.syntax.parser import HISTORY_VERBS
from affray.saves.disk.atomic import NotSaved
from affray.saves.sessions.opening import rescue
from affray.saves.sessions.session import Session
from affray.tui.reports.roster import standing
from affray.tui.screen.host import Host
from affray.tui.screen.panes.log import Log
from affray.tui.screen.prompts.dice import DiceQuestion
from affray.tui.screen.prompts.prompt import Prompt
from affray.tui.screen.view import View

if TYPE_CHECKING:
    from affray.tui.screen.play.gauge import Gauge


class Controller(View):
    """A session on screen, with the GM's selection."""

    def __init__(self, host: Host, session: Session) -> None:
        self.session = session
        super().__init__(host)
        self.library = session.library
        self.selected = self.state.turn or next(iter(self.state.order), 0)
        self.marked: set[int] = set()
        self.playback = GMPlayback(session.history)
        self.log = Log()
        self.out_of_turn = 0
        self.save_failure = ""
        self.gauge: Gauge | None = None
        self.meeting_gauge: Gauge | None = None
        self.opened_at = session.history.position
        self._between_fights = self.state.between_fights
        session.subscribe(self._history_changed)

    def _history_changed(self) -> None:
        if self._between_fights != self.state.between_fights:
            self._between_fights = self.state.between_fights
            self.bind_again()
            self.set_gauge(False)
            self.marked, self.out_of_turn = set(), 0
        self.playback = GMPlayback(self.session.history)
        self.log.forget(self.playback.end)
        self.log.scrolled = 0
        self.show_players()
        self.set_gauge(bool(self.gauge))
        self.weigh_the_meeting()

    def weigh_the_meeting(self, wanted: bool = True) -> None:
        if self.meeting_gauge:
            self.meeting_gauge.stop()
        self.meeting_gauge, campaign = None, self.state.campaign
        if wanted and campaign and campaign.meeting and not campaign.present:
            from affray.tui.screen.play.gauge import meeting_gauge

            self.meeting_gauge = meeting_gauge(self.host, self.session)

    def set_gauge(self, shown: bool) -> None:
        if self.gauge:
            self.gauge.stop()
        self.gauge = None
        if shown:
            from affray.tui.screen.play.gauge import Gauge

            self.gauge = Gauge(self.host, self.state)

    def show_players(self) -> None:
        self.host.sharing.show(self.session)

    def ask(self, prompt: Prompt | None) -> None:
        super().ask(prompt)
        self.host.sharing.call_for(self.prompt.call if isinstance(self.prompt, DiceQuestion) else None)

    @property
    def state(self) -> State:
        return self.session.state

    def own_folders(self) -> list[Path]:
        return [*super().own_folders(), self.session.path.parent]

    def remember(self) -> None:
        state, memory, title = self.state, self.host.memory, self.session.heading.title
        if state.campaign:
            memory.note_campaign(self.session.path, title, standing(state))
        else:
            summary = f"{state.rules.game.title} · {state.progress()}"
            if state.progress() == "under way":
                summary += f", {state.round_title().lower()}"
            memory.note_fight(self.session.path, title, summary)
        memory.save()

    def close(self) -> None:
        super().close()
        self.set_gauge(False)
        self.weigh_the_meeting(wanted=False)
        # Only the last place is worth telling, unless something had to be rescued on the way.
        self.host.farewells[:] = [
            *(one for one in self.host.farewells if not one.is_routine),
            rescue(self.session),
        ]
        self.remember()
        self.session.close()

    def chosen(self) -> Combatant:
        if self.selected not in self.state.combatants:
            raise AffrayError(f"Nobody is here yet. {self.keys['add'] or 'The help'} adds someone.")
        return self.state.combatants[self.selected]

    def subjects(self) -> list[Combatant]:
        """Those marked, or else the one selected."""
        return [one for one in self.state.combatants.values() if one.id in self.marked] or [self.chosen()]

    def unmark(self) -> None:
        self.marked = set()

    def select(self, who: int) -> None:
        theirs = [n for n, option in enumerate(getattr(self.prompt, "options", ())) if option.who == who]
        if len(theirs) == 1:
            self.click(f"pick {theirs[0]}")
        elif not self.prompt and who in self.state.combatants:  # a click may arrive after they have gone
            self.selected = who

    def move(self, rows: int) -> None:
        order = self.state.order
        self.selected = order[(order.index(self.chosen().id) + rows) % len(order)]

    def roster_length(self) -> int:
        return len(self.state.combatants)

    def actor(self) -> Combatant:
        return self.state.combatants.get(self.out_of_turn or self.state.turn) or self.chosen()

    def cancel(self) -> None:
        self.marked, self.out_of_turn, self.log.scrolled = set(), 0, 0
        self.selected = self.state.turn or self.selected

    def wheel(self, pane: str, direction: str) -> None:
        if pane == "log":
            self.log.scroll(2 if direction == "up" else -2)
        elif self.prompt:
            self.press(direction)
        elif pane == "roster" and self.selected:
            self.move(-1 if direction == "up" else 1)

    def submit(
        self,
        line: str,
        answers: Sequence[Roll | None] = (),
        *,
        entries: Sequence[Entry] = (),
        encounter: Prepared | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Run a command, asking for any real dice first. It is saved before it is shown."""
        before = self.state
        try:
            events = self.session.run(line, answers, entries, encounter)
        except RollNeeded as needed:

            def answer(roll: Roll | None) -> None:
                self.submit(line, [*answers, roll], entries=entries, encounter=encounter, then=then)

            pending = narrate(needed.events, before, self.log.labels)
            self.ask(DiceQuestion(needed.request, pending, answer, roll_call(before, needed)))
            return
        except Forbidden:
            self.force = lambda: self.submit(forced(line), entries=entries, encounter=encounter, then=then)
            raise
        self.follow(before, events)
        self.save()
        if then:
            then()

    def follow(self, before: State, events: Sequence[Event]) -> None:
        """Keep the selection and the message up with a step."""
        state = self.state
        self.marked &= state.combatants.keys()
        if (state.turn, state.round) != (before.turn, before.round) and state.turn:
            self.selected, self.out_of_turn = state.turn, 0
        if self.selected not in state.combatants:
            self.selected = state.turn or next(iter(state.order), 0)
        if self.out_of_turn not in state.combatants:
            self.out_of_turn = 0
        if events and events[0].kind in HISTORY_VERBS:
            self.say(sentence(events[0], state))
        elif any(event.is_a(kinds.GROUP) for event in events):
            self.say(f"{self.keys['skip']} passes the turns of those who have acted.", "quiet")
        elif any(event.stand_in for event in events):
            self.say(STAND_IN_LEGEND, "quiet")

    def save(self) -> None:
        try:
            self.session.save()
            self.save_failure = ""
        except AffrayError as error:
            self.save_failure = error.cause if isinstance(error, NotSaved) else "the session is in use"
        if notices := self.session.notices:
            self.say(" ".join(notices))
            notices.clear()

    def banner(self) -> str:
        way_out = f"Play goes on; {self.keys['keep'] or 'the help'} saves elsewhere."
        return self.save_failure and f"NOT SAVED: {self.save_failure[:32]}. {way_out}"
