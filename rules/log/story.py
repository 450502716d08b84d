"""A step as a player would want to hear it: the cause first, and then like results gathered."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from affray.rules.log.narration import Line, Phrase
from affray.rules.log.player_view import Sighting
from affray.rules.log.wording import all_of, is_adjective, names_text, plural_verb
from affray.rules.model import kinds
from affray.rules.model.combatant import LIGHTS
from affray.rules.model.rulebook import GameData
from affray.rules.text import keyword

_SAVES = "saves"
_FAILS = "fails to save"
_HURT = "is hurt"
_STRUCK = "is struck"
_PREDICATES = {
    kinds.SAVE_MADE.name: _SAVES,
    kinds.SAVE_FAILED.name: _FAILS,
    kinds.SAVE_MADE_UNDER.name: _SAVES,
    kinds.SAVE_FAILED_UNDER.name: _FAILS,
    kinds.AIM_TRUE.name: _STRUCK,
    kinds.AIM_WIDE.name: "is not hit",
    kinds.REMOVED.name: "is gone",
    kinds.DIED.name: "has died",
    kinds.DIED_MORE.name: "has died",
}
_WOUNDS = (kinds.HARM.name, kinds.LAST_HARM.name)
_FALLS = (kinds.DEAD.name, kinds.DOWN.name)
_TIMES = {1: "", 2: " twice"}


class _Beat(Struct):
    """One cause and what came of it. Blows at one target make a single beat."""

    causes: list[Sighting]
    results: list[Sighting]

    @property
    def victim(self) -> str:
        """The target, if this is nothing but blows and what they did to that target."""
        targets = {one.target for one in (*self.causes, *self.results)}
        blows = self.causes and all(one.who and one.text.startswith(f"{one.who} ") for one in self.causes)
        return targets.pop() if blows and len(targets) == 1 else ""


def _subject(one: Sighting) -> str:
    return one.target or one.who


def _effect_predicate(one: Sighting) -> str:
    begins = one.kind == kinds.EFFECT.name
    name = one.word
    if keyword(name) == "asleep":
        return "falls asleep" if begins else "wakes up"
    if keyword(name) in LIGHTS:
        return "has a light" if begins else ""
    if not is_adjective(name):
        name = f"under the effect of {name}"
    return f"is {name}" if begins else f"is no longer {name}"


def _predicate(one: Sighting) -> str:
    """Return what a sighting says of its subject, or "" if it is not worded that way."""
    if one.kind in _PREDICATES:
        return _PREDICATES[one.kind]
    if one.kind in (kinds.EFFECT.name, kinds.EFFECT_ENDS.name):
        return _effect_predicate(one)
    if one.kind in (kinds.AWARD.name, kinds.AWARD_MORE.name):
        return f"gains {one.number:,} experience"
    start = f"{_subject(one)} "
    if not one.text.startswith(start):
        return ""
    return one.text.removeprefix(start).removesuffix(".")


def _sentence(one: Sighting) -> str:
    if one.kind == kinds.EFFECT_ENDS.name:
        return f"{one.target}'s {one.word} goes out."
    if one.kind == kinds.SETTLED.name:  # its title is the GM's, and may say too much
        return "The fight is over."
    if one.who and one.text.startswith(one.who):
        return one.text
    return one.text[:1].upper() + one.text[1:]


def _beats(sighted: Iterable[Sighting], game: GameData) -> list[_Beat]:
    beats: list[_Beat] = []
    for one in sighted:
        kind = game.kinds[one.kind]
        is_result = (kind.befalls or one.kind in _PREDICATES) and _predicate(one)
        if not beats or not (is_result or (kind.joins and not beats[-1].results)):
            beats.append(_Beat([], []))
        (beats[-1].results if is_result else beats[-1].causes).append(one)
    return beats


def _with_blows_gathered(beats: Iterable[_Beat]) -> list[_Beat]:
    gathered: list[_Beat] = []
    by_victim: dict[str, _Beat] = {}
    for beat in beats:
        victim = beat.victim
        if victim in by_victim:
            by_victim[victim].causes += beat.causes
            by_victim[victim].results += beat.results
            continue
        gathered.append(beat)
        if victim:
            by_victim[victim] = beat
        else:  # a later blow mustn't be told before what happens here
            for one in (*beat.causes, *beat.results):
                by_victim.pop(one.target, None)
    return gathered


def _said_of(names: Sequence[str], predicates: Sequence[str]) -> str:
    if len(names) == 1:
        first, *rest = predicates
    else:
        first, *rest = map(plural_verb, predicates)
    if predicates[0] == _SAVES and rest:
        return f"{names_text(names)} {first}, but {all_of(rest)}."
    if predicates[-1] == _SAVES and rest:
        return f"{names_text(names)} {all_of([first, *rest[:-1]])}, but {rest[-1]}."
    return f"{names_text(names)} {all_of([first, *rest])}."


def _causes(beat: _Beat, game: GameData) -> Iterator[Phrase]:
    if not beat.victim:
        yield from (Phrase(_sentence(one), game.kinds[one.kind].tone, one.kind) for one in beat.causes)
        return
    counts = Counter((one.who, one.kind, one.text[len(one.who) + 1 : -1]) for one in beat.causes)
    attackers: dict[tuple[str, str], list[str]] = {}
    for (who, kind, deed), count in counts.items():
        attackers.setdefault((kind, deed + _TIMES.get(count, f" {count} times")), []).append(who)
    # The hits come last, next to the wounds that they gave.
    for kind, deed in sorted(attackers, key=lambda key: game.kinds[key[0]].tone == "hit"):
        yield Phrase(_said_of(attackers[kind, deed], [deed]), game.kinds[kind].tone, kind)


def _fate(results: Sequence[Sighting]) -> tuple[str, ...]:
    """List what befell one subject, leaving out what goes without saying."""
    wounds = [one for one in results if one.kind in _WOUNDS]
    falls = any(one.kind in _FALLS for one in results)
    last_of_each_effect = {one.word: one for one in results}
    predicates = []
    for one in results:
        if one.word and (falls or one is not last_of_each_effect[one.word]):
            continue
        if one.kind not in _WOUNDS:
            predicates.append(_predicate(one))
        elif one is wounds[-1] and one.number:
            predicates.append(f"loses {sum(wound.number for wound in wounds)}")
            if not falls:
                predicates.append(f"has {one.left} left")
        elif one is wounds[-1] and not falls:
            predicates.append(_HURT)
    told = [one for one in dict.fromkeys(predicates) if one not in (_FAILS, _STRUCK, _SAVES)]
    if _SAVES in predicates and _FAILS not in predicates:
        if _predicate(results[0]) in (_SAVES, _STRUCK):
            told.insert(0, _SAVES)
        elif not falls:  # it was against what the blow carried
            told.append(_SAVES)
    return tuple(told or predicates[-1:])


def _results(beat: _Beat, game: GameData) -> Iterator[Phrase]:
    by_subject: dict[str, list[Sighting]] = {}
    for one in beat.results:
        by_subject.setdefault(_subject(one), []).append(one)
    alike: dict[tuple[str, ...], list[str]] = {}
    for name, results in by_subject.items():
        alike.setdefault(_fate(results), []).append(name)
    for fate, names in alike.items():
        last = by_subject[names[0]][-1]
        yield Phrase(_said_of(names, fate), game.kinds[last.kind].tone, last.kind)


def _line(phrases: Sequence[Phrase]) -> Line:
    return [phrases[0], *(Phrase(f" {one.text}", one.tone, one.kind) for one in phrases[1:])]


def story_of(sighted: Iterable[Sighting], game: GameData) -> list[Line]:
    """Tell one step as lines for the players, leaving out whose turn it is."""
    told = [one for one in sighted if one.kind != kinds.TURN.name]
    lines: list[Line] = []
    for _, part in groupby(told, lambda one: one.kind == kinds.ROUND.name):  # a heading stands alone
        for beat in _with_blows_gathered(_beats(part, game)):
            causes = list(_causes(beat, game))
            results = list(_results(beat, game))
            if len(results) < 2:
                lines.append(_line(causes + results))
            else:
                lines += [_line(causes)] if causes else []
                lines += [[phrase] for phrase in results]
    return lines
