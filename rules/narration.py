"""Events as lines of text, made only when they are shown."""

from collections.abc import Iterable

from msgspec import Struct

from affray.rules.events import Event, Sum, Term, total
from affray.rules.state import State

STAND_IN_MARK = "†"
STAND_IN_LEGEND = f"{STAND_IN_MARK} rests on a stand-in table or ruling, not the rulebook's."


class Phrase(Struct):
    text: str
    tone: str
    kind: str


Line = list[Phrase]


def _term_text(term: Term) -> str:
    if not term.dice:
        return str(term.value)
    faces = ", ".join(map(str, term.faces)) or f"total {term.value // term.times}"
    return f"{term.dice} ({faces})" + (f"×{term.times}" if term.times != 1 else "")


def terms_text(terms: Sum, labels: bool = False) -> str:
    parts = []
    for index, term in enumerate(terms):
        text = _term_text(term)
        text = text if not index or text.startswith("-") else "+" + text
        parts.append(f"{text} {term.label}" if labels and term.label else text)
    return (" " if labels else "").join(parts)


def sum_text(terms: Sum, labels: bool = False) -> str:
    text = terms_text(terms, labels)
    return f"{text} = {total(terms)}" if len(terms) > 1 or terms[0].dice else text


def sentence(event: Event, state: State, labels: bool = False) -> str:
    game = state.rules.game
    template: str = getattr(state.rules.wordings[event.kind], event.audience)
    clock = game.clock(event.numbers[0]) if event.kind == "round" else ""
    text = template.format(
        who=state.anyone(event.who).name if event.who else "",
        target=state.anyone(event.target).name if event.target else "",
        n=event.numbers,
        w=event.words,
        terms=[terms_text(terms, labels) for terms in event.sums],
        sum=[sum_text(terms, labels) for terms in event.sums],
        round=game.round_word,
        hp=game.hp_word,
        clock=f" ({clock})" if clock else "",
    )
    return text + STAND_IN_MARK if event.stand_in else text


def narrate(events: Iterable[Event], state: State, labels: bool = False) -> list[Line]:
    """The events' lines. `state` supplies the names, and `labels` names each term of a sum."""
    lines: list[Line] = []
    for event in events:
        wording = state.rules.wordings[event.kind]
        if not (text := sentence(event, state, labels)):
            continue
        if wording.joins and lines and lines[-1][0].kind not in ("round", "turn"):
            last = lines[-1][-1]
            if last.text.endswith("."):
                last.text = last.text[:-1] + wording.joins
            lines[-1].append(Phrase(" " + text, wording.tone, event.kind))
        else:
            lines.append([Phrase(text, wording.tone, event.kind)])
    return lines


def plain(line: Line) -> str:
    return "".join(phrase.text for phrase in line)
