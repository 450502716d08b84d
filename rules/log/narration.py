"""Events as lines of text, made only when they are shown."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from affray.rules.model import kinds
from affray.rules.model.events import Event, EventKind, Sum, Term, Tone, total
from affray.rules.model.rulebook import GameData
from affray.rules.model.state import State

STAND_IN_MARK = "†"
STAND_IN_LEGEND = f"{STAND_IN_MARK} rests on a stand-in table or ruling, not the rulebook's."


class Phrase(Struct):
    """A part of a line of the log, with its tone and its kind of event."""

    text: str
    tone: Tone
    kind: str


Line = list[Phrase]


def _term_text(term: Term) -> str:
    if not term.dice:
        return str(term.value)
    faces = ", ".join(map(str, term.faces)) or f"total {term.value // term.times}"
    return f"{term.dice} ({faces})" + (f"×{term.times}" if term.times != 1 else "")


def terms_text(terms: Sum, labels: bool = False) -> str:
    """Write the terms of a sum, with their labels if `labels` is set."""
    parts = []
    for index, term in enumerate(terms):
        text = _term_text(term)
        if index and text.startswith("-"):
            text = f"- {text[1:]}"
        elif index:
            text = f"+ {text}"
        parts.append(f"{text} {term.label}" if labels and term.label else text)
    return " ".join(parts)


def _needed_text(terms: Sum, labels: bool) -> str:
    """Write the figure to reach, and then how it comes about."""
    if len(terms) == 1:
        return terms_text(terms, labels)
    first = terms[0] if labels else Term(terms[0].value)
    return f"{total(terms)} ({terms_text((first, *terms[1:]), labels=True)})"


def sum_text(terms: Sum, labels: bool = False) -> str:
    """Write a sum's terms and its total."""
    text = terms_text(terms, labels)
    if len(terms) > 1 or terms[0].dice:
        return f"{text} = {total(terms)}"
    return text


def worded(template: str, event: Event, game: GameData, who: str, target: str, labels: bool = False) -> str:
    """Fill in a template from an event."""
    if event.kind == kinds.ROUND.name:
        clock = game.clock(event.numbers[0])
    else:
        clock = ""
    text = template.format(
        who=who,
        target=target,
        n=event.numbers,
        w=event.words,
        money=(event.words or [f"{n:,}" for n in event.numbers]) if "{money" in template else (),
        terms=[terms_text(terms, labels) for terms in event.sums],
        sum=[sum_text(terms, labels) for terms in event.sums],
        need=[_needed_text(terms, labels) for terms in event.sums] if "{need" in template else (),
        round=game.round_word,
        hp=game.hp_word,
        clock=f" ({clock})" if clock else "",
    )
    return text + STAND_IN_MARK if event.stand_in else text


def sentence(event: Event, state: State, labels: bool = False) -> str:
    """Word one event for the GM."""
    game = state.rules.game
    who, target = (state.anyone(one).name if one else "" for one in (event.who, event.target))
    return worded(game.kinds[event.kind].gm, event, game, who, target, labels)


def lines_of(sentences: Iterable[tuple[EventKind, str]]) -> list[Line]:
    """Join sentences into lines. Some kinds of event carry on the line before."""
    lines: list[Line] = []
    for kind, text in sentences:
        if not text:
            continue
        if kind.joins and lines and lines[-1][0].kind not in (kinds.ROUND.name, kinds.TURN.name):
            last = lines[-1][-1]
            if last.text.endswith("."):
                last.text = last.text[:-1] + kind.joins
            lines[-1].append(Phrase(" " + text, kind.tone, kind.name))
        else:
            lines.append([Phrase(text, kind.tone, kind.name)])
    return lines


def _gathered(events: Iterable[Event]) -> Iterator[list[Event]]:
    """Group the events, so that one effect on several in a row is told once."""
    for key, run in groupby(events, lambda one: one.is_a(kinds.EFFECT) and (one.words, one.stand_in)):
        alike = list(run)
        yield from [alike] if key else ([event] for event in alike)


def narrate(events: Iterable[Event], state: State, labels: bool = False) -> list[Line]:
    """Word events as the GM's lines. `state` supplies the names, and `labels` names a sum's terms."""
    return lines_of(
        (
            state.rules.game.kinds[last.kind],
            "".join(f"{state.anyone(one.target).name}, " for one in others) + sentence(last, state, labels),
        )
        for *others, last in _gathered(events)
    )


def plain(line: Line) -> str:
    """Return a line's text without its tones."""
    return "".join(phrase.text for phrase in line)


def gist(events: Iterable[Event], state: State, most: int = 200) -> str:
    """Sum up a step in at most `most` characters."""
    events = [event for event in events if not event.is_a(kinds.AMENDED, kinds.REROLLED)]
    deeds = [event for event in events if not event.is_a(kinds.TURN)]
    lines = narrate((deeds or events)[:20], state)
    text = (
        " ".join(plain(line) + ("." if line[0].tone == "heading" else "") for line in lines)
        or "A turn passes."
    )
    return text if len(text) <= most else text[: most - 1] + "…"
