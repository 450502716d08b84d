"""The GM's view of a fight: its keys and its panes."""

from collections.abc import Iterable

from affray.rules.game import game_of
from affray.rules.log.narration import STAND_IN_LEGEND
from affray.rules.registry import GAMES, game_named
from affray.rules.syntax.parser import HISTORY_VERBS
from affray.tui.screen.bindings import Binding
from affray.tui.screen.drawing.rows import Row, Span
from affray.tui.screen.fight.controller import Controller
from affray.tui.screen.fight.flows import sessions
from affray.tui.screen.fight.keys import fight_bindings
from affray.tui.screen.panes.card import card_rows
from affray.tui.screen.panes.controller import action_rows, turn_row
from affray.tui.screen.panes.roster import Focus, roster_rows
from affray.tui.screen.prompts.dice import DiceQuestion
from affray.tui.screen.view import Content


class FightView(Controller):
    _greeted = False

    def table(self) -> Iterable[Binding]:
        return fight_bindings(game_of(self.state.rules))

    def opened(self) -> None:
        if not self._greeted:
            self._greeted = True
            self.session.notices += self.settings_problems()
            sessions.offer_fresh_start(self)
            self.save()
            self.remember()

    def quit(self) -> None:
        sessions.once_saved(self, self.host.leave)

    def unbound(self, key: str) -> None:
        others = (action for name in GAMES for action in game_named(name).actions if action.key == key)
        if lacking := [action.title.lower() for action in others if action.verb not in self.keys]:
            self.say(
                f"{self.state.rules.game.title} has no rule for that ({' or '.join(dict.fromkeys(lacking))})."
            )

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
        return self.state.round_title()

    def idle_rows(self, width: int) -> list[Row]:
        state = self.state
        actor = self.actor() if self.selected else None
        top = turn_row(state, width, out_of_turn=state.combatants.get(self.out_of_turn))
        return [top, *action_rows(state, actor, self.keys, width, lambda: bool(self.campaign))]

    def help_notes(self) -> list[Row]:
        usages = [*(action.usage() for action in game_of(self.state.rules).verbs.values()), *HISTORY_VERBS]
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
