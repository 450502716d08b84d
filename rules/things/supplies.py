"""Ammunition and rations: the things that are spent one at a time without being used by name."""

from collections.abc import Iterable

from affray.rules.model.rulebook import Rulebook
from affray.rules.things.equipment import Equipment
from affray.rules.things.thing import Thing, is_uncounted, sort_words


def _counted(gear: Iterable[Thing], last_words: Iterable[str]) -> list[Thing]:
    return [
        thing
        for thing in gear
        if " of " not in thing.name.lower()  # a bolt of silk
        and set(sort_words(thing.name)[-1:]).intersection(last_words)
        and not is_uncounted(thing)
    ]


def rations_in(rules: Rulebook, gear: Iterable[Thing]) -> list[Thing]:
    return _counted(gear, rules.game.common_gear["supplies"]["food"])


def ammunition_in(rules: Rulebook, gear: Iterable[Thing], equipment: Equipment) -> list[Thing]:
    """What their bow shoots, with what they would shoot next first. Silver and magic are kept for last."""
    data, bow = rules.game.common_gear["ammunition"], equipment.at("missile")
    words = data.get("".join(bow.words[-1:]), ()) if bow else data["unknown"]
    chosen = equipment.at("ammunition")

    def later(thing: Thing) -> tuple[bool, bool]:
        is_special = any(arm.name == thing.name for arm in equipment.arms) or "silver" in thing.name.lower()
        return not (chosen and chosen.name == thing.name), is_special

    return sorted(_counted(gear, words), key=later)


def supplies_in(rules: Rulebook, gear: Iterable[Thing]) -> list[Thing]:
    """Food, ammunition, and whatever gives light."""
    data = rules.game.common_gear
    shot = [word for words in data["ammunition"].values() for word in words]
    return _counted(gear, (*data["supplies"]["food"], *data["supplies"]["light"], *shot))
