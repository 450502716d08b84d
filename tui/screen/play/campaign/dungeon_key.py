"""Opening a dungeon key, and the page of its outline."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.syntax.builder import line_of
from affray.saves.content.games.finding import sample_path
from affray.saves.disk.paths import relative_to
from affray.saves.sessions.first_delve import copy_of_adventure
from affray.tui.screen.panes.outline import outline_rows
from affray.tui.screen.play.campaign.confirming import confirm_every_room
from affray.tui.screen.play.campaign.exploring import checks, propose_checks
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.converting import ask_for_a_keys_file
from affray.tui.screen.prompts.pages import Reader
from affray.tui.screen.prompts.question import Option, Question, narrowing


def _open(view: Controller, path: Path, args: dict[str, bool | str]) -> None:
    """Once the party is in a dungeon, the turns bring checks."""
    campaign = view.session
    view.submit(line_of("adventure", str(path), args=args))
    told = view.message
    if not campaign.campaign.depth:
        depths = (room.depth for room in campaign.dungeon.adventure(view.state).rooms)
        view.submit(line_of("depth", next(depths, 0) or 1))
    view.message = told or view.message
    propose_checks(view)


def _pick_an_outline(view: Controller, path: Path, args: dict[str, bool | str]) -> None:
    outlines = view.session.dungeon.read(path, view.state.rules).outlines
    choices = {
        str(one): partial(_open, view, path, {**args, "outline": one.rooms_are})
        for one in sorted(outlines, key=lambda one: not one.is_used)
    }
    view.choose("The rooms are its", "Both are numbered. The likelier comes first.", choices)


def open_key(view: Controller, path: Path) -> None:
    """Open a key. Where it is in doubt, ask first if it is the present adventure, and for its outline."""
    campaign, dungeon = view.session.campaign, view.session.dungeon
    key = relative_to(dungeon.folder, path)
    adventure = dungeon.read(path, view.state.rules, campaign.outline_of(key))

    def go_on(args: dict[str, bool | str]) -> None:
        if adventure.outlines and not campaign.outline_of(campaign.adventure if args.get("same") else key):
            _pick_an_outline(view, path, args)
        else:
            _open(view, path, args)

    if dungeon.may_be_the_same(view.state, key, adventure):
        choices = {
            "another adventure": lambda: go_on({"same": False}),
            "the same one": lambda: go_on({"same": True}),
        }
        view.choose("This key is", "If it is the same one, its rooms remember what has happened.", choices)
    else:
        go_on({})


def ask_for_a_key(view: Controller) -> None:
    """Ask for the GM's own key, or offer the one that comes with the game."""
    game, folder = view.state.rules.game, view.session.path.parent

    def own(typed: str) -> Option:
        return Option("my own key", partial(ask_for_a_keys_file, view, partial(open_key, view), typed))

    options = [own("")]
    if sample_path(game, "adventure.md").exists():
        options.append(
            Option("the one that comes with Affray", lambda: open_key(view, copy_of_adventure(game, folder)))
        )

    def offer(typed: str) -> Sequence[Option]:
        return narrowing(options)(typed) or [own(typed)]

    missing = view.session.dungeon.missing_key(view.state)
    hint = "A key has numbered rooms, in Markdown, text, Word, HTML, a PDF or a folder of notes."
    view.ask(Question("Open", lambda act: act(), offer, hint=missing or hint))


def show_or_open(view: Controller) -> None:
    """Show the outline of the key that is open. If there is none that can be read, ask for a key."""
    dungeon, campaign = view.session.dungeon, view.session.campaign
    if not campaign.adventure or dungeon.missing_key(view.state):
        return ask_for_a_key(view)
    try:
        adventure = dungeon.adventure(view.state)
    except AffrayError as error:
        view.say(error.problems[0], "error")
        return ask_for_a_key(view)
    extra: dict[str, tuple[str, Callable[[], object]]] = {
        "c": ("Confirm rooms", lambda: confirm_every_room(view)),
        "k": ("Checks", lambda: checks(view)),
        "o": ("Open another", lambda: ask_for_a_key(view)),
    }
    if adventure.outlines:
        extra["p"] = (
            "Other outline",
            lambda: _pick_an_outline(view, dungeon.folder / campaign.adventure, {}),
        )
    return view.ask(Reader(adventure.title, cache(partial(outline_rows, adventure)), extra=extra))
