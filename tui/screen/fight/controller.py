"""What the flows of a fight work on: who is selected, and running and saving commands."""

import os
from collections.abc import Sequence

from affray.rules.dice.sources import Roll
from affray.rules.engine import RollNeeded
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.log.narration import STAND_IN_LEGEND, narrate, sentence
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant
from affray.rules.model.command import Entry
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.syntax.builder import forced
from affray.rules.syntax.parser import HISTORY_VERBS
from affray.saves.disk.atomic import NotSaved
from affray.saves.sessions.opening import rescue
from affray.saves.sessions.playback import Story
from affray.saves.sessions.session import Session
from affray.tui.screen.host import Host
from affray.tui.screen.panes.log import Log
from affray.tui.screen.prompts.dice import DiceQuestion
from affray.tui.screen.view import View


class Controller(View):
    def __init__(self, host: Host, session: Session) -> None:
        super().__init__(host)
        self.session = session
        self.story = Story(session.history)
        self.log = Log()
        self.selected = self.state.turn or next(iter(self.state.order), 0)
        self.marked: set[int] = set()
        self.out_of_turn = 0
        self.save_failure = ""
        session.subscribe(self._history_changed)

    def _history_changed(self) -> None:
        self.story = Story(self.session.history)
        self.log.forget(self.story.end)
        self.log.scrolled = 0

    @property
    def state(self) -> State:
        return self.session.state

    def remember(self) -> None:
        state = self.state
        summary = f"{state.rules.game.title} · {state.round_title().lower()}"
        self.host.memory.note_fight(self.session.path, self.session.heading.title, summary)
        self.host.memory.save()

    def close(self) -> None:
        super().close()
        self.host.farewells.append(rescue(self.session))
        self.remember()
        self.session.close()

    def chosen(self) -> Combatant:
        if not self.selected:
            raise AffrayError(f"Nobody is here yet. {self.keys['add']} adds combatants.")
        return self.state.combatants[self.selected]

    def actor(self) -> Combatant:
        return self.state.combatants.get(self.out_of_turn or self.state.turn) or self.chosen()

    def subjects(self) -> list[Combatant]:
        """Those marked, or else the one selected."""
        return [one for one in self.state.combatants.values() if one.id in self.marked] or [self.chosen()]

    def select(self, who: int) -> None:
        options = getattr(self.prompt, "options", ())
        if (index := next((n for n, option in enumerate(options) if option.who == who), None)) is not None:
            self.click(f"pick {index}")
        elif not self.prompt and who in self.state.combatants:  # a click may arrive after they have gone
            self.selected = who

    def move(self, rows: int) -> None:
        order = self.state.order
        self.selected = order[(order.index(self.chosen().id) + rows) % len(order)]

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

    def submit(self, line: str, answers: Sequence[Roll | None] = (), entries: Sequence[Entry] = ()) -> None:
        """Run a command, asking for any real dice first. It is saved before it is shown."""
        before = self.state
        try:
            events = self.session.run(line, answers, entries)
        except RollNeeded as needed:
            pending = narrate(needed.events, before, self.log.labels)
            self.ask(
                DiceQuestion(
                    needed.request, pending, lambda roll: self.submit(line, [*answers, roll], entries)
                )
            )
            return
        except Forbidden:
            self.force = lambda: self.submit(forced(line), entries=entries)
            raise
        self._follow(before, events)
        self.save()

    def _follow(self, before: State, events: Sequence[Event]) -> None:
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
            self.host.when_idle(self.session.store.prepare_next_save)
        except AffrayError as error:
            self.save_failure = error.reason if isinstance(error, NotSaved) else "the session is in use"
        if notices := self.session.notices:
            self.say(" ".join(notices).replace(f"{self.session.path.parent}{os.sep}", ""))
            notices.clear()

    def banner(self) -> str:
        way_out = f"Play goes on; {self.keys['save_as'] or 'the palette'} saves elsewhere."
        return self.save_failure and f"NOT SAVED: {self.save_failure[:32]}. {way_out}"
