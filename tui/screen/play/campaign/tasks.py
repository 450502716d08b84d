"""Tasks and traps, by prompts."""

import re

from affray.rules.delve.tasks import Task, task_called, tasks_of, those_who_can, why_idle
from affray.rules.dice.notation import DIE
from affray.rules.errors import AffrayError
from affray.rules.model.chances import CHANCE
from affray.rules.model.combatant import Combatant
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import line_of
from affray.rules.text import late_pattern, plural
from affray.rules.verbs.delve import TIME_TAKEN
from affray.rules.verbs.exploring import EASIER, SECRET, TRAP_HALF, TRAP_ON, TRAP_SAVE, TRAP_THEN
from affray.tui.screen.play.campaign.exploring import those_present
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, edited, filled
from affray.tui.screen.prompts.pages import Form
from affray.tui.screen.prompts.question import Option, Question, narrowing

_WITH_THEIR_OWN_KEYS = ("door", "listen", "search")
_OR_TYPE = "Or type a task, or a chance such as 2 in 6."
_FACES = late_pattern(r"([0-9][0-9, ]*)?(.*)")
_A_TRAP = late_pattern(r"(?i)\b(?:trap(?:ped|door)?|pit|needle|dart|blade|gas|tripwire|deadfall|snare)s?\b")
_CHANCE = late_pattern(CHANCE)
_DAMAGE = late_pattern(rf"(?i)\b{DIE}(?:[-+][0-9]+)?\b|\b[0-9]+-[0-9]+(?= (?:damage|points|hp))")
_DEADLY = late_pattern(r"(?i)\bsave\b.{0,30}\bor die\b")
_TRAPS_OFFERED = 9
_LABEL_WIDTH = 28


def _faces_and_name(typed: str) -> tuple[str, str]:
    """Part such as `3 bor` into the dice that were rolled and who rolled them."""
    found = _FACES.fullmatch(typed.strip())
    assert found
    return ",".join(re.findall("[0-9]+", found[1] or "")), found[2]


def _ask_who(view: Controller, task: Task, written: str) -> None:
    able = those_who_can(view.state.rules, those_present(view), task)
    if not able:
        raise AffrayError(f"Nobody here can try {task.doing}. {view.keys['task']} takes any chance.")
    options = [Option(f"{one.name} {chance}", [one], who=one.id) for one, chance in able]
    if able[1:]:
        options.append(Option("everyone", [one for one, _ in able]))
    by_name = narrowing(options)
    inputs = [Input(EASIER), Input(TIME_TAKEN, str(task.turns)), Input(SECRET, task.secret)]

    def accept(who: list[Combatant]) -> None:
        args = edited(inputs) | {"roll": _faces_and_name(question.editor.text)[0]}
        given = {name: value for name, value in args.items() if value != ""}
        view.submit(line_of("try", who, written, args=given))

    label = task.doing.removeprefix("to ").capitalize() if task.name else "Who tries"
    time = plural(task.turns, "turn") if task.turns else "no time"
    hint = f"It takes {time}, and low rolls succeed. Type your own roll, a name, or both."
    question = Question(
        label, accept, lambda typed: by_name(_faces_and_name(typed)[1]), choices=inputs, hint=hint
    )
    view.ask(question)


def attempt(view: Controller, name: str) -> None:
    """Ask who tries the task, offering the likeliest first."""
    _ask_who(view, task_called(view.state.rules, name), name)


def trap_figures(sentence: str) -> dict[str, str]:
    """What a sentence of a room seems to say of a trap, to fill the form with. It may be nothing."""
    chance = _CHANCE.search(sentence)
    damage, is_deadly = _DAMAGE.search(_CHANCE.sub("", sentence)), _DEADLY.search(sentence)
    if not (_A_TRAP.search(sentence) and (chance or damage or is_deadly)):
        return {}
    figures = {"chance": chance[0] if chance else "always", "damage": damage[0] if damage else "0"}
    return figures | ({"then": "dead"} if is_deadly else {})


def _traps_here(view: Controller) -> list[Option]:
    """Those that the room's text tells of, or else a plain one."""
    room = view.session.dungeon.present_room(view.state)
    options = []
    for sentence in re.split(r"(?<=[.!]) ", " ".join(room.text.split()) if room else ""):
        figures = trap_figures(sentence)
        if figures:
            name = re.split(r" ?[(,:;.]", sentence)[0][:_LABEL_WIDTH]
            options.append(Option(f"spring: {name}", figures, f"{sentence} {_OR_TYPE}"))
    plain = Option(
        "spring a trap", {"chance": "2 in 6", "damage": "d6"}, f"Roll for whom it catches. {_OR_TYPE}"
    )
    return options[:_TRAPS_OFFERED] or [plain]


def _ask_about_the_trap(view: Controller, figures: dict[str, str]) -> None:
    game = view.state.rules.game
    saves = game.saves.choices if game.saves else ()
    chance = Input(Field("chance", "text", "such as 2 in 6, or always"), figures["chance"], ("always",))
    damage = Input(Field("damage", "text", "such as d6, or 0"), figures["damage"])
    names = [one.name for one in those_present(view) if not why_idle(one)]
    # One that can't miss, such as a needle, is for whoever touched it.
    victim = view.chosen().name if figures["chance"] == "always" and view.chosen().name in names else None
    others = [
        Input(TRAP_ON, victim, names),
        Input(TRAP_SAVE, saves[0] if "then" in figures and saves else None, saves),
        Input(TRAP_THEN, figures.get("then"), ("dead",)),
        Input(TRAP_HALF),
        Input(Field("roll", "text", "one for each in turn, such as 4,1", label="your rolls")),
    ]

    def accept() -> None:
        view.submit(line_of("trap", chance.value, damage.value or "0", args=filled(others)))

    view.ask(Form("A trap: it springs on the first whom it catches", [chance, damage, *others], accept))


def another_task(view: Controller) -> None:
    """Ask for a trap to spring, a task or a plain chance."""
    rules, party = view.state.rules, those_present(view)
    options = _traps_here(view)
    for task in sorted(tasks_of(rules), key=lambda one: one.name in _WITH_THEIR_OWN_KEYS):
        for one, chance in those_who_can(rules, party, task)[:1]:
            doing = task.doing.removeprefix("to ")
            options.append(Option(doing, task.name, f"{one.name} has {chance}. {_OR_TYPE}"))
    by_name = narrowing(options)

    def offer(typed: str) -> list[Option]:
        if typed[:1].isdigit():
            return [Option(typed, typed, "Any chance, such as 2 in 6 or 35%.")]
        named = [
            one
            for one in options
            if typed and isinstance(one.value, str) and one.value.startswith(typed.lower())
        ]
        return [*named, *(one for one in by_name(typed) if one not in named)]

    def accept(picked: str | dict[str, str]) -> None:
        if isinstance(picked, str):
            attempt(view, picked)
        else:
            _ask_about_the_trap(view, picked)

    view.ask(Question("Task", accept, offer))
