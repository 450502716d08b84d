"""`games`."""

from argparse import Namespace
from typing import Any

from affray.rules.errors import AffrayError
from affray.rules.registry import GAMES
from affray.saves.checking_games import problems_of
from affray.saves.content.games.copying import copy_game
from affray.saves.content.games.finding import find_game, folder_problem, game_folders
from affray.tui.console.output import say, say_json, warn
from affray.tui.reports.layout import aligned


def _listing() -> list[dict[str, Any]]:
    blank: dict[str, Any] = {"title": None, "based_on": None, "folder": None, "problems": []}
    games = [{"name": id, **blank, "title": find_game(id).title} for id in GAMES]
    for folder in game_folders():
        listed = {"name": folder.name, **blank, "folder": str(folder)}
        try:
            problem = folder_problem(folder)
            if problem:
                raise AffrayError(problem)
            game = find_game(folder.name)
            listed |= {
                "title": game.title,
                "based_on": (game.based_on or game).id,
                "problems": problems_of(game),
            }
        except AffrayError as error:
            listed["problems"] = error.problems
        games.append(listed)
    return games


def _remark(game: dict[str, Any]) -> str:
    if not game["folder"]:
        return "built in"
    if not game["title"]:
        return "can't be played until it is mended"
    return f"based on {game['based_on']}, {'with problems, ' if game['problems'] else ''}in {game['folder']}"


def games(args: Namespace) -> None:
    """List the games, or copy one for the GM to edit."""
    if args.copy:
        folder = copy_game(find_game(args.copy[0]), args.copy[1])
        if not args.json:
            return say([f"Wrote {folder}", f'Edit its files, and play it with ruleset = "{folder.name}".'])
    listing = _listing()
    if args.json:
        return say_json({"games": listing})
    say(aligned([(one["name"], one["title"] or "", _remark(one)) for one in listing], left=(0, 1, 2)))
    return warn(*(problem for one in listing for problem in one["problems"]))
