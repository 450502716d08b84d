"""The GM's view of a fight, and of a campaign between fights: its keys and its panes."""

from collections.abc import Callable, Iterable, Sequence

from affray.rules.errors import AffrayError
from affray.rules.game import game_of
from affray.rules.model import kinds
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.registry import GAMES, game_named
from affray.rules.text import plural
from affray.saves.sessions.first_delve import premise_of_first_delve
from affray.saves.sessions.session import Session
from affray.tui.reports.roster import standing
from affray.tui.screen.bindings import Binding
from affray.tui.screen.drawing.rows import Row, Span, wrapped
from affray.tui.screen.help import Entry
from affray.tui.screen.host import Host
from affray.tui.screen.panes.card import card_rows
from affray.tui.screen.panes.controller import action_rows, turn_row
from affray.tui.screen.panes.exploring import exploring_rows
from affray.tui.screen.panes.outline import outline_rows
from affray.tui.screen.panes.room import as_much_as_fits, room_heading, room_rows
from affray.tui.screen.panes.roster import Focus, RowMemory, roster_rows
from affray.tui.screen.play import availability
from affray.tui.screen.play.campaign import confirming
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.files import sessions
from affray.tui.screen.play.flows.targets import names_label
from affray.tui.screen.play.keys import play_bindings
from affray.tui.screen.prompts.dice import DiceQuestion
from affray.tui.screen.view import Content

_ROWS_WITH_A_GUIDE = 5


class PlayView(Controller):
    """The GM's screen. `then` is called once it has opened."""

    def __init__(
        self, host: Host, session: Session, then: Callable[["PlayView"], object] | None = None
    ) -> None:
        super().__init__(host, session)
        self._greeted = False
        self._then = then
        self._rows = RowMemory()
        self._premises: dict[str, str] = {}  # by key

    def _premise(self) -> str:
        """What the party is there for, on a first delve. It is empty in any other game."""
        key = self.state.campaign.adventure if self.state.campaign else ""
        if key and key not in self._premises:
            self._premises[key] = premise_of_first_delve(self.state.rules.game, key)
        return self._premises.get(key, "")

    def table(self) -> Iterable[Binding]:
        return play_bindings(game_of(self.state.rules), self.state.between_fights)

    def opened(self) -> None:
        self.show_players()
        if self._greeted:
            return
        self._greeted, then = True, self._then
        self.session.notices += self.settings_problems()
        if self.host.memory.resume_sharing and not self.host.sharing.page:
            from affray.tui.screen.play.flows.players_page import resume_sharing

            self.session.notices.append(resume_sharing(self))
        sessions.offer_fresh_start(self)
        self.save()
        self.remember()
        self.weigh_the_meeting()
        greeting = self.message
        if then:
            self.attempt(lambda: then(self))
        elif self.state.campaign:
            self._greet()
        self.message = self.message or greeting

    def _greet(self) -> None:
        """A campaign that has been played before offers what happened last time."""
        told = [self.message.text if self.message else "", self.session.dungeon.missing_key(self.state)]
        if self.opened_at and self.keys["last_time"]:
            told.append(f"Press {self.keys['last_time']} to see what happened last time.")
        self.say(" ".join(filter(None, told)))

    def quit(self) -> None:
        sessions.once_saved(self, self.host.leave)

    def why_not(self, id: str) -> str:
        return availability.why_not(self, id)

    def elsewhere(self) -> Iterable[Entry]:
        between_fights = self.state.between_fights
        reason = "That is for a fight." if between_fights else "That is for a campaign, between its fights."
        others = play_bindings(game_of(self.state.rules), not between_fights)
        menus = {one.menu for one in others}
        return (
            Entry(one, reason)
            for one in others
            if one.id not in self.keys and (one.key or one.id not in menus)
        )

    def why_unbound(self, key: str) -> str:
        game = game_of(self.state.rules)
        others = (action for name in GAMES for action in game_named(name).actions if action.key == key)
        lacking = dict.fromkeys(action.title.lower() for action in others)
        if lacking and not any(action.key == key for action in game.actions):
            return f"{game.title} has no rule for that ({' or '.join(lacking)})."
        return super().why_unbound(key)

    def follow(self, before: State, events: Sequence[Event]) -> None:
        super().follow(before, events)
        if any(event.is_a(kinds.ENTERS) for event in events) and not events[0].is_a(kinds.REDO):
            confirming.on_entering(self)

    def _outline_pane(self) -> dict[str, Content]:
        try:
            adventure = self.session.dungeon.adventure(self.state)
        except AffrayError:  # which is told elsewhere
            return {}

        def draw(width: int, height: int) -> list[Row]:
            if self._premise():
                rows = wrapped([Span(self._premise())], width)
            else:
                rows = outline_rows(adventure, width, most_rooms=width * height)
            return as_much_as_fits(rows, height, self.keys["adventure"])

        return {"room": Content(f"{adventure.title} · {plural(len(adventure.rooms), 'room')}", draw)}

    def _room_pane(self) -> dict[str, Content]:
        campaign = self.state.campaign
        if not (campaign and campaign.adventure and self.state.between_fights):
            return {}
        if campaign.outdoors:
            return {}
        if not campaign.room:
            return self._outline_pane()
        room = self.session.dungeon.present_room(self.state)
        if room is None:
            return {}

        def draw(width: int, height: int) -> list[Row]:
            return as_much_as_fits(room_rows(room, width), height, self.keys["read_room"])

        campaign = self.session.followed_campaign
        heading = room_heading(room, campaign.entered_room(room.number))
        if not campaign.is_settled(room):
            heading += f" · unsure, {self.keys['confirm']} confirms"
        return {"room": Content(heading, draw)}

    def panes(self) -> dict[str, Content]:
        state, playback = self.state, self.playback
        lit = (self.prompt.aimed() if self.prompt else 0) or self.selected
        focus = Focus(lit, self.out_of_turn, self.marked)
        pending = self.prompt.pending if isinstance(self.prompt, DiceQuestion) else ()
        one = state.combatants.get(lit)
        return self._room_pane() | {
            "roster": Content(
                f"{state.fight_title(self.session.heading.title)} · {state.rules.game.title}",
                lambda width, height: roster_rows(state, focus, width, height, self._rows),
            ),
            "log": Content(
                "Log" if state.between_fights else "Combat log",
                lambda width, height: self.log.rows(playback, playback.end, width, height, pending),
            ),
            "card": Content(
                "Details",
                lambda width, _: [[Span(one.name, "bold")], *card_rows(state, one, width)] if one else [],
            ),
        }

    def controller_heading(self) -> str:
        shared = f"shared, {plural(page.viewers, 'viewer')}" if (page := self.host.sharing.page) else ""
        time = standing(self.state) if self.state.between_fights else self.state.round_title()
        return " · ".join(filter(None, [time, self.gauge.text if self.gauge else "", shared]))

    def idle_rows(self, width: int) -> list[Row]:
        rows = self._state_and_offers(width)
        if self._premise() and self.selected:
            from affray.tui.screen.play.guide import next_step  # only a first delve pays for it

            rows.insert(0, [Span("Next: ", "good bold"), Span(next_step(self), "good")])
        return rows

    def controller_height(self, width: int) -> int:
        if self._premise() and not self.prompt:
            return _ROWS_WITH_A_GUIDE
        return super().controller_height(width)

    def _state_and_offers(self, width: int) -> list[Row]:
        state = self.state
        actor = self.actor() if self.selected else None
        if state.between_fights:
            return exploring_rows(
                state, actor, self.keys, width, self.meeting_gauge.text if self.meeting_gauge else ""
            )
        subjects = self.subjects() if self.selected else []
        aside = names_label(subjects) if state.round and subjects != [actor] else ""
        top = turn_row(state, width, state.combatants.get(self.out_of_turn), aside)
        return [top, *action_rows(state, actor, self.keys, width)]

    def keys_that_matter(self) -> Iterable[tuple[str, str]]:
        state, past = self.state, bool(self.playback.end)
        everyone, one = state.combatants.values(), state.combatants.get(self.selected)
        fighting = bool(state.round) and len(state.sides_standing()) > 1
        can_start = one and not (state.round or state.is_fight_over())
        allies = [other for other in everyone if one and other.side == one.side]
        wanted = {
            ("next", "Next" if state.round else "Start"): fighting or can_start,
            ("add", "Add"): not (fighting or (one and state.between_fights)),
            ("set", "Edit"): one and not (state.round or state.between_fights),
            ("damage", "Damage"): fighting or (one and state.between_fights),
            ("heal", "Heal"): any(0 < other.hp < other.max_hp or other.status == "down" for other in allies),
            ("effect", "Effect"): fighting or (one and state.between_fights),
            ("undo", "Undo"): past,
            ("change", "Change"): True,
            ("look", "Look"): True,
            ("files", "Files"): True,
            ("gear", "Gear"): one and not state.between_fights,
            ("sim", "Odds"): len(state.sides_standing()) > 1,
            ("details", "Details"): one,
            ("find", "Find"): one,
            ("mark", "Mark"): one,
        }
        return (pair for pair, matters in wanted.items() if matters and pair[0] in self.keys)
