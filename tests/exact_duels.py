"""Martin's duel worked out exactly, apart from the engine. Run it for the table in docs/dev/martin.md."""

from collections import Counter, defaultdict
from itertools import count, product

CONSTITUTION = 11
ARMOURS = (0, 4, 8, 9, 10, 11)


def _blow(edge):
    margins = Counter(max(0, attack + edge - defense) for attack, defense in product(range(20), repeat=2))
    return [(damage, ways / 400) for damage, ways in margins.items()]


def first_dies(first_hp, second_hp, edge, armour, fatigue, together=False):
    """The chance that the one who strikes first dies, or that both do. `edge` is their lead in ratings."""
    theirs, ours, fights, dies = _blow(edge - armour), _blow(-edge - armour), {(first_hp, second_hp): 1}, 0
    for turn in count(1):
        tiring, struck, going_on = fatigue and turn > CONSTITUTION, defaultdict(float), defaultdict(float)
        for ((first, second), chance), (damage, share) in product(fights.items(), theirs):
            if second > damage:
                struck[first, second - damage] += chance * share
        for ((first, second), chance), (damage, share) in product(struck.items(), ours):
            if first - damage <= tiring:
                dies += chance * share * (not together or (first > damage and second <= tiring))
            elif second > tiring:
                going_on[first - damage - tiring, second - tiring] += chance * share
        if sum((fights := going_on).values()) < 1e-9:
            return dies


def table_row():
    pairs = ([first_dies(25, 22, 3, armour, tiring) for tiring in (False, True)] for armour in ARMOURS)
    return "| " + " | ".join(f"{off * 1e4:.1f} ({on * 1e4:.1f})" for off, on in pairs) + " |"


if __name__ == "__main__":
    print(table_row())
