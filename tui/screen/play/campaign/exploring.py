"""The marching order, tasks, traps, a key's checks and travel, by prompts."""

import re
from contextlib import suppress

from affray.rules.campaign.marching import marching_order
from affray.rules.delve.tasks import Task, task_called, tasks_of, those_who_can, why_idle
from affray.rules.delve.terrain import Terrain, terrain_called, terrains_of
from affray.rules.delve.travel import miles_a_day, miles_text
from affray.rules.dice.notation import DIE
from affray.rules.errors import AffrayError
from affray.rules.model.chances import CHANCE
from affray.rules.model.combatant import Combatant
from affray.rules.model.dungeon.checks import rules_text
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import Verbatim, line_of
from affray.rules.text import fold, in_quotes, plural, quote
from affray.rules.verbs.delve import TIME_TAKEN
from affray.rules.verbs.exploring import EASIER, SECRET, TRAP_HALF, TRAP_ON, TRAP_SAVE, TRAP_THEN
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, edited, filled
from affray.tui.screen.prompts.pages import Form
from affray.tui.screen.prompts.question import Option, Question, narrowing

_ROLL = Field("roll", "text", "leave it empty for Affray to roll", label="your roll")
_WITH_THEIR_OWN_KEYS = ("door", "listen", "search")
_SPRING_A_TRAP = Option("spring a trap", None, "Roll for whom it catches. Or type a task, or such as 2 in 6.")


def _party(view: Controller) -> list[Combatant]:
    party = [one for rank in marching_order(view.state) for one in rank]
    if not party:
        raise AffrayError(f"Nobody is with the party. {view.keys['add']} adds a character.")
    return party


def _as_typed(one: Combatant) -> str:
    return one.name if re.fullmatch(r"[\w'’-]+", one.name) else quote(one.name)


def march(view: Controller) -> None:
    _party(view)
    now = " ".join(",".join(map(_as_typed, rank)) for rank in marching_order(view.state))

    def accept(text: str) -> None:
        view.submit(line_of("march", Verbatim(text or now)))

    hint = (
        "Commas join a rank, and a space begins the next, as in: ana,bor cleo. The start of a name will do, "
        f"and those left out go last. It is now: {now}"
    )
    view.ask(Question("Marching order", accept, hint=hint))


def _ask_who(view: Controller, task: Task, written: str) -> None:
    able = those_who_can(view.state.rules, _party(view), task)
    if not able:
        raise AffrayError(f"Nobody here can try {task.doing}. {view.keys['task']} takes any chance.")
    options = [Option(f"{one.name} {chance}", [one], who=one.id) for one, chance in able]
    if able[1:]:
        options.append(Option("everyone", [one for one, _ in able]))
    inputs = [Input(_ROLL), Input(EASIER), Input(TIME_TAKEN, str(task.turns)), Input(SECRET, task.secret)]

    def accept(who: list[Combatant]) -> None:
        changed = {name: value for name, value in edited(inputs).items() if value}
        view.submit(line_of("try", who, written, args=changed))

    label = task.doing.removeprefix("to ").capitalize() if task.name else "Who tries"
    time = f"It takes {plural(task.turns, 'turn')}." if task.turns else "It takes no time."
    hint = f"{time} Low rolls succeed."
    view.ask(Question(label, accept, narrowing(options), choices=inputs, hint=hint))


def attempt(view: Controller, name: str) -> None:
    """Ask who tries the task, offering the likeliest first."""
    _ask_who(view, task_called(view.state.rules, name), name)


def another_task(view: Controller) -> None:
    rules, party = view.state.rules, _party(view)
    options = []
    for task in tasks_of(rules):
        able = those_who_can(rules, party, task)
        if able:
            detail = f"{task.doing.capitalize()}: {able[0][0].name} has {able[0][1]}."
            options.append(Option(task.name, task.name, f"{detail} Or type any chance, such as 2 in 6."))
    options.sort(key=lambda one: one.value in _WITH_THEIR_OWN_KEYS)
    by_name = narrowing([_SPRING_A_TRAP, *options], details_too=True)

    def offer(typed: str) -> list[Option]:
        if typed[:1].isdigit():
            return [Option(typed, typed, "Any chance, such as 2 in 6 or 35%.")]
        return list(by_name(typed))

    def accept(name: str | None) -> None:
        if name is None:
            _trap(view)
        else:
            attempt(view, name)

    view.ask(Question("Task", accept, offer))


def _trap_in(text: str) -> dict[str, str]:
    """What a room's text seems to say of a trap, to fill the form with."""
    found = re.search(rf"(?i)(?P<chance>{CHANCE})[^.;]{{0,40}}?(?P<damage>\b{DIE}(?:[-+][0-9]+)?)\b", text)
    if found:
        return {"chance": found["chance"], "damage": found["damage"]}
    if re.search(r"(?i)\bsave\b[^.;]{0,30}\bor die\b", text):
        return {"chance": "always", "damage": "0", "then": "dead"}
    return {}


def _trap(view: Controller) -> None:
    game, room = view.state.rules.game, view.session.dungeon.present_room(view.state)
    read = _trap_in(room.text if room else "")
    saves = game.saves.choices if game.saves else ()
    chance = Input(
        Field("chance", "text", "such as 2 in 6, or always"), read.get("chance", "2 in 6"), ("always",)
    )
    damage = Input(Field("damage", "text", "such as d6, or 0"), read.get("damage", "d6"))
    names = [one.name for one in _party(view) if not why_idle(one)]
    others = [
        Input(TRAP_SAVE, saves[0] if "then" in read and saves else None, saves),
        Input(TRAP_THEN, read.get("then"), ("dead",)),
        Input(TRAP_ON, None, names),
        Input(TRAP_HALF),
        Input(Field("roll", "text", "one for each in turn, such as 4,1", label="your rolls")),
    ]

    def accept() -> None:
        view.submit(line_of("trap", chance.value, damage.value or "0", args=filled(others)))

    view.ask(Form("A trap: it springs on the first whom it catches", [chance, damage, *others], accept))


def checks(view: Controller, source: str = "") -> None:
    """Ask for the adventure's rule for wandering checks. `source` is the key's words for it."""
    campaign = view.session.campaign
    if not campaign.adventure:
        raise AffrayError("No dungeon key is open.")
    hint = "Such as: every 2 turns, 1 in 6; level 2: every turn. Left empty, the game's rule is used."
    if source:
        hint = f"A guess, from {in_quotes(source)}. Enter accepts it. Left empty, the game's rule is used."

    def accept(text: str) -> None:
        view.submit(line_of("checks", Verbatim(text or "game")))

    view.ask(Question("Checks", accept, hint=hint, text=rules_text(campaign.check_rules)))


def propose_checks(view: Controller) -> None:
    """After a key is opened, ask about the rule for checks that was read from it, if there is one."""
    from affray.saves.sessions.key_checks import checks_of  # slow to import

    campaign, dungeon = view.session.campaign, view.session.dungeon
    if campaign.check_rules and campaign.keys[campaign.adventure].checks_given is None:
        source = "the key"
        with suppress(AffrayError):
            read = checks_of(dungeon.folder / campaign.adventure, dungeon.adventure(view.state))
            source = " ".join(read.sentences)
        checks(view, source)


def _ask_for_days(view: Controller, terrain: Terrain) -> None:
    usual = view.session.campaign.days_to_go or 1
    inputs = [
        Input(Field("check", "text", "one for each day, such as 2,5,1", label="your rolls for a meeting")),
        Input(Field("lost", "text", "one for each day, such as 2,5,1", label="for getting lost")),
    ]

    def accept(days: str) -> None:
        view.submit(line_of("travel", days or usual, terrain.name, args=filled(inputs)))

    pace = miles_text(miles_a_day(view.state, terrain))
    hint = f"{pace} a day. Enter alone travels {plural(usual, 'day')}, and 0 only steps outside."
    view.ask(Question(f"Days of travel ({terrain.name})", accept, choices=inputs, hint=hint))


def travel_on(view: Controller) -> None:
    """Go on with a journey that was cut short."""
    _ask_for_days(view, terrain_called(view.state.rules, view.session.campaign.terrain))


def travel(view: Controller) -> None:
    state = view.state
    last = fold(view.session.campaign.terrain)
    options = [
        Option(
            one.name,
            one,
            f"{miles_text(miles_a_day(state, one))} a day. A meeting on {one.meeting}"
            + (f", and lost on {one.lost}." if one.lost.faces else "."),
        )
        for one in sorted(terrains_of(state.rules), key=lambda one: fold(one.name) != last)
    ]
    by_name = narrowing(options)

    def offer(typed: str) -> list[Option]:
        by_other_name = (
            one
            for one in options
            if any(name.startswith(fold(typed).rstrip("s")) for name in one.value.names)
        )
        return list(by_name(typed) or by_other_name)

    view.ask(Question("Travel through", lambda terrain: _ask_for_days(view, terrain), offer))
