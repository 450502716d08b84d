"""A game together with the options and tables in force."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from affray.rules.actions import Action
from affray.rules.commands import COMMON_ACTIONS
from affray.rules.errors import AffrayError
from affray.rules.events import Wording
from affray.rules.fields import Field, read_each
from affray.rules.game import Game
from affray.rules.state import Combatant
from affray.rules.tables import Table
from affray.rules.text import keyword, shown, suggestion
from affray.rules.wordings import COMMON_WORDINGS


class Rulebook:
    def __init__(self, game: Game, options: Mapping[str, Any] = {}, tables: Mapping[str, Table] = {}) -> None:
        self.game = game
        self.options = {option.name: option.default for option in game.options} | dict(options)
        self.tables = game.tables | dict(tables)
        self._profiles: dict[int, tuple[object, Any]] = {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rulebook) and (
            (self.game.id, self.options, self.tables) == (other.game.id, other.options, other.tables)
        )

    def __reduce__(self) -> tuple[object, ...]:
        # The profile cache goes by identity, so it must not travel to another process.
        return Rulebook, (self.game, self.options, self.tables)

    @cached_property
    def actions(self) -> dict[str, Action]:
        return {action.verb: action for action in (*self.game.actions, *COMMON_ACTIONS)}

    @cached_property
    def wordings(self) -> dict[str, Wording]:
        return {**COMMON_WORDINGS, **self.game.wordings}

    def profile(self, combatant: Combatant) -> Any:
        sheet = combatant.sheet
        try:
            return self._profiles[id(sheet)][1]
        except KeyError:
            profile = self.game.profile(self, sheet)
            self._profiles[id(sheet)] = (sheet, profile)  # holding the sheet keeps its id unique
            return profile

    def suggestions(self, field: Field) -> tuple[str, ...]:
        return tuple(self.tables[field.table].rows) if field.table else field.choices

    def option_origin(self, option: Field) -> str:
        return option.origin if self.options[option.name] == option.default else "house"

    def amended(self, options: Mapping[str, object], tables: Mapping[str, object] = {}) -> "Rulebook":
        """These rules with a GM's options and tables laid over them. Raises with every problem."""
        problems: list[str] = []
        values = read_each(self.game.options, options, problems, "option")
        names = {keyword(name): name for name in self.tables}
        changed = dict(self.tables)
        for key, raw in tables.items():
            if (name := names.get(keyword(key))) is None:
                problems.append(f"unknown table {shown(key)}. {suggestion(key, self.tables)}")
                continue
            try:
                changed[name] = changed[name].amended(raw)
            except AffrayError as error:
                problems += error.at(f"table {name}")
            if changed[name].rows == self.game.tables[name].rows:
                changed[name] = self.game.tables[name]
        rules = Rulebook(self.game, self.options | values, changed)
        if problems := problems or self.game.table_problems(rules):
            raise AffrayError(problems)
        return rules
