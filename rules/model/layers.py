"""One effect placed more than once. Each placing keeps its own time, and the latest counts while it lasts."""

from msgspec.structs import replace

from affray.rules.model.combatant import Effect
from affray.rules.text import fold


def _length(effect: Effect) -> tuple[bool, int]:
    return not effect.turns, effect.turns + effect.mid_turn


def _merged(earlier: Effect, later: Effect) -> Effect:
    return replace(max(later, earlier, key=_length), **(earlier.modifiers() | later.modifiers()))


def in_force(effects: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """One effect of each name, with today's modifiers and the longest duration."""
    if len(effects) < 2:
        return effects
    named: dict[str, Effect] = {}
    for effect in effects:
        named[effect.name] = _merged(named[effect.name], effect) if effect.name in named else effect
    return tuple(named.values())


def with_placed(effects: tuple[Effect, ...], new: Effect) -> tuple[Effect, ...]:
    places = [index for index, held in enumerate(effects) if fold(held.name) == fold(new.name)]
    if not places:
        return (*effects, new)
    layers = [effects[index] for index in places]
    new, top = replace(new, name=layers[0].name), layers[-1]
    if _length(top) == _length(new):
        new = _merged(layers.pop(), new)
    elif _length(top) > _length(new) and new.modifiers().items() <= top.modifiers().items():
        return effects
    outlived = (
        one
        for one in layers
        if _length(one) > _length(new) or one.modifiers().keys() - new.modifiers().keys()
    )
    others = [held for index, held in enumerate(effects) if index not in places]
    return (*others[: places[0]], *outlived, new, *others[places[0] :])
