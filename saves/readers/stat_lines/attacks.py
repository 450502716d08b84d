"""A creature's blows, from its attacks and its damage together."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from affray.rules import limits
from affray.rules.combat.traits import Blow
from affray.rules.dice.notation import is_range, parse_dice
from affray.rules.errors import AffrayError
from affray.rules.model.powers import Power
from affray.rules.text import in_quotes, names_meant
from affray.saves.readers.stat_lines.creature import Draft
from affray.saves.readers.stat_lines.grammar import blows
from affray.saves.readers.stat_lines.grammar.blows import Choice, Part
from affray.saves.readers.stat_lines.grammar.specials import Specials
from affray.saves.readers.stat_lines.pieces import Piece, pattern

LONGEST_FIELD = 1_000
_NO_CHOICE = Choice([], [], [])
_TOGETHER = pattern(r"\band\b|&")


def attach_power(draft: Draft, specials: Specials, power: Power) -> None:
    """Give the draft a power. A rider goes on the blows that the game's notation names."""
    if not specials.is_rider(power):
        uses = specials.notation.uses.get(power.name)
        draft.give("powers", [f"{uses} {power.name}" if uses else power.name])
        draft.remark(f"the power {power.name} is attached.")
        return
    draft.blows = draft.blows or [Blow("", None, ())]
    if any(power.name in blow.riders for blow in draft.blows):
        return
    last = len(draft.blows) - 1
    only_last = last > 0 and specials.notation.riders[power.name].blows == "last"
    for index in range(last if only_last else 0, last + 1):
        draft.blows[index] = draft.blows[index]._replace(riders=(*draft.blows[index].riders, power.name))


def _one_by_one(parts: Sequence[Part]) -> list[Part]:
    if sum(part.times for part in parts) > limits.LIST_LENGTH:
        raise AffrayError(f"attacks: that is over the limit of {limits.LIST_LENGTH} blows.")
    return [part for part in parts for _ in range(part.times)]


@lru_cache(maxsize=1024)  # every blow is compared with every damage
def _last_word_forms(name: str) -> frozenset[str]:
    return frozenset(names_meant(name.rpartition(" ")[2]))


def _are_alike(attack: Part, hurt: Part) -> bool:
    """Whether two parts' names end in the same word, as `2 sharp claws` and `claw 1d3` do."""
    return bool(attack.name and hurt.name and _last_word_forms(attack.name) & _last_word_forms(hurt.name))


def _in_order_of(named: Sequence[Part], hurts: list[Part]) -> list[Part]:
    """Order the damages so that one that names a blow goes to it. The rest keep their order."""
    if len(named) != len(hurts):
        return hurts
    left = list(hurts)
    own = {}
    for place, attack in enumerate(named):
        hurt = next((hurt for hurt in left if _are_alike(attack, hurt)), None)
        if hurt:
            own[place] = hurt
            left.remove(hurt)
    return [own.get(place) or left.pop(0) for place in range(len(named))]


def _may_be_a_choice(attacks: Piece, parts: Sequence[Part]) -> bool:
    """Whether the parts may be weapons to choose from, and not blows that are all made."""
    if len(parts) < 2 or all(part.counted for part in parts) or _TOGETHER.search(attacks.text):
        return False
    return any(blows.is_a_weapon(part.name) for part in parts)


class Attacks:
    """Reads the two fields into the draft. `beyond` gathers the clauses that belong to neither."""

    def __init__(self, draft: Draft, specials: Specials) -> None:
        self.draft = draft
        self.specials = specials
        self.beyond: list[Piece] = []
        self._held: list[Power] = []

    def _choice(self, field: Piece, is_damage: bool) -> Choice:
        if not field or len(field.text) > LONGEST_FIELD:
            return _NO_CHOICE
        choice = blows.first_choice(field, is_damage)
        self.beyond += choice.beyond
        return choice

    def _riders(self, extras: Iterable[Piece], meaning: str) -> tuple[str, ...]:
        """Return the powers that ride on a blow: any beside its damage, but only riders beside a count."""
        riders = []
        for extra in extras:
            found = self.specials.power(extra)
            if not found or found[0].summons:
                continue
            power, words = found
            self.draft.mark(meaning, [words])
            if meaning == "damage" or self.specials.is_rider(power):
                riders.append(power.name)
            else:
                self._held.append(power)
        return tuple(riders)

    def _blow(self, attack: Part, hurt: Part) -> Blow:
        name = attack.name or hurt.name
        dice = hurt.dice or attack.dice
        riders = self._riders(attack.extras, "damage" if attack.dice else "attacks")
        riders += self._riders(hurt.extras, "damage")
        if attack.name_piece:
            own = self.specials.power(attack.name_piece)
            if own and not dice:
                if self.specials.is_rider(own[0]):
                    name = ""
                    riders = (*riders, own[0].name)
                else:
                    self._held.append(own[0])
                    name = ""
                    dice = "0"
        if riders and not (dice or attack.usual or hurt.usual):
            dice = "0"  # it does that instead
        if not (dice or attack.usual or hurt.usual):
            self.draft.lacks_damage.append(name)
        riders = tuple(dict.fromkeys(riders))[: limits.RIDERS]
        return Blow(name[:40].strip(" -'"), parse_dice(dice) if dice else None, riders)

    def _paired(self, named: list[Part], hurts: list[Part]) -> tuple[list[tuple[Part, Part]], bool]:
        """Pair each attack with its damage, and say whether the two agree on how many there are."""
        if len(hurts) == len(named) and all(hurt.times == 1 for hurt in hurts):
            hurts = _in_order_of(named, hurts)
            hurts = [hurt._replace(times=one.times) for one, hurt in zip(named, hurts, strict=True)]
        named = _one_by_one(named)
        hurts = _one_by_one(hurts)
        if len(hurts) <= 1 and named:
            hurts = (hurts or [Part()]) * len(named)
        named = named or [Part()] * len(hurts)
        pairs = list(zip(named, _in_order_of(named, hurts), strict=False))
        for attack, hurt in pairs:
            if not _are_alike(attack, hurt) and any(_are_alike(other, hurt) for other in named):
                self.draft.remark(
                    f"the damage of {in_quotes(hurt.name)} is given to another blow. Check them."
                )
        return pairs, len(named) == len(hurts)

    def _counts(self, attacks: Piece, named: list[Part], hurts: list[Part]) -> list[Part]:
        """Drop the parts that are no count of blows: `1-4`, `3/2` for three in two rounds, or a missile."""
        only_figures = not any(part.name for part in named)
        if only_figures and is_range(attacks.text) and len(named) == 1:
            return []
        if len(named) == 1 and named[0].name.endswith("s") and blows.begins_with_dice(attacks):
            if hurts:  # as in "1-4 tentacles"
                self.draft.remark("its number of blows varies, so it is given one for each damage.")
                return []
            self.draft.remark(f"{named[0].dice} is read as its damage, but may be a number of blows.")
        if only_figures and len(named) > 1 and len(hurts) < 2 and not any(part.dice for part in named):
            return []
        if len(named) > 1 and not (named[0].name or named[0].dice) and all(part.name for part in named[1:]):
            total, *named = named  # as in "3, 2 claws, 1 bite"
            if total.times == sum(part.times for part in named):
                self.draft.mark("attacks", total.taken)
        named = [part for part in named if part.times]
        shots = [part for part in named if self.specials.missile(part.name)]
        if len(shots) == 1 < len(named) and not hurts:  # nobody shoots and strikes in one round
            self._shot(shots[0], Part())
            named.remove(shots[0])
        return named

    def _shot(self, attack: Part, hurt: Part) -> None:
        """Give the draft its missile. It has only one, so a second stays unread."""
        if "missile" in self.draft.raw:
            return
        if attack.times > 1:
            self.draft.remark(f"it is given one shot a round, not {attack.times}.")
        self.draft.shot = attack.dice or hurt.dice
        self.draft.raw["missile"] = self.specials.missile(attack.name)
        self.draft.mark("attacks", (*attack.taken, *hurt.taken))

    def _other_choices(self, attacks: list[Piece], damages: list[Piece]) -> None:
        """Read any power or missile among the choices after "or". The rest stay unread."""
        for number, other in enumerate(attacks):
            part = blows.lone_blow(other)
            if number < len(damages):
                hurt = blows.lone_blow(damages[number])
            else:
                hurt = Part()
            power = self.specials.power(part.name_piece)
            if self.specials.missile(part.name):
                self._shot(part, hurt)
            elif power and not part.dice and not self.specials.is_rider(power[0]):
                self._held.append(power[0])
                self.draft.mark("attacks", part.taken)
        if attacks or damages:
            self.draft.remark('of the attacks joined by "or", the first is its usual one.')

    def read(self, attacks: Piece, damage: Piece) -> set[str]:
        """Read the attacks and the damage, and return the names of those that gave a figure."""
        draft = self.draft
        if not damage and len(attacks.text) <= LONGEST_FIELD:
            attacks, damage = blows.names_and_dice(attacks) or (attacks, damage)
        named = self._choice(attacks, False)
        hurt = self._choice(damage, True)
        for_all = [part for part in (*named.parts, *hurt.parts) if part.for_all]
        hurts = [part for part in hurt.parts if part.times]
        if any(part.dice for part in named.parts) and hurts and not any(part.whole for part in hurts):
            hurts = []  # it runs on into a phrase, as in "takes damage 2d6 from fire"
        counts = self._counts(attacks, named.parts, hurts)
        if any(part.counted for part in named.parts) and not any(part.times for part in named.parts):
            pairs = [(Part(dice="0"), Part())]  # it makes none
            agree = True
            hurts = []
            draft.mark("attacks", named.parts[0].taken)
        else:
            pairs, agree = self._paired(counts, hurts)
        draft.blows = [self._blow(*pair) for pair in pairs]
        for part in for_all:
            self._on_every_blow(part)
        overruled = {one for one, hurt in pairs if one.dice and hurt.dice and one.dice != hurt.dice}
        if agree:
            draft.mark("attacks", (piece for part in counts if part not in overruled for piece in part.taken))
            draft.mark("damage", (piece for part in hurts for piece in part.taken))
        else:
            draft.remark("the attacks and the damage differ in number, so only those with both are used.")
        if not hurts and _may_be_a_choice(attacks, counts):
            draft.remark(f"it is given {len(pairs)} blows a round, but they may be a choice. Check them.")
        if overruled:
            draft.remark("its attacks and its damage give different dice, and the damage is used.")
        if not counts and len(hurts) == 1 and hurts[0].times > 1:
            draft.remark(f"{in_quotes(damage.words)} is read as {hurts[0].times} blows.")
        if draft.blows:
            missile = self.specials.missile(draft.blows[0].name)
            if missile:
                draft.raw["missile"] = missile
        self._other_choices(named.others, hurt.others)
        for power in dict.fromkeys(power.name for power in self._held):
            attach_power(draft, self.specials, self.specials.rules.power(power))
        return {meaning for meaning, field in (("attacks", attacks), ("damage", damage)) if self._gave(field)}

    def _on_every_blow(self, part: Part) -> None:
        riders = self._riders(part.extras, "damage")
        if riders:
            self.draft.blows = [
                blow._replace(riders=tuple(dict.fromkeys(blow.riders + riders))) for blow in self.draft.blows
            ]
            self.draft.mark("damage", part.taken)

    def _gave(self, field: Piece) -> bool:
        """Whether any of the field was read. If so, mark the joining words before those parts too."""
        spans = [span for span in self.draft.understood if field.start <= span.start < field.end]
        starts = {span.start for span in spans}
        for word in blows.joining_words(field) if spans else ():
            if field.between(word.end, field.end).stripped().start in starts:
                self.draft.mark("attacks", [word])
        return bool(spans)
