"""The start screen: resume, open, new, import and the demos."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from affray.rules.game import Game
from affray.rules.registry import GAMES, game_named
from affray.rules.rulebook import Rulebook
from affray.saves import storage
from affray.saves.documents import TITLE
from affray.saves.encounter import encounter_text
from affray.saves.house_rules import default_rules
from affray.saves.opening import demo_path, new_encounter, open_session
from affray.saves.spreadsheet import SUFFIXES, read_spreadsheet
from affray.tui.screen.bindings import Binding
from affray.tui.screen.host import Host
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.question import Option, Question, narrowing
from affray.tui.screen.rows import Row, Span, fit, highlighted, window, wrapped
from affray.tui.screen.views.fight import FightView
from affray.tui.screen.views.view import Content, View

_WORDMARK = (
    "┌─┐┌─┐┌─┐┬─┐┌─┐┬ ┬",
    "├─┤├┤ ├┤ ├┬┘├─┤└┬┘",
    "┴ ┴└  └  ┴└─┴ ┴ ┴ ",
)
_NOTICE = "An unofficial fan tool. It doesn't replace the rulebooks."


class _Item(NamedTuple):
    section: str
    binding: str  # the id of the action whose key it shows
    label: str
    detail: str
    run: Callable[[], object]


class StartView(View):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.games = [game_named(name) for name in GAMES]
        self.index = 0
        fights = [fight for fight in host.memory.fights if storage.exists(Path(fight.path))]
        self.places = [fight.path for fight in fights]
        self.items = [
            *(
                _Item("Resume", "", one.title, one.summary, partial(self._play, Path(one.path)))
                for one in fights
            ),
            *(
                _Item("Demos", f"demo_{game.id}", game.title, "", partial(self._demo, game))
                for game in self.games
            ),
            _Item("Begin", "new", "New fight", "build the roster in the app", self._new),
            _Item("Begin", "open", "Open a file", "an encounter or a session", self._open),
            _Item("Begin", "import_new", "Import a spreadsheet", "a roster as CSV or TSV", self._import),
        ]

    def table(self) -> Iterable[Binding]:
        keys = {"new": "n", "open": "o", "import_new": "i"}
        keys |= {f"demo_{game.id}": str(number) for number, game in enumerate(self.games[:9], 1)}
        return (
            Binding("choose", "Go", "enter", lambda: self.items[self.index].run(), "Start", "Go"),
            Binding("up", "The one above", "up", partial(self._move, -1), "Start"),
            Binding("down", "The one below", "down", partial(self._move, 1), "Start"),
            *(
                Binding(one.binding, one.label, keys.get(one.binding, ""), one.run, one.section)
                for one in self.items
                if one.binding
            ),
        )

    def opened(self) -> None:
        self.say(" ".join([*self.host.settings.problems, *self.binding_problems]), "error")

    def _move(self, step: int) -> None:
        self.index = (self.index + step) % len(self.items)

    def select(self, who: int) -> None:
        self.index = who
        self.items[who].run()

    def _play(self, path: Path, notes: Iterable[str] = ()) -> None:
        session = open_session(path)
        session.notices += notes
        self.host.show(FightView(self.host, session))

    def _demo(self, game: Game) -> None:
        self._play(demo_path(game))

    def _open(self) -> None:
        self.ask(file_line("Open", self._play, (".toml",)))

    def _with_game(self, then: Callable[[Game], None]) -> None:
        self.ask(
            Question(
                "Game", then, narrowing([Option(game.title, game, game.id) for game in self.games], True)
            )
        )

    def _new(self) -> None:
        def ask_title(game: Game) -> None:
            self.ask(
                Question(
                    "Title", lambda title: self._play(new_encounter(TITLE.read(title or "A new fight"), game))
                )
            )

        self._with_game(ask_title)

    def _import(self) -> None:
        def accept(game: Game, path: Path) -> None:
            roster = read_spreadsheet(path, default_rules(game))
            text = encounter_text(roster.title, Rulebook(game), roster.entries)
            self._play(new_encounter(roster.title, game, text), roster.notes)

        self._with_game(lambda game: self.ask(file_line("Import", partial(accept, game), SUFFIXES)))

    def _page(self, width: int, height: int) -> list[Row]:
        column = min(width, 84)
        rows: list[Row] = [[Span(line, "heading")] for line in _WORDMARK]
        here = 0
        for index, item in enumerate(self.items):
            if not index or item.section != self.items[index - 1].section:
                rows += [*[[]] * (height > 20 or not index), [Span(item.section, "bold")]]
            click = f"select {index}"
            row = [
                Span(
                    f"{'▸' if index == self.index else ' '} {fit(self.keys.get(item.binding, ''), 1)} ",
                    "key",
                    click,
                )
            ]
            row += [Span(fit(item.label, 30), "", click), Span(f" {item.detail}", "quiet", click)]
            here = len(rows) if index == self.index else here
            rows.append(highlighted(row, column) if index == self.index else row)
        margin = Span(" " * ((width - column) // 2))
        above: list[Row] = [[]] * max(0, (height - len(rows)) // 3)
        return above + [[margin, *rows[index]] for index in window(len(rows), here, height)]

    def panes(self) -> dict[str, Content]:
        return {"page": Content("Affray", self._page)}

    def idle_rows(self, width: int) -> list[Row]:
        return wrapped(
            [Span(self.places[self.index] if self.index < len(self.places) else _NOTICE, "quiet")], width
        )
