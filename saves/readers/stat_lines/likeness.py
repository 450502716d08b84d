"""The library entry that a pasted name means, and the printed figures laid over it."""

import re
from collections.abc import Collection
from typing import Any

from affray.rules.combat.entries import overlaid
from affray.rules.combat.traits import Blow, parse_holding, routine_of
from affray.rules.english import singulars
from affray.rules.errors import AffrayError
from affray.rules.model.command import Entry
from affray.rules.model.fields import items_of
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import GameData, Rulebook
from affray.rules.text import fold, in_quotes, suggestion
from affray.saves.content.library import Library, Source

# A word that says what it does leaves it the same creature. Any other may not: a Salt Wraith is no Wraith.
_ROLE = re.compile(
    r"(?:archer|bodyguard|boss|captain|champion|chief|chieftain|commander|crossbowman|elder|guard|guardian"
    r"|king|leader|lieutenant|lord|queen|raider|scout|sentry|sergeant|shaman|slinger|soldier|spearman"
    r"|subchief|veteran|warrior|[0-9]+)s?|(?:crossbow|spear)men|sentries|bosses",
    re.I,
)
_ONE_LEVEL = re.compile(r"drain \(1\b|\b(?:1|one) level\b", re.I)
_OF_ONE_CREATURE = ("name", "kind", "count", "side", "status", "max_hp", "hidden", "uses")
_OF_ITS_SIZE = ("hp", "saves_as", "saves", "thac0", "worth")


class Likenesses:
    """Finds library entries by the names that modules print."""

    def __init__(self, game: GameData) -> None:
        self.library = Library(game)
        self._sources = {
            fold(source.name): source
            for source in self.library.sources()
            if not source.party and source.entries[0].get("side") != "party"
        }

    def like(self, name: str) -> Source | None:
        """Find the entry that a printed name means, allowing for plurals, roles and `Giant, Hill`."""
        first, _, second = name.partition(", ")
        for spelling in (name, f"{second} {first}"):  # as in "Giant, Hill"
            words = spelling.replace(",", " ").split()
            for kept in (words, [word for word in words if not _ROLE.fullmatch(word)]):
                for singular in singulars(fold("".join(kept))):
                    if singular in self._sources:
                        return self._sources[singular]
        return None

    def named(self, name: str) -> Source | None:
        """Find the entry that the GM named. A blank gives None, and an unknown name raises."""
        if name and fold(name) not in self._sources:
            advice = suggestion(name, (source.name for source in self._sources.values()))
            raise AffrayError(f"from: {in_quotes(name)} is not in the library. {advice}")
        return self._sources.get(fold(name))

    def entry(self, source: Source) -> dict[str, Any]:
        """Return a source's whole entry, without the fields that belong to one creature."""
        whole = self.library.resolved(source.entries[0])
        return {key: value for key, value in whole.items() if key not in _OF_ONE_CREATURE}


def _is_a_kind_of(own: Power, general: Power, line: str) -> bool:
    """Whether a line that prints the general power, such as "poison", may mean a creature's own."""
    if general.drain:
        gives_no_figure = general.drain == 1 and not _ONE_LEVEL.search(line)
        return own.drain == general.drain or (own.drain > 0 and gives_no_figure)
    if general.effect and own.effect:
        return own.effect.name == general.effect.name
    return bool(general.type) and own.type == general.type


def with_own_riders(
    rules: Rulebook, base: Entry, printed: list[Blow], general: Collection[str], line: str
) -> list[Blow]:
    """Replace each `general` rider with the base's own of that kind, as Paralysis with Ghoul's Touch."""
    names = [rider for blow in routine_of(base) for rider in blow.riders]
    own = [power for power in map(rules.find_power, names) if power]

    def meant(rider: str) -> str:
        if rider in names or rider not in general:
            return rider
        return next((power.name for power in own if _is_a_kind_of(power, rules.power(rider), line)), rider)

    return [blow._replace(riders=tuple(dict.fromkeys(map(meant, blow.riders)))) for blow in printed]


def blows_over(base: Entry, printed: list[Blow]) -> list[Blow]:
    """Fill out the printed blows with any dice and riders that only the base has."""
    own = routine_of(base)
    if not own:
        return printed
    riders = tuple(dict.fromkeys(rider for blow in printed for rider in blow.riders))
    merged = []
    for index, blow in enumerate(printed):
        usual = own[max(0, len(own) - len(printed) + index)]  # the last with the last
        inherited = (riders or usual.riders) if usual.riders else ()
        merged.append(Blow(blow.name, blow.dice or usual.dice, blow.riders or inherited))
    return merged


def laid_over(game: GameData, base: Entry, printed: Entry, has_damage: bool) -> dict[str, Any]:
    """Lay printed fields over a base. Lists are joined, and what rested on a replaced figure goes."""
    dropped = ["damage_bonus"] if has_damage else []
    if "hd" in printed and printed["hd"] == base.get("hd", "").rstrip("*"):
        printed = {**printed, "hd": base["hd"]}  # it has the same special abilities
    if "level" in printed or printed.get("hd", base.get("hd")) != base.get("hd"):
        dropped += _OF_ITS_SIZE
    entry = overlaid(game, {key: value for key, value in base.items() if key not in dropped}, printed)
    for name in ("tags", "immune", "powers"):
        if name in base and name in printed:
            given = {fold(parse_holding(item)[0]) for item in items_of(printed[name])}
            entry[name] = (
                *(one for one in base[name] if fold(parse_holding(one)[0]) not in given),
                *printed[name],
            )
    if "notes" in base and "notes" in printed:
        entry["notes"] = f"{base['notes']} {printed['notes']}"
    return entry
