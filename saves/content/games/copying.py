"""Writing a copy of a game, for the GM to make their own."""

import re
from pathlib import Path

from affray.rules.errors import AffrayError
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.own_games import GAME_FILE
from affray.rules.text import in_quotes, keyword
from affray.saves.content.games.finding import RULE_FILES, SAMPLE_FILES, game_ids, sample_path, sample_text
from affray.saves.content.games.rules_text import options_text, table_text
from affray.saves.disk import atomic, folders
from affray.saves.disk.write import toml_text

_TITLE = re.compile(r"(?m)^title *=.*$")
_GAME_PREFACE = """\
# A game of your own. To play it, put  ruleset = "{id}"  at the top of an encounter.
# After a change to any file in this folder, check it with:  affray games
# Whatever you leave out, be it an option or a whole file, is as in the game that it is based on.

"""
_TABLES_PREFACE = """\
# The game's tables. One that you change is shown as "house", and one that you delete is as it was.
# Without `replace = true`, a table needs only the rows that differ.
"""


def _is_in_classes(game: GameData, name: str) -> bool:
    of_a_class = game.class_tables().get(name)
    return of_a_class is not None and of_a_class.rows == game.tables[name].rows


def _files(game: GameData, id: str, title: str) -> dict[str, str]:
    texts = {name: game.text(name) for name in RULE_FILES}
    texts |= {
        name: sample_text(game, name) for name in SAMPLE_FILES if atomic.exists(sample_path(game, name))
    }
    texts = {
        name: text.replace(f'ruleset = "{game.id}"', f'ruleset = "{id}"', 1) for name, text in texts.items()
    }
    # The title of the bestiary is shown as the origin of its entries.
    texts["library.toml"] = _TITLE.sub('title = "your bestiary"', texts["library.toml"], count=1)
    texts["tables.toml"] = _TABLES_PREFACE + "".join(
        table_text(name, table) for name, table in game.tables.items() if not _is_in_classes(game, name)
    )
    del texts[GAME_FILE]  # it goes last, so that a copy which was cut short is no game
    heading = toml_text({"title": title, "based_on": (game.based_on or game).id})
    texts[GAME_FILE] = _GAME_PREFACE.format(id=id) + heading + options_text(Rulebook(game))
    return {name: text for name, text in texts.items() if text}


def copy_game(game: GameData, name: str) -> Path:
    """Copy a game under a new name, and return its folder."""
    title = Field("name", "name").read(name)
    if not any(letter.isalnum() for letter in title):
        raise AffrayError(f"{in_quotes(name)} can't name a game. Use letters or digits.")
    folder = folders.games_folder() / folders.file_stem(title)
    if keyword(folder.name) in map(keyword, game_ids()) or atomic.exists(folder):
        raise AffrayError(f"There is a game called {folder.name} already. Choose another name.")
    for file, text in _files(game, folder.name, title).items():
        atomic.write_new(folder / file, text)
    return folder
