"""The start screen: four ways to begin, and a menu of the rest."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from affray.rules import limits
from affray.rules.errors import AffrayError
from affray.rules.model.rulebook import GameData
from affray.rules.model.state import State
from affray.rules.registry import GAMES, game_named
from affray.saves.content.document import TITLE
from affray.saves.content.encounter import printable_stem
from affray.saves.content.games.finding import find_game, game_ids
from affray.saves.content.house_rules import default_rules
from affray.saves.content.library import Library
from affray.saves.disk import atomic, folders
from affray.saves.disk.paths import is_copy
from affray.saves.sessions.campaigns import new_campaign, unused_campaign_path
from affray.saves.sessions.first_delve import adventure_title, copy_of_adventure, ready_made_party
from affray.saves.sessions.listing import Listed, campaigns_in, fights_in
from affray.saves.sessions.opening import demo_path, new_encounter, open_session
from affray.saves.sessions.reading import read_fight
from affray.tui.screen.bindings import Binding, grouped, menu
from affray.tui.screen.drawing.rows import Row, Span, fit, highlighted, wrapped
from affray.tui.screen.host import Host
from affray.tui.screen.play.campaign.dungeon_key import open_key
from affray.tui.screen.prompts.converting import ask_for_a_keys_file
from affray.tui.screen.prompts.lines import file_line
from affray.tui.screen.prompts.question import Option, Question, narrowing
from affray.tui.screen.view import Content, View

if TYPE_CHECKING:
    from affray.saves.readers.stat_lines.imported import Roster
_WORDMARK = (
    "┌─┐┌─┐┌─┐┬─┐┌─┐┬ ┬",
    "├─┤├┤ ├┤ ├┬┘├─┤└┬┘",
    "┴ ┴└  └  ┴└─┴ ┴ ┴ ",
)
_NOTICE = "An unofficial fan tool. It doesn't replace the rulebooks."


class _Row(NamedTuple):
    action: str
    label: str
    detail: str


_ROWS = (
    _Row("first_delve", "A first delve", "learn Affray in ten minutes, with a ready party"),
    _Row("open_key", "Open a dungeon key", "your own adventure, as you wrote it"),
    _Row("new_campaign", "New campaign", "a party, its clock and its fights"),
    _Row("more", "More", "other saved games, single fights and demos"),
)


def start_bindings() -> list[Binding]:
    """List the start screen's actions."""
    demos = [
        Binding(
            f"demo_{name}",
            f"Demo: {title}",
            str(number),
            partial(StartView.demo, ruleset=name),
            f"opens the demo of {title}",
        )
        for number, (name, title) in enumerate(((name, game_named(name).title) for name in GAMES), 1)
    ]
    more = [
        Binding("pick", "Another saved game", "g", StartView.pick, "lists your campaigns and fights"),
        Binding("open", "Open a file", "O", StartView.open, "opens a file"),
        Binding("new", "New fight", "n", StartView.new, "begins a fight that is in no campaign"),
        Binding("import_new", "Import a list", "I", StartView.import_new, "makes a fight from a spreadsheet"),
        *demos,
    ]
    return [
        *grouped(
            "Start",
            Binding(
                "choose",
                "Go",
                "enter",
                lambda view: view.select(view.index),
                "opens the highlighted row, which at first continues your last game",
                "Go",
            ),
            Binding("up", "The one above", "up", lambda view: view.move(-1)),
            Binding("down", "The one below", "down", lambda view: view.move(1)),
            Binding(
                "first_delve",
                "A first delve",
                "0",
                StartView.first_delve,
                "opens a small dungeon, with a ready-made party",
            ),
            Binding("open_key", "Open a dungeon key", "#", StartView.open_key, "opens your own dungeon key"),
            Binding(
                "new_campaign",
                "New campaign",
                "J",
                StartView.new_campaign,
                "begins a campaign, with a new party or that of a fight",
            ),
        ),
        *menu("more", "More", ";", more),
    ]


class StartView(View):
    """The screen that the app opens on when it is given no file."""

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        memory = host.memory
        recent = [*memory.campaigns(), *(one for one in memory.fights if not is_copy(Path(one.path)))]
        recent.sort(key=lambda one: one.path != memory.showing)
        self._recent = [one for one in recent if atomic.exists(Path(one.path))]
        self.places = [one.path for one in self._recent]
        last = f"{self._recent[0].title} · {self._recent[0].summary}" if self._recent else "nothing yet"
        self.rows = [_Row("", "Continue", last), *_ROWS]
        self.index = 0 if self._recent else 1

    def table(self) -> Iterable[Binding]:
        return start_bindings()

    def opened(self) -> None:
        self.say(" ".join(self.settings_problems()), "error")

    def move(self, step: int) -> None:
        self.index = (self.index + step) % len(self.rows)

    def select(self, who: int) -> None:
        if who >= len(self.rows):  # a late click in the roster of the game that was left
            return
        self.index = who
        if who:
            next(one for one in self.bindings if one.id == self.rows[who].action).run(self)
        elif self.places:
            self.play(Path(self.places[0]))
        else:
            raise AffrayError("There is nothing to continue yet. Try a first delve.")

    def play(self, path: Path, notes: Iterable[str] = ()) -> None:
        """Open a fight or a campaign, with notes to show the GM."""
        session = open_session(path)
        session.notices += notes
        self.host.play(session)

    def demo(self, ruleset: str) -> None:
        self.play(demo_path(game_named(ruleset)))

    def _games(self) -> list[GameData]:
        """Load every game that can be loaded, and report those that can't."""
        games: list[GameData] = []
        for id in game_ids():
            try:
                games.append(find_game(id))
            except AffrayError as error:
                self.say(f"The game {id} is left out. {error.problems[0]}", "error")
        return games

    def open(self) -> None:
        """Ask for a file to play."""
        self.ask(file_line("Open", self.play, (".toml",)))

    def _fights(self) -> list[Listed]:
        return fights_in(
            dict.fromkeys((Path(), folders.fights_folder(), *(Path(place).parent for place in self.places)))
        )

    def pick(self) -> None:
        """Ask which of the known campaigns and fights to play. The recent ones come first."""
        recent = [Option(one.title, Path(one.path), one.summary) for one in self._recent]
        folders_known = dict.fromkeys(
            (Path(), folders.fights_folder(), *(one.value.parent for one in recent))
        )
        others = [Option(title, path, "a campaign") for path, title in campaigns_in(folders_known).items()]
        others += [Option(one.title, one.path, one.progress) for one in self._fights()]
        options = recent + [one for one in others if str(one.value.absolute()) not in self.places]
        if not options:
            raise AffrayError("There are no saved games here yet.")
        self.ask(Question("Play", self.play, narrowing(options), page_title="Saved games"))

    def new_campaign(self) -> None:
        """Ask for a party and a title, and begin a campaign."""

        def ask_title(folder: Path, state: State) -> None:
            def begin(title: str) -> None:
                title = TITLE.read(title or "Our campaign")
                path = unused_campaign_path(folder, title)
                new_campaign(path, title, state, state.rules.options["players_side"])
                self.play(path)

            self.ask(Question("Call the campaign", begin, hint="Enter alone calls it Our campaign."))

        def with_nobody(game: GameData) -> None:
            ask_title(folders.fights_folder(), State(default_rules(game)))

        def with_the_party_of(fight: Path) -> None:
            ask_title(fight.parent, read_fight(fight)[0].history.state)

        options = [Option(game.title, partial(with_nobody, game), "a new party") for game in self._games()]
        options += [
            Option(one.title, partial(with_the_party_of, one.path), "the party of this fight")
            for one in self._fights()
        ]
        self.ask(Question("Begin with", lambda begin: begin(), narrowing(options), page_title="New campaign"))

    def _delve(self, campaign: Path, key: Path) -> None:
        self.host.play(open_session(campaign), lambda view: open_key(view, key))

    def _delve_with(self, party: State, key: Path) -> None:
        from affray.saves.readers.keys.adventure import read_adventure

        # Read first, so that a bad key leaves no campaign behind.
        title = TITLE.read(
            read_adventure(key, party.rules, Library(party.rules.game)).title[: limits.NAME_LENGTH]
        )
        path = unused_campaign_path(folders.fights_folder(), title)
        new_campaign(path, title, party, party.rules.options["players_side"])
        self._delve(path, key)

    def first_delve(self) -> None:
        """Ask for a game, and begin its sample adventure with a ready-made party."""

        def begin(game: GameData) -> None:
            self._delve_with(
                ready_made_party(game),
                copy_of_adventure(game, folders.fights_folder()),
            )

        options = [Option(game.title, game, adventure_title(game)) for game in self._games()]
        self.ask(Question("Game", begin, narrowing(options), page_title="A first delve"))

    def open_key(self) -> None:
        """Ask for a dungeon key and a party, and begin exploring."""

        def ask_party(key: Path) -> None:
            from affray.saves.readers.documents.opening import read_document  # not needed at launch

            read_document(key)  # a mistyped name is put right where it was typed
            title = printable_stem(key)
            games = self._games()

            def with_a_new(party: Callable[[GameData], State], game: GameData) -> None:
                self._delve_with(party(game), key)

            places = dict.fromkeys(
                (Path(), key.parent, folders.fights_folder(), *(Path(one).parent for one in self.places))
            )
            options = [
                Option(name, partial(self._delve, path, key), "your campaign")
                for path, name in campaigns_in(places).items()
            ]
            for label, party in (
                ("A new party", lambda game: State(default_rules(game))),
                ("A ready-made party", ready_made_party),
            ):
                options += [
                    Option(f"{label}: {game.title}", partial(with_a_new, party, game)) for game in games
                ]
            self.ask(
                Question("With", lambda begin: begin(), narrowing(options), page_title=f"A party for {title}")
            )

        ask_for_a_keys_file(self, ask_party)

    def _with_game(self, then: Callable[[GameData], None]) -> None:
        options = [Option(game.title, game, game.id) for game in self._games()]
        self.ask(Question("Game", then, narrowing(options, details_too=True)))

    def new(self) -> None:
        """Ask for a game and a title, and begin an empty fight."""

        def begin(game: GameData, title: str) -> None:
            self.play(new_encounter(TITLE.read(title or "A new fight"), game))

        self._with_game(lambda game: self.ask(Question("Title", partial(begin, game))))

    def import_new(self) -> None:
        """Ask for a game and a file, and begin a fight with its combatants."""
        from affray.saves.readers.importer import SUFFIXES, read_import  # slow to import
        from affray.tui.screen.prompts.importing import ask_until_read

        def accept(game: GameData, path: Path) -> None:
            def begin(roster: "Roster", _: object) -> None:
                self.play(new_encounter(roster.title, game, roster.as_encounter(game)), roster.notes[:3])

            ask_until_read(self, partial(read_import, path, default_rules(game)), begin)

        self._with_game(lambda game: self.ask(file_line("Import", partial(accept, game), SUFFIXES)))

    def _page(self, width: int, height: int) -> list[Row]:
        column = min(width, 76)
        rows: list[Row] = []
        if height > len(_WORDMARK) + len(self.rows):
            rows = [*([Span(line, "heading")] for line in _WORDMARK), []]
        for index, one in enumerate(self.rows):
            click, pointer = f"select {index}", "▸" if index == self.index else " "
            row = [
                Span(f"{pointer} {fit(self.keys.get(one.action, ''), 1)} ", "key", click),
                Span(fit(one.label, 20), "", click),
                Span(fit(one.detail, column - 24), "quiet", click),
            ]
            rows.append(highlighted(row, column) if index == self.index else row)
        margin = Span(" " * ((width - column) // 2))
        above: list[Row] = [[]] * max(0, (height - len(rows)) // 3)
        return above + [[margin, *row] for row in rows]

    def panes(self) -> dict[str, Content]:
        return {"page": Content("Affray", self._page)}

    def idle_rows(self, width: int) -> list[Row]:
        return wrapped([Span(_NOTICE, "quiet")], width)
