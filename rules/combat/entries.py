"""Entries, as files and `add` give them, and the combatants made from them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, cast

from msgspec.structs import replace

from affray.rules import limits
from affray.rules.combat.power_points import POWER_LEFT, given_power
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import USES, check_sheet, uses_from
from affray.rules.dice.notation import DiceSum, parse_dice, parse_multiplied, span
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.combatant import STATUSES, Combatant, Effect, Sheet
from affray.rules.model.command import Entry
from affray.rules.model.effects import read_effects
from affray.rules.model.events import total
from affray.rules.model.fields import Field
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import fold

NAME = Field("name", "name", "what they are called", aliases=("character", "monster", "creature"))


def _read_count(raw: object) -> int | str:
    if not (isinstance(raw, str) and re.search(r"[0-9%)] ?[xX×*]", raw)):
        return cast(int | str, _PLAIN_COUNT.read_bare(raw))
    count = str(parse_multiplied(raw))
    _PLAIN_COUNT.read_bare(most_of({"count": count}))
    return count


_PLAIN_COUNT = Field("count", "number or dice", "how many: a number or dice", 1, 1, limits.COMBATANTS)
COUNT = replace(_PLAIN_COUNT, aliases=("number", "qty", "quantity", "no", "#"), reader=_read_count)
FROM = Field("from", "name", "a library entry to start from")
EFFECTS = Field("effects", "own", "effects they start with", aliases=("conditions",), reader=read_effects)
SIDE = Field("side", "name", "any word", "foes", choices=("party", "foes"), aliases=("team", "faction"))
_HP_ALIASES = ("sp", "hit points", "survival points", "hits")
_MAX_HP_ALIASES = ("max sp", "max hit points", "max survival points", "hp max", "maximum hp")

_LEADING = (
    NAME,
    SIDE,
    Field("hp", "number or dice", "a number or dice", low=0, high=limits.HIT_POINTS, aliases=_HP_ALIASES),
    Field("max_hp", "number", "if already wounded", low=1, high=limits.HIT_POINTS, aliases=_MAX_HP_ALIASES),
)
_TRAILING = (
    Field("kind", "name", "equivalent opponents share one; the default is the name", aliases=("species",)),
    Field("status", "choice", "in the fight or out of it", "active", choices=STATUSES),
    Field("real_dice", "flag", "ask for their rolls instead of rolling them", False),
    Field("hidden", "flag", "kept from the players, unless of their own side", False),
    Field("notes", "text", "for the GM alone", aliases=("note", "special", "comments")),
)


def combatant_fields(game: GameData) -> tuple[Field, ...]:
    power = (POWER_LEFT,) if game.has_power_points else ()
    return (*_LEADING, *power, *game.fields, *_TRAILING)


def settable_fields(game: GameData) -> tuple[Field, ...]:
    return (*combatant_fields(game), *game.counters, USES)


def entry_fields(game: GameData) -> tuple[Field, ...]:
    return (*combatant_fields(game), COUNT, FROM, EFFECTS, USES)


def overlaid(game: GameData, base: Entry, given: Entry) -> dict[str, Any]:
    """`given` over `base`, less whatever inherited fields it takes the place of."""
    displaced = {name for key in given for name in game.displaces.get(key, ())}
    return {key: value for key, value in base.items() if key not in displaced} | dict(given)


def sheet_of(game: GameData, entry: Entry) -> Sheet:
    return {field.name: entry[field.name] for field in game.fields if field.name in entry}


def entry_of(combatant: Combatant) -> dict[str, Any]:
    """An entry that would make this combatant again, as they are now."""
    entry = {"name": combatant.name, "side": combatant.true_side, "hp": combatant.hp}
    entry |= {"max_hp": combatant.max_hp} if combatant.hp != combatant.max_hp else {}
    entry |= combatant.sheet
    entry |= (
        {"uses": tuple(f"{count} {name}" for name, count in combatant.uses.items())} if combatant.uses else {}
    )
    usual = {"kind": combatant.name, "status": "active", "real_dice": False, "hidden": False, "notes": ""}
    for name, value in (*usual.items(), ("effects", ())):
        if getattr(combatant, name) != value:
            entry[name] = getattr(combatant, name)
    return entry


def template_of(combatant: Combatant, name: str) -> dict[str, Any]:
    """An entry for more like this combatant, fresh and with their own hit points."""
    passing = ("max_hp", "status", "effects", "hidden", "uses")
    entry = {key: value for key, value in entry_of(combatant).items() if key not in passing}
    return entry | {"name": name, "kind": combatant.kind, "hp": combatant.hp_dice or combatant.max_hp}


def known_spelling(text: str, known: Iterable[str]) -> str:
    folded = fold(text)
    for one in known:
        if fold(one) == folded:
            return one
    return text


def named_effect(game: GameData, effect: Effect) -> Effect:
    """The effect under the spelling that the game's rules look for."""
    return replace(effect, name=known_spelling(effect.name, game.effects))


def starting_hp(rules: Rulebook, entry: Entry) -> int | DiceSum:
    """The entry's hit points or their dice. Raises with whatever is wrong with the entry as a whole."""
    game = rules.game
    sheet = sheet_of(game, entry)
    check_sheet(rules, sheet)
    uses_from(rules, sheet, entry.get("uses", ()))
    hp = entry.get("hp", entry.get("max_hp"))
    if hp is None:
        if (dice := game.hp_dice(rules, sheet)) is None:
            raise AffrayError("hp: it is missing. Give a number or dice, such as 12 or 2d6.")
        return dice
    if isinstance(hp, str):
        return parse_dice(hp)
    if hp > entry.get("max_hp", hp):
        raise AffrayError(f"hp: {hp} is more than max_hp, {entry['max_hp']}. Raise max_hp or leave it out.")
    if hp == 0 and "max_hp" not in entry:
        raise AffrayError("hp: 0 is out of range. Use at least 1, or give max_hp too for one who has fallen.")
    if hp == 0 and entry.get("status") == "active":
        raise AffrayError("status: nobody is active at 0. Give them hit points, or leave status out.")
    return int(hp)


def roll_hp(scene: Scene, dice: DiceSum) -> int:
    return max(1, total(scene.throw_sum("hp", dice)))


def check_room(present: int, more: int) -> None:
    if present + more > limits.COMBATANTS:
        raise AffrayError(f"count: {present + more:,} combatants is over the limit of {limits.COMBATANTS:,}.")


def most_of(entry: Entry) -> int:
    """How many it makes at most."""
    if isinstance(count := entry.get("count", 1), int):
        return count
    dice, times = parse_multiplied(count)
    return max(1, span(dice.pool)[1] + dice.plus) * times


def how_many(scene: Scene, entry: Entry) -> int:
    if isinstance(count := entry.get("count", 1), int):
        return count
    dice, times = parse_multiplied(count)
    terms = scene.throw_sum("count", dice)
    scene.emit(kinds.ROLL, sums=(terms,))
    return max(1, total(terms)) * times


def enlist(scene: Scene, entry: Entry, names: Sequence[str], spellings: dict[str, str]) -> tuple[int, ...]:
    """Put one combatant of each name on the roster. `spellings` keeps each side to one spelling."""
    game = scene.game
    source = starting_hp(scene.rules, entry)
    side = entry.get("side", SIDE.default)
    shared: Mapping[str, Any] = {
        "side": spellings.setdefault(fold(side), known_spelling(side, SIDE.choices)),
        "kind": entry.get("kind", entry["name"]),
        "sheet": (sheet := sheet_of(game, entry)),
        "uses": uses_from(scene.rules, sheet, entry.get("uses", ())),
        "hp_dice": "" if isinstance(source, int) else str(source),
        **{key: entry[key] for key in ("hidden", "real_dice", "notes") if key in entry},
    }
    effects = tuple(named_effect(game, effect) for effect in entry.get("effects", ()))
    newcomers = []
    for name in names:
        who = scene.id_for(name)
        newcomers.append(who)
        hp = source if isinstance(source, int) else roll_hp(scene, source)
        max_hp = entry.get("max_hp", hp)
        status = entry.get("status", "active" if hp else scene.rules.options["at_zero"])
        hp = 0 if status == "dead" else min(hp, max_hp)
        scene.roster[who] = Combatant(
            who,
            name,
            hp=hp,
            max_hp=max_hp,
            status=status,
            effects=() if status == "dead" else tuple(scene.timed(effect) for effect in effects),
            **shared,
        )
        if POWER_LEFT.name in entry:
            scene.roster[who] = given_power(scene.rules, scene.roster[who], entry[POWER_LEFT.name])
    return tuple(newcomers)
