"""How long the party waits or works: a length of time, or until a time of day."""

import re
from typing import NamedTuple

from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import DiceSum
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.durations import (
    DAWN,
    DAY,
    HOUR,
    MINUTE,
    Duration,
    Unit,
    parse_duration,
    seconds_in,
    time_text,
)
from affray.rules.model.events import total
from affray.rules.model.fields import plain_text
from affray.rules.party.hooks import campaign_of
from affray.rules.text import in_quotes

_HOURS = {"dawn": 6, "sunrise": 6, "morning": 6, "noon": 12, "midday": 12, "midnight": 0}
_HOURS |= dict.fromkeys(("dusk", "sunset", "evening", "nightfall"), 18)
_UNTIL = re.compile(r"(?:until|till|til|to)\b ?(.*)")
_ON_THE_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]?([0-9]{2}))? ?(?:([ap])\.?m\.?)?")
_BETWEEN_LENGTHS = re.compile(r"(?<=[a-z]{2})(?:,? and |, ?| )(?=d?[0-9])|(?<=[0-9 ]h) ?(?=[0-9])")


class Length(NamedTuple):
    seconds: int
    text: str


def _time_of_day(text: str) -> int:
    """Read such as `dusk`, `14:30` or `9 pm` as seconds since midnight."""
    if text in _HOURS:
        return _HOURS[text] * HOUR
    found = _ON_THE_CLOCK.fullmatch(text)
    if found:
        hour, minute = int(found[1]), int(found[2] or 0)
        if minute < 60 and found[3] and 1 <= hour <= 12:
            return (hour % 12 + (12 if found[3] == "p" else 0)) * HOUR + minute * MINUTE
        if minute < 60 and not found[3] and (hour < 24 or (hour, minute) == (24, 0)):
            return hour * HOUR + minute * MINUTE
    raise AffrayError(
        f"{in_quotes(text)} is no time of day. Give dawn, noon, dusk, midnight, or such as 14:30 or 9 pm."
    )


def _parts(text: str, usual_unit: Unit) -> list[Duration]:
    parts = _BETWEEN_LENGTHS.split(text)
    return [parse_duration(part, usual_unit if len(parts) == 1 else None) for part in parts]


def read_length(raw: object, usual_unit: Unit = "turn") -> str:
    """Check such as `3`, `1 hour 20 minutes` or `until dawn`, and return it with its units spelt out."""
    text = plain_text(raw).lower().removeprefix("for ")
    until = _UNTIL.fullmatch(text)
    if until or text in _HOURS:
        moment = until[1] if until else text
        _time_of_day(moment)
        return f"until {moment}"
    return " ".join(map(str, _parts(text, usual_unit)))


def rolled_length(scene: Scene, text: str) -> Length:
    """Work out a length that `read_length` gave, rolling any dice."""
    until = _UNTIL.fullmatch(text)
    if until:
        seconds = (_time_of_day(until[1]) - DAWN - campaign_of(scene).clock) % DAY or DAY
        return Length(seconds, time_text(seconds))
    seconds, told = 0, []
    for part in _parts(text, "turn"):
        terms = scene.throw_sum("time", part.dice)
        if part.dice.pool:
            scene.emit(kinds.ROLL, sums=(terms,))
        count = max(1, total(terms))
        seconds += seconds_in(count, part.unit, scene.rules.rounds_per_turn)
        told.append(str(Duration(DiceSum(plus=count), part.unit)).replace("round", scene.game.duration_word))
    return Length(seconds, " ".join(told))
