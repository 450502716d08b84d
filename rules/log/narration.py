"""Events as lines of text, made only when they are shown."""

from collections.abc import Iterable

from msgspec import Struct

from affray.rules.model import kinds
from affray.rules.model.events import Event, EventKind, Sum, Term, Tone, total
from affray.rules.model.rulebook import GameData
from affray.rules.model.state import State

STAND_IN_MARK = "†"
STAND_IN_LEGEND = f"{STAND_IN_MARK} rests on a stand-in table or ruling, not the rulebook's."


class Phrase(Struct):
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
    parts = []
    for index, term in enumerate(terms):
        text = _term_text(term)
        text = text if not index or text.startswith("-") else "+" + text
        parts.append(f"{text} {term.label}" if labels and term.label else text)
    return (" " if labels else "").join(parts)


def sum_text(terms: Sum, labels: bool = False) -> str:
    text = terms_text(terms, labels)
    return f"{text} = {total(terms)}" if len(terms) > 1 or terms[0].dice else text


def worded(template: str, event: Event, game: GameData, who: str, target: str, labels: bool = False) -> str:
    clock = game.clock(event.numbers[0]) if event.kind == kinds.ROUND.name else ""
    text = template.format(
        who=who,
        target=target,
        n=event.numbers,
        w=event.words,
        terms=[terms_text(terms, labels) for terms in event.sums],
        sum=[sum_text(terms, labels) for terms in event.sums],
        round=game.round_word,
        hp=game.hp_word,
        clock=f" ({clock})" if clock else "",
    )
    return text + STAND_IN_MARK if event.stand_in else text


def sentence(event: Event, state: State, labels: bool = False) -> str:
    game = state.rules.game
    who, target = (state.anyone(one).name if one else "" for one in (event.who, event.target))
    return worded(game.kinds[event.kind].gm, event, game, who, target, labels)


def lines_of(sentences: Iterable[tuple[EventKind, str]]) -> list[Line]:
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


def narrate(events: Iterable[Event], state: State, labels: bool = False) -> list[Line]:
    """The GM's lines. `state` supplies the names, and `labels` names each term of a sum."""
    return lines_of((state.rules.game.kinds[event.kind], sentence(event, state, labels)) for event in events)


def plain(line: Line) -> str:
    return "".join(phrase.text for phrase in line)
