"""The GM's view of a fight: who is selected, and running and saving commands."""

from collections.abc import Iterable, Sequence

from affray.rules.actions import Entry
from affray.rules.errors import AffrayError, Forbidden
from affray.rules.events import Event
from affray.rules.narration import STAND_IN_LEGEND, narrate, sentence
from affray.rules.parser import HISTORY_VERBS
from affray.rules.rolls import Roll, RollNeeded
from affray.rules.state import Combatant, State
from affray.saves.opening import rescue
from affray.saves.session import Session
from affray.saves.storage import NotSaved
from affray.saves.story import Story
from affray.tui.reports.roster import round_title
from affray.tui.screen.bindings import Binding
from affray.tui.screen.flows import sessions
from affray.tui.screen.flows.dice import DiceQuestion
from affray.tui.screen.flows.table import fight_bindings
from affray.tui.screen.host import Host
from affray.tui.screen.panes.card import card_rows
from affray.tui.screen.panes.controller import action_rows, turn_row
from affray.tui.screen.panes.log import Log
from affray.tui.screen.panes.roster import Focus, roster_rows
from affray.tui.screen.rows import Row, Span
from affray.tui.screen.views.view import Content, View


class FightView(View):
    def __init__(self, host: Host, session: Session) -> None:
        super().__init__(host)
        self.session = session
        self.story = Story(session.history)
        self.log = Log()
        self.selected = self.state.turn or next(iter(self.state.order), 0)
        self.marked: set[int] = set()
        self.out_of_turn = 0
        self.save_failure = ""
        self._greeted = False

    @property
    def state(self) -> State:
        return self.session.state

    def table(self) -> Iterable[Binding]:
        return fight_bindings(self.state.rules.game)

    def opened(self) -> None:
        if not self._greeted:
            self._greeted = True
            self.session.notices += self.settings_problems()
            sessions.offer_fresh_start(self)
            self.save()
            self._remember()

    def _remember(self) -> None:
        state = self.state
        summary = f"{state.rules.game.title} · {round_title(state).lower()}"
        self.host.memory.note_fight(self.session.path, self.session.heading.title, summary)
        self.host.memory.save()

    def close(self) -> None:
        super().close()
        self.host.farewells.append(rescue(self.session))
        self._remember()
        self.session.close()

    def quit(self) -> None:
        sessions.once_saved(self, self.host.leave)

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
        elif not self.prompt:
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
            self.force = lambda: self.submit(f"{line} force")
            raise
        self.story = Story(self.session.history)
        self.log.forget(self.story.end)
        self.log.scrolled = 0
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
        elif any(event.kind == "group" for event in events):
            self.say(f"{self.keys['skip']} passes the turns of those who have acted.", "quiet")
        elif any(event.stand_in for event in events):
            self.say(STAND_IN_LEGEND, "quiet")

    def save(self) -> None:
        try:
            self.session.save()
            self.save_failure = ""
            self.host.when_idle(self.session.prepare_next_save)
        except AffrayError as error:
            self.save_failure = error.reason if isinstance(error, NotSaved) else "the session is in use"
        if notices := self.session.notices:
            self.say(" ".join(notices).replace(f"{self.session.path.parent}/", ""))
            notices.clear()

    def banner(self) -> str:
        way_out = f"Play goes on; {self.keys['save_as'] or 'the palette'} saves elsewhere."
        return self.save_failure and f"NOT SAVED: {self.save_failure[:32]}. {way_out}"

    def roster_length(self) -> int:
        return len(self.state.combatants)

    def panes(self) -> dict[str, Content]:
        state, story = self.state, self.story
        lit = (self.prompt.aimed() if self.prompt else 0) or self.selected
        focus = Focus(lit, self.out_of_turn, self.marked)
        pending = self.prompt.pending if isinstance(self.prompt, DiceQuestion) else ()
        one = state.combatants.get(lit)
        return {
            "roster": Content(
                f"{self.session.heading.title} · {state.rules.game.title}",
                lambda width, height: roster_rows(state, focus, width, height),
            ),
            "log": Content(
                "Combat log", lambda width, height: self.log.rows(story, story.end, width, height, pending)
            ),
            "card": Content(
                "Details",
                lambda width, _: [[Span(one.name, "bold")], *card_rows(state, one, width)] if one else [],
            ),
        }

    def controller_heading(self) -> str:
        return round_title(self.state)

    def idle_rows(self, width: int) -> list[Row]:
        state = self.state
        actor = self.actor() if self.selected else None
        top = turn_row(state, width, out_of_turn=state.combatants.get(self.out_of_turn))
        return [top, *action_rows(state, actor, self.keys, width)]

    def help_notes(self) -> list[Row]:
        usages = [*(action.usage() for action in self.state.rules.actions.values()), *HISTORY_VERBS]
        signs = "▸ has the turn   ▹ acts out of turn   ▌ selected   + marked   × out of the fight"
        names = "Names: ssu2 is Ssú 2; ssu* and a,b and @party name several."
        return [
            [Span("Signs", "bold")],
            [Span(signs)],
            [Span(STAND_IN_LEGEND)],
            [],
            [Span("Commands", "bold")],
            [Span(names)],
            *([Span(f"  {usage}", "quiet")] for usage in usages),
        ]
