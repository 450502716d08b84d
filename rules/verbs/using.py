"""Using a thing up, lighting it and putting it out."""

from msgspec.structs import replace

from affray.rules.combat.holdings import charged, exchange, gear_of
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import uses_left
from affray.rules.model import kinds
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.durations import minutes_in, rounds_in
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import keyword
from affray.rules.things.plain_names import as_players_know, is_magic, taken_in
from affray.rules.things.thing import (
    Thing,
    charges_of,
    has_charges,
    place_by_words,
    sort_words,
    things_called,
)

WHAT_IT_DOES = "No rule says what it does."
_USED_UP = ("elixir", "philtre", "potion", "scroll")


def power_to_rule_on(rules: Rulebook, thing: Thing) -> Power | None:
    """Using a magic thing that no rule covers only spends it, and leaves the rest to the GM."""
    words = sort_words(thing.name)
    if thing.left is None and (
        place_by_words(rules, words) or not (thing.known_as or is_magic(rules, thing))
    ):
        return None
    is_used_up = any(word in _USED_UP for word in words)
    charges, is_drunk = "1" if is_used_up else "0", is_used_up and "scroll" not in words
    return Power(name=thing.name, kind="item", note=WHAT_IT_DOES, charges=charges, for_holder=is_drunk)


def flames_of(one: Combatant, power: Power) -> list[Effect]:
    """The layers of their effects that are this lantern's, and not a secret that has the same name."""
    if not (power.burns and power.effect):
        return []
    name = keyword(power.effect.name)
    return [effect for effect in one.effects if effect.is_a(name) and effect.secret == power.secret]


def snuff(scene: Scene, who: int, power: Power) -> list[Effect]:
    flames = flames_of(scene.roster[who], power)
    scene.end_effects(who, lambda held: held in flames)
    return flames


def is_burning(one: Combatant, power: Power) -> bool:
    return bool(flames_of(one, power))


def thing_to_use(rules: Rulebook, user: Combatant, power: Power) -> Thing | None:
    """The one that is already begun, while it has anything left."""
    held = (thing for thing in gear_of(rules, user) if thing.name == power.name)
    return min(held, key=lambda thing: (thing.left == 0, thing.left is None), default=None)


def _fuel(rules: Rulebook, user: Combatant, power: Power) -> list[Thing]:
    return things_called(rules, gear_of(rules, user), power.burns, whole_name=True)


def why_spent(rules: Rulebook, user: Combatant, power: Power, thing: Thing) -> str | None:
    """Worded to follow their name."""
    if thing.left != 0 or is_burning(user, power):
        return None
    if power.burns:
        return None if _fuel(rules, user, power) else f"has no {power.burns} for the {power.name}"
    return f"has no charge of {power.name} left"


def spend(scene: Scene, who: int, power: Power, thing: Thing) -> str:
    """One use of it. Returns what the log adds about what is left."""
    if thing.left is None and not has_charges(scene.rules, power):
        if charges_of(scene.rules, power) == "0":
            return ""
        exchange(scene, who, out=[thing._replace(number=1)])
        return f" ({thing.number - 1} left)"
    before = charged(scene, thing._replace(number=1))[0]
    left = max(0, (before.left or 0) - 1)
    exchange(scene, who, out=[thing._replace(number=1)], into=[before._replace(left=left)])
    return f" ({left} left)"


def _as_seen_in_use(rules: Rulebook, user: Combatant, power: Power, thing: Thing | None) -> Thing:
    if thing or power.name in uses_left(rules, user):
        return as_players_know(rules, user, thing or Thing(power.name))
    return taken_in(rules, Thing(power.name))  # it was forced, and may be anyone's


def tell_of_use(scene: Scene, who: int, power: Power, thing: Thing | None, what_is_left: str) -> None:
    words = (power.name, what_is_left)
    known_as = thing.known_as if thing else ""
    if power.kind == "item" and not power.secret and scene.narrated:
        known_as = _as_seen_in_use(scene.rules, scene.roster[who], power, thing).known_as
    if known_as:
        # The players see it used, even if what it does is a secret.
        secretly, scene.secretly = scene.secretly, False
        scene.emit(kinds.USES_UNIDENTIFIED, who, words=(*words, known_as), stand_in=power.stand_in)
        scene.secretly = secretly
    else:
        kind = kinds.USES_SECRETLY if power.secret else kinds.CASTS if power.kind == "spell" else kinds.USES
        scene.emit(kind, who, words=words, stand_in=power.stand_in)


def put_out(scene: Scene, who: int, power: Power) -> Thing:
    """A lantern keeps the oil that it has not burnt. Returns it as it now is."""
    rounds = max(effect.rounds for effect in snuff(scene, who, power))
    unlit = Thing(power.name, 1, minutes_in(rounds, scene.rules.rounds_per_turn))
    for thing in gear_of(scene.rules, scene.roster[who]):
        if thing.name == power.name and thing.left == 0:
            unlit = thing._replace(number=1, left=unlit.left)
            exchange(scene, who, out=[thing._replace(number=1)], into=[unlit])
            break
    return unlit


def light_or_put_out(scene: Scene, who: int, power: Power, thing: Thing) -> None:
    """While a lantern burns, its oil is the time left on its effect. A new one with no flask is full."""
    assert power.effect and power.lasts
    if is_burning(scene.roster[who], power):
        known_as = as_players_know(scene.rules, scene.roster[who], thing).known_as
        scene.emit(kinds.PUTS_OUT, who, words=("light" if known_as else power.name,))
        put_out(scene, who, power)
        return
    fuel = [] if thing.left else _fuel(scene.rules, scene.roster[who], power)[:1]
    if thing.left:
        rounds = rounds_in(thing.left, "minute", scene.rules.rounds_per_turn)
    else:
        rounds = scene.rounds_of(power.lasts, "lasts", who)
    lit = thing._replace(number=1, left=0)
    exchange(scene, who, out=[one._replace(number=1) for one in (thing, *fuel)], into=[lit])
    filled = f", filled with {fuel[0].name} ({fuel[0].number - 1} left)" if fuel else ""
    tell_of_use(scene, who, power, thing, filled)
    scene.place(who, replace(power.effect, rounds=rounds))
