"""What could come next on a command line."""

import re
from collections.abc import Iterable, Sequence

from affray.rules.combat.action import Action
from affray.rules.combat.entries import entry_fields, settable_fields
from affray.rules.game import game_of
from affray.rules.model.effects import CONDITIONS
from affray.rules.model.fields import Field
from affray.rules.model.powers import power_fields
from affray.rules.model.state import State
from affray.rules.syntax.parser import CORRECTIONS, HISTORY_VERBS, NAMING_ROLES, rolls_of
from affray.rules.text import fold, keyword, quote

_WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')
_LAST_PART = re.compile(r'(?:"[^"]*"?|[^\s",=])+$')


def _word_for(text: str) -> str:
    return text if re.fullmatch(r"[\w'’+-]+", text) else quote(text)


def _names(state: State) -> list[str]:
    return [_word_for(one.name.replace(" ", "")) for one in state.combatants.values()]


def effect_labels(state: State) -> list[str]:
    """List the effects to suggest: the game's, the conditions, and any that someone bears."""
    held = (effect.name for one in state.combatants.values() for effect in one.effects)
    return list(dict.fromkeys((*state.rules.game.effects, *CONDITIONS, *held)))


def kinds_standing(state: State) -> list[str]:
    """List each kind of combatant that is still active."""
    return list(dict.fromkeys(one.kind for one in state.combatants.values() if one.status == "active"))


def _fields(action: Action, state: State) -> Sequence[Field]:
    game = state.rules.game
    open_ended = {
        "add": entry_fields(game),
        "set": settable_fields(game),
        "option": game.options,
        "power": power_fields(game.saves)[1:],
    }
    return open_ended.get(action.verb, action.choices)


def _values(action: Action, state: State, key: str) -> Iterable[str]:
    for field in _fields(action, state):
        if keyword(field.name) == keyword(key):
            if field.kind == "combatants":
                return _names(state)
            if field.kind == "flag":
                return ("true", "false")
            return map(_word_for, state.rules.suggestions(field))
    return ()


def _placed(action: Action, state: State, position: int, recruits: Iterable[str]) -> Iterable[str]:
    if action.verb == "march":
        return _names(state)
    if action.verb == "travel" and position == 1:
        return map(_word_for, state.rules.tables["terrain"].rows)
    if position >= len(action.slots):
        flags = {field.name for field in action.choices if field.kind == "flag"}
        names = [
            *(roll.name for roll in rolls_of(action, state)),
            *(one.name for one in _fields(action, state)),
        ]
        return [name if name in flags else f"{name}=" for name in names]
    slot = action.slots[position]
    if slot.role in NAMING_ROLES:
        sides = state.sides() if slot.several else []
        return [*_names(state), *(f"@{_word_for(side)}" for side in sides)]
    if slot.role == "power" or action.verb == "power":
        return (
            _word_for(name.replace(" ", ""))
            for name in [power.name for power in state.rules.powers.values()] or state.rules.power_names()
        )
    if slot.role in ("effect", "held effect", "kind"):
        return map(_word_for, kinds_standing(state) if slot.role == "kind" else effect_labels(state))
    return map(_word_for, recruits if action.verb == "add" else state.rules.suggestions(slot.field))


def completions(line: str, state: State, recruits: Iterable[str] = ()) -> tuple[int, list[str]]:
    """Return where the unfinished word starts, and what it could be."""
    words = _WORD.findall(line)
    current = words.pop() if words and line.endswith(words[-1]) else ""
    found = _LAST_PART.search(current[-200:])
    part = found[0] if found else ""
    if words:
        action = game_of(state.rules).action_called(words[0])
    else:
        action = None
    offered: Iterable[str] = ()
    if not words:
        actions = game_of(state.rules).verbs.values()
        verbs = (one.verb for one in actions if one.suits_the_time(state.between_fights))
        offered = (*verbs, *HISTORY_VERBS, *CORRECTIONS)
    elif action and "=" in current:
        offered = _values(action, state, current.partition("=")[0])
    elif action:
        offered = _placed(action, state, sum("=" not in word for word in words[1:]), recruits)
    typed = fold(part.replace('"', ""))
    return len(line) - len(part), [
        one for one in dict.fromkeys(offered) if fold(one.replace('"', "")).startswith(typed)
    ]
