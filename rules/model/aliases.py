"""The players' names for combatants. Their numbers run on without the gaps that the hidden would leave."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from affray.rules.model.combatant import Combatant, changed
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import fold


def _parts(name: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.+) ([0-9]{1,6})", name)
    return (found[1], int(found[2])) if found else (name, 1)


def aliases_for(
    rules: Rulebook, everyone: Collection[Combatant], appearing: Collection[int]
) -> dict[int, str]:
    """Choose `known_as` for those who now come into sight for the first time."""
    if not any(rules.is_hidden(one) or one.known_as for one in everyone):
        return {}
    unseen: defaultdict[str, list[int]] = defaultdict(list)
    taken: defaultdict[str, set[int]] = defaultdict(set)
    arriving: defaultdict[str, list[Combatant]] = defaultdict(list)
    for one in everyone:
        stem, number = _parts(one.known_as if one.known_as and one.id not in appearing else one.name)
        if one.id in appearing:
            arriving[fold(stem)].append(one)
        elif rules.is_hidden(one) and not one.known_as:
            for stem, number in map(_parts, {one.name, *one.former_names}):
                unseen[fold(stem)].append(number)
        else:
            taken[fold(stem)].add(number)
    aliases = {}
    for key, group in arriving.items():
        gaps = sorted(unseen[key])
        used = taken[key]
        highest = max(taken[key], default=0)
        for one in group:
            stem, own = _parts(one.name)
            number = own - bisect_left(gaps, own)
            if number in used and (gaps or own in used):
                number = highest + 1
            used.add(number)
            highest = max(highest, number)
            alone = len(group) == 1 and number == 1
            if alone and (gaps or stem == one.name):
                aliases[one.id] = stem
            elif number == own:
                aliases[one.id] = ""
            else:
                aliases[one.id] = f"{stem} {number}"
            if aliases[one.id] == one.name:
                aliases[one.id] = ""
    return aliases


def introduced(
    rules: Rulebook, roster: Mapping[int, Combatant], removed: Iterable[Combatant] = ()
) -> dict[int, Combatant]:
    """Give the players' names to a roster that they have yet to see."""
    visible = {who for who, one in roster.items() if not rules.is_hidden(one)}
    # Whoever was struck off in hiding before the start is as unknown to them as the hidden.
    unknown = (changed(one, known_as="") for one in (*removed, *roster.values()) if rules.is_hidden(one))
    aliases = aliases_for(rules, [*unknown, *(one for who, one in roster.items() if who in visible)], visible)
    return {
        who: one if one.known_as == aliases.get(who, "") else changed(one, known_as=aliases.get(who, ""))
        for who, one in roster.items()
    }
