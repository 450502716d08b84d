"""Reading a rule for wandering checks from its words, and finding the one in force."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from affray.rules.combat.scene import Scene
from affray.rules.english import NUMBERS, ORDINALS
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.campaign import Campaign, KeyMemory
from affray.rules.model.chances import CHANCE, parse_chance
from affray.rules.model.dungeon.checks import CheckRule, rules_text
from affray.rules.model.rulebook import Rulebook
from affray.rules.party.hooks import campaign_of
from affray.rules.text import in_quotes, late_pattern

_FIGURES = NUMBERS | {word: number for number, word in enumerate(ORDINALS, 1)} | {"other": 2}
_THE_GAMES = "as the game has them"
_ADVICE = (
    "Write such as: every 2 turns, 1 in 6; level 2: every turn. "
    "Or write no checks, or game for the game's own."
)
_MINUTES = {"turn": 10, "hour": 60, "minute": 1, "min": 1}
_EVERY = late_pattern(
    r"\b(?:every|each|per|once an?) (?:(?P<count>[0-9]{1,4})(?:st|nd|rd|th)? )?"
    r"(?:(?:game|dungeon|exploration) )?(?P<unit>turn|hour|minute|min)s?\b"
)
_NO_CHECKS = late_pattern(r"\bno (?:checks|wandering (?:monsters|encounters)|random encounters)\b")
_LEVELS = late_pattern(
    r"\blevels? (?P<listed>[0-9]{1,2}(?:, ?[0-9]{1,2}){0,20},? and [0-9]{1,2})\b(?![ -]?in\b)"
    r"|\blevels? (?P<low>[0-9]{1,2})\b(?: ?(?:[-–]|to) ?(?P<high>[0-9]{1,2})\b(?![ -]?in\b))?"
    r"|\b(?P<ordinal>[0-9]{1,2})(?:st|nd|rd|th)? level\b"
)
_CHANCE = late_pattern(rf"(?<![0-9d]){CHANCE}")
_FACES = (
    r"(?P<face>[0-9]{1,3})(?![0-9])"
    r"(?: ?(?P<joint>[-–]|or|to) ?(?P<other>[0-9]{1,3})\b"
    r"|(?P<or_more> ?\+| or (?:more|higher|better|above|over)\b)"
    r"|(?P<or_less> or (?:less|lower|below|under)\b))?"
)
_DIE_THEN_FACES = late_pattern(rf"\b1?d(?P<die>[0-9]{{1,3}})\b[^0-9]{{0,60}}?\b(?:on|of) (?:an? )?{_FACES}")
_FACES_THEN_DIE = late_pattern(rf"\b{_FACES} on (?:an? )?1?d(?P<die>[0-9]{{1,3}})\b")
_ONE_CHECK = late_pattern(r"\b1 (?:check|roll|die)\b")
_MATTERS = late_pattern(r"\S*[0-9]\S*|\b(?:twice|thrice|half|daily|day|night|round|below|deeper)s?\b")


def _in_digits(text: str) -> str:
    """In small letters, with each number as a figure."""
    text = re.sub(r"\bhalf[ -](?:an )?hour\b", "30 minutes", " ".join(text.lower().split()))
    return re.sub("[a-z]+", lambda word: str(_FIGURES.get(word[0], word[0])), text)


def _every(text: str) -> int | None:
    """The turns between checks: 0 for no checks, or None if the text doesn't say."""
    if _NO_CHECKS.search(text):
        return 0
    found = _EVERY.search(text)
    if found is None:
        return None
    turns, odd_minutes = divmod(int(found["count"] or 1) * _MINUTES[found["unit"]], _MINUTES["turn"])
    if odd_minutes or not turns:
        raise AffrayError(f"{in_quotes(found[0])} is no whole number of turns, which are ten minutes each.")
    return turns


def _count_of_faces(found: re.Match[str]) -> int:
    """How many faces are meant by such as `5-6`, `1 or 6`, `5+` or `3 or less`."""
    face, other = int(found["face"]), int(found["other"] or found["face"])
    if found["or_more"]:
        return int(found["die"]) - face + 1
    if found["or_less"]:
        return face
    if found["joint"] == "or":
        return len({face, other})
    return abs(other - face) + 1


def _chance(text: str) -> tuple[int, int] | tuple[None, None]:
    """The faces and the sides, from `2 in 6`, `5-6 on d6` or `roll d6, and they come on a 1`."""
    found = _CHANCE.search(text)
    if found:
        written = found[0]
    else:
        found = _FACES_THEN_DIE.search(text) or _DIE_THEN_FACES.search(text)
        if found is None:
            return None, None
        written = f"{_count_of_faces(found)} in {found['die']}"
    chance = parse_chance(written)
    return min(chance.faces, chance.sides), chance.sides


def _depths(text: str) -> list[int]:
    """The dungeon levels that the text names."""
    found = _LEVELS.search(text)
    if found is None:
        return []
    if found["listed"]:
        return list(map(int, re.findall("[0-9]+", found["listed"])))
    first = int(found["low"] or found["ordinal"])
    low, high = sorted((first, int(found["high"] or first)))
    return list(range(low, high + 1))


def _left_unread(clause: str) -> str:
    """The first figure, or word of time or place, that no part of the clause's rule came from."""
    text = _in_digits(clause)
    chance = next((one for one in (_CHANCE, _FACES_THEN_DIE) if one.search(text)), _DIE_THEN_FACES)
    for pattern in (_LEVELS, _EVERY, chance, _ONE_CHECK):
        text = pattern.sub(" ", text, count=1)
    found = _MATTERS.search(text) or re.search(r"\+", text)
    return found[0].strip(",:.()") if found else ""


def rules_in(clause: str, depth: int = 0) -> list[CheckRule]:
    """The rule that a clause gives, for each level that it names or else for `depth`. There may be none."""
    text = _in_digits(clause)
    every, (faces, sides) = _every(text), _chance(text)
    if every is None and faces is None:
        return []
    return [CheckRule(one, every, faces, sides) for one in _depths(text) or [depth]]


def laid_over(rule: CheckRule, under: CheckRule) -> CheckRule:
    """The rule, with whatever it leaves out taken from the other."""
    if rule.every is None:
        rule = replace(rule, every=under.every)
    if rule.faces is None:
        rule = replace(rule, faces=under.faces, sides=under.sides)
    return rule


def parse_check_rules(text: str) -> tuple[CheckRule, ...]:
    """Read such as `every 2 turns, 1 in 6; level 2: every turn`. The word `game` gives no rule."""
    if text.strip().lower() == "game":
        return ()
    by_depth: dict[int, CheckRule] = {}
    depth = 0
    for clause in text.split(";"):
        rules = rules_in(clause, depth)
        if not rules:
            raise AffrayError(f"{in_quotes(clause.strip())} is no rule for checks. {_ADVICE}")
        unread = _left_unread(clause)
        if unread:
            raise AffrayError(f"In {in_quotes(clause.strip())}, {in_quotes(unread)} can't be used. {_ADVICE}")
        for rule in rules:
            by_depth[rule.depth] = laid_over(rule, by_depth.get(rule.depth, rule))
        depth = rules[-1].depth
    return tuple(by_depth[depth] for depth in sorted(by_depth))


class Checking(NamedTuple):
    """The rule for checks where the party is."""

    every: int  # turns, or 0 if none are made
    faces: int
    sides: int

    @property
    def lowest(self) -> int:
        """The lowest roll that brings monsters."""
        return max(1, self.sides - self.faces + 1)

    @property
    def rolls_text(self) -> str:
        """The rolls that bring monsters, such as `5-6`."""
        return f"{self.lowest}-{self.sides}" if self.lowest < self.sides else str(self.sides)


def checking(rules: Rulebook, campaign: Campaign) -> Checking:
    """The key's rule for the party's level, or else its rule for every level, or else the game's."""
    options = rules.options
    rule = CheckRule(0, options["check_every"], options["check_chance"], options["check_die"])
    for own in campaign.check_rules:  # the one for every level comes first
        if own.depth in (0, campaign.depth):
            rule = laid_over(own, rule)
    assert rule.every is not None and rule.faces is not None and rule.sides
    return Checking(rule.every if campaign.depth and rule.faces else 0, rule.faces, rule.sides)


def _remember(scene: Scene, memory: KeyMemory) -> None:
    campaign = campaign_of(scene)
    scene.campaign = replace(campaign, keys={**campaign.keys, campaign.adventure: memory})


def give_check_rules(scene: Scene, rules: tuple[CheckRule, ...]) -> None:
    """Put the GM's rules in place of those that were read from the present key."""
    _remember(scene, replace(campaign_of(scene).key_memory, checks_given=rules))
    scene.emit(kinds.CHECK_RULES, words=(rules_text(rules) or _THE_GAMES,))


def follow_the_keys_checks(scene: Scene, rules: tuple[CheckRule, ...]) -> None:
    """If the key now gives other rules than it did, use those from here on, and say so."""
    memory = campaign_of(scene).key_memory
    if rules != memory.checks:
        _remember(scene, replace(memory, checks=rules, checks_given=None))
        scene.emit(kinds.CHECKS_GUESSED, words=(rules_text(rules) or _THE_GAMES,))
