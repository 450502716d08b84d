"""Tasks, such as forcing a door: who can try one, with what chance, and the roll."""

import re
from functools import lru_cache
from typing import NamedTuple

from affray.rules.combat.readiness import unable
from affray.rules.combat.scene import Scene
from affray.rules.combat.traits import is_absent, traits_of
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.chances import Chance, parse_chance
from affray.rules.model.combatant import Combatant
from affray.rules.model.events import Term
from affray.rules.model.fields import by_keyword
from affray.rules.model.rulebook import Rulebook
from affray.rules.text import in_quotes, keyword, listed

_SCORES = re.compile(r"(.+?) ([0-9]{1,3})(?: ?- ?([0-9]{1,3})|(\+))?")
_ANY_SCORE = 1_000


class Clause(NamedTuple):
    """The chance of those whom one of its words fits, or with no words, of any character."""

    words: tuple[str, ...]  # a class, race, kind or tag; or a score, as in `strength 13-15`
    chances: tuple[Chance, ...]  # by level, and the last serves for all higher ones


class Task(NamedTuple):
    name: str
    doing: str  # worded to follow "tries"
    clauses: tuple[Clause, ...]
    turns: int
    secret: bool
    stand_in: bool


@lru_cache(maxsize=256)
def parse_clauses(text: str) -> tuple[Clause, ...]:
    """Read such as `1 in 6; dwarf or elf: 2 in 6; strength 16+: 3 in 6; thief: 15, 20, 25%`."""
    clauses = []
    for part in text.split(";"):
        who, _, figures = part.rpartition(":")
        earlier, _, last = figures.rpartition(",")
        # In `15, 20, 25%` only the last figure names the die, which the bare ones share.
        of_the_die = last.strip().lstrip("0123456789")
        written = [one + of_the_die if one.strip().isdigit() else one for one in earlier.split(",") if one]
        words = filter(None, map(str.strip, re.split(r",| or ", who)))
        clauses.append(Clause(tuple(words), tuple(map(parse_chance, (*written, last)))))
    return tuple(clauses)


def tasks_of(rules: Rulebook) -> list[Task]:
    table = rules.tables["tasks"]
    return [
        Task(name, f"to {doing or name}", parse_clauses(chance), turns, secret, table.stand_in)
        for name, (doing, chance, turns, secret) in table.rows.items()
    ]


def task_called(rules: Rulebook, text: str) -> Task:
    """The task with that name, or a plain chance. Raises AffrayError, with the choices."""
    tasks = tasks_of(rules)
    for task in tasks:
        if keyword(task.name).removesuffix("s") == keyword(text).removesuffix("s"):
            return task
    if text[:1].isdigit():
        chance = parse_chance(text)
        # Only the GM knows what it stands for, so its result is secret until they say otherwise.
        return Task("", "something", (Clause(("anyone",), (chance,)),), 0, True, False)
    raise AffrayError(
        f"There is no task {in_quotes(text)}. Use {', '.join(task.name for task in tasks)}, "
        'or a chance such as "2 in 6" or 35%.'
    )


def _fits(rules: Rulebook, one: Combatant, word: str) -> bool:
    """Whether a clause's word, such as `dwarf` or `strength 16+`, is true of them."""
    scores = _SCORES.fullmatch(word)
    field = by_keyword(rules.game.fields).get(keyword(scores[1])) if scores else None
    if scores and field:
        score = one.sheet.get(field.name, field.default)
        highest = _ANY_SCORE if scores[4] else int(scores[3] or scores[2])
        return isinstance(score, int) and int(scores[2]) <= score <= highest
    what_they_are = ("anyone", one.sheet.get("profession", ""), one.sheet.get("race", ""), one.kind)
    return keyword(word) in (*map(keyword, what_they_are), *traits_of(rules, one.sheet).tags)


def chance_of(rules: Rulebook, one: Combatant, task: Task) -> Chance | None:
    """Their chance by the last clause that fits them, or None if they can't try it."""
    traits = traits_of(rules, one.sheet)
    for clause in reversed(task.clauses):
        is_for_all = not clause.words and "animal" not in traits.tags
        if is_for_all or any(_fits(rules, one, word) for word in clause.words):
            level = min(max(1, traits.hit_dice.whole), len(clause.chances))
            chance = clause.chances[level - 1]
            return chance._replace(stand_in=chance.stand_in or task.stand_in)
    return None


def why_idle(one: Combatant) -> str | None:
    """Why they can try nothing just now, worded to follow their name."""
    return "is absent" if is_absent(one) else unable(one)


def those_who_can(rules: Rulebook, party: list[Combatant], task: Task) -> list[tuple[Combatant, Chance]]:
    """Each who can try it now, with their chance. The likeliest comes first."""
    chances = ((one, chance_of(rules, one, task)) for one in party if not why_idle(one))
    return sorted(((one, chance) for one, chance in chances if chance), key=lambda pair: -pair[1].likelihood)


def _refusal(scene: Scene, one: Combatant, task: Task) -> AffrayError:
    rules = scene.rules
    allies = [other for other in scene.roster.values() if other.side == one.side]
    others = listed(other.name for other, _ in those_who_can(rules, allies, task))
    theirs = ", ".join(other.name for other in tasks_of(rules) if chance_of(rules, one, other))
    return AffrayError(
        f"{one.name} can't try {task.doing}. {others or 'Nobody here'} can. "
        f'Give {one.name} {theirs + ", or " if theirs else ""}a chance such as "2 in 6".'
    )


def attempt_task(scene: Scene, who: int, task: Task, mod: int) -> None:
    """Roll the task and log it. A secret roll is the GM's, and the players learn only of the attempt."""
    one = scene.roster[who]
    chance = chance_of(scene.rules, one, task)
    if chance is None:
        raise _refusal(scene, one, task)
    needed = (Term(chance.faces), Term(mod, "mod"))
    need = f"needs {chance.faces + mod} or less"
    if task.secret:
        asked = scene.rules.options["own_dice"]
        roll = scene.roll("roll", (chance.sides,), need=f"{one.name} {need}", each=True, asked=asked)
        scene.emit(kinds.TRIES, who, words=(task.doing,))
        success, failure = kinds.SUCCEEDS_SECRETLY, kinds.FAILS_SECRETLY
    else:
        roll = scene.roll("roll", (chance.sides,), who, need, each=True)
        success, failure = kinds.SUCCEEDS, kinds.FAILS
    kind = success if roll <= chance.faces + mod else failure
    scene.emit(kind, who, 0, (roll, chance.sides), (needed,), (task.doing,), chance.stand_in)
