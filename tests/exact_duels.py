"""Martin's duel worked out exactly, apart from the engine. Run it for the table in docs/martin.md."""

from collections import Counter, defaultdict
from itertools import count, product

CONSTITUTION = 11


def _blow(edge):
    margins = Counter(max(0, attack + edge - defense) for attack, defense in product(range(20), repeat=2))
    return [(damage, ways / 400) for damage, ways in margins.items()]


def first_dies(first_hp, second_hp, edge, armour, fatigue):
    """The chance that the one who strikes first dies. `edge` is their lead in both ratings."""
    theirs, ours, fights, dies = _blow(edge - armour), _blow(-edge - armour), {(first_hp, second_hp): 1}, 0
    for turn in count(1):
        tiring, struck, going_on = fatigue and turn > CONSTITUTION, defaultdict(float), defaultdict(float)
        for ((first, second), chance), (damage, share) in product(fights.items(), theirs):
            if second > damage:
                struck[first, second - damage] += chance * share
        for ((first, second), chance), (damage, share) in product(struck.items(), ours):
            if first - damage <= tiring:
                dies += chance * share
            elif second > tiring:
                going_on[first - damage - tiring, second - tiring] += chance * share
        if sum((fights := going_on).values()) < 1e-9:
            return dies


def table_rows():
    for hp in (12, 22, 33, 44):
        pairs = (
            [first_dies(hp + 3, hp, 3, armour, tiring) for tiring in (False, True)]
            for armour in (0, 4, 8, 11)
        )
        yield (
            f"| {hp} and {hp + 3} | "
            + " | ".join(f"{off * 1e4:.1f} ({on * 1e4:.1f})" for off, on in pairs)
            + " |"
        )


if __name__ == "__main__":
    print(*table_rows(), sep="\n")
