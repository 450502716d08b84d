"""The commands for the marching order, tasks, traps, a key's checks and travel."""

import re
from collections import Counter

from affray.rules.campaign.marching import marching_order, order_text, set_marching_order
from affray.rules.combat.action import FORCE, SUBJECTS, Action, NamedRoll, Slot
from affray.rules.combat.scene import Scene
from affray.rules.combat.upkeep import ROUND_ROLLS
from affray.rules.delve import turns
from affray.rules.delve.check_rules import give_check_rules, parse_check_rules
from affray.rules.delve.lengths import read_length, rolled_length
from affray.rules.delve.tasks import attempt_task, task_called, why_idle
from affray.rules.delve.terrain import terrain_called
from affray.rules.delve.traps import Trap, spring
from affray.rules.delve.travel import travel
from affray.rules.dice.notation import parse_multiplied
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.chances import CHANCE, parse_chance
from affray.rules.model.combatant import Status
from affray.rules.model.command import Command
from affray.rules.model.durations import DAY
from affray.rules.model.effects import effect_from
from affray.rules.model.fields import Field, read_multiplied
from affray.rules.party.hooks import campaign_of
from affray.rules.text import in_quotes, keyword, late_pattern, listed
from affray.rules.verbs.delve import CHECK_ROLLS, TIME_TAKEN, WANDER_ROLLS
from affray.rules.verbs.health import label_and_values

EASIER = Field("mod", "number", "added to the chance, so a plus helps", 0)
SECRET = Field("secret", "flag", "the players are not told the result")
TRAP_SAVE = Field("save", "name", "the kind of saving throw, if there is one")
TRAP_THEN = Field("then", "name", "dead, or an effect such as asleep for 3 turns")
TRAP_HALF = Field("half", "flag", "a save halves the damage")
TRAP_ON = Field("on", "combatants", "those at risk, if not the whole party")
_TRAP_DAMAGE = Field("damage", "dice", reader=read_multiplied)
_FATES: dict[str, Status] = {
    "dead": "dead",
    "die": "dead",
    "death": "dead",
    "down": "down",
    "captured": "captured",
}
_TRAP = late_pattern(rf"(?P<chance>{CHANCE}|always),? (?P<damage>.+)", re.I)
_JOURNEY = late_pattern(r"(?P<length>[-0-9d+.]*[0-9] ?(?:days?|weeks?)?)(?: (?P<terrain>.+))?", re.I)
_BEFORE_A_TERRAIN = late_pattern(r"^(?:(?:in|on|by|through|over|across|of|the) )+", re.I)


def _march(scene: Scene, command: Command) -> None:
    twice = [scene.roster[who].name for who, count in Counter(command.who).items() if count > 1]
    if twice:
        raise AffrayError(f"{listed(twice)} can't be in two ranks. Name each just once.")
    others = [who for who in scene.order if who not in command.who]
    set_marching_order(scene, [*command.args["ranks"], others])
    ranks = marching_order(scene.state())
    if not ranks:
        raise AffrayError("No member of the party is alive and present.")
    scene.emit(kinds.MARCHING, words=(order_text(ranks),))


def _try(scene: Scene, command: Command) -> None:
    task = task_called(scene.rules, command.text)
    task = task._replace(secret=command.args.get(SECRET.name, task.secret))
    time = command.args.get(TIME_TAKEN.name, str(task.turns))
    if time != "0" and not scene.between_fights:
        raise AffrayError("That takes longer than a round. To roll it in a fight, add time=0.")
    for who in command.who:
        reason = why_idle(scene.roster[who])
        if reason:
            scene.forbid(command, f"{scene.roster[who].name} {reason}")
        attempt_task(scene, who, task, command.args.get(EASIER.name, 0))
    if time != "0":
        turns.spend(scene, rolled_length(scene, read_length(time)), "working")


def _saving_throw(scene: Scene, text: str) -> tuple[str, str]:
    """The kind of save and its die, from such as `poison`, `12` or `poison,12`."""
    parts = [part.strip() for part in text.split(",") if part.strip()]
    faces = [part for part in parts if re.fullmatch("[0-9]{1,7}", part)]
    words = [part for part in parts if part not in faces]
    saves = scene.game.saves
    if not parts:
        return "", ""
    if saves is None:
        raise AffrayError(f"{scene.game.title} has no saving throws.")
    if len(faces) > 1 or len(words) > 1:
        raise AffrayError("save: give its kind, its die or both, as in save=poison,12.")
    return saves.read(words[0]) if words else saves.choices[0], "".join(faces)


def _trap(scene: Scene, command: Command) -> None:
    found, args = _TRAP.fullmatch(command.text), command.args
    if found is None:
        raise AffrayError(
            f'{in_quotes(command.text)} is no chance and damage. Write such as: trap "2 in 6" d6, '
            "or: trap always 0 save=poison then=dead"
        )
    damage = parse_multiplied(_TRAP_DAMAGE.read(found["damage"]))
    if not damage.dice.pool and damage.dice.plus < 0:
        raise AffrayError(f"A trap's damage is 0 or more, not {damage.dice.plus}.")
    save, save_roll = _saving_throw(scene, args.get(TRAP_SAVE.name, ""))
    trap = Trap(parse_chance(found["chance"]), damage, save, save_roll, args.get(TRAP_HALF.name, False))
    then = args.get(TRAP_THEN.name)
    if then and keyword(then) in _FATES:
        trap = trap._replace(status=_FATES[keyword(then)])
    elif then:
        trap = trap._replace(effect=effect_from(*label_and_values(Command("effect", text=then))))
    marching = [one.id for rank in marching_order(scene.state()) for one in rank]
    walkers = [who for who in args.get(TRAP_ON.name, marching) if scene.roster[who].status == "active"]
    if not walkers:
        raise AffrayError("Nobody is on their feet to spring it.")
    spring(scene, trap, walkers)


def _checks(scene: Scene, command: Command) -> None:
    if not campaign_of(scene).adventure:
        raise AffrayError("No dungeon key is open. For every dungeon, change the option check_every.")
    give_check_rules(scene, parse_check_rules(command.text.replace('"', "")))


def _travel(scene: Scene, command: Command) -> None:
    found = _JOURNEY.fullmatch(command.text)
    if found is None:
        raise AffrayError(
            f"{in_quotes(command.text)} must begin with a number of days, as in: travel 3 forest"
        )
    name, last = found["terrain"] or "", campaign_of(scene).terrain
    if not name and scene.rules.tables["terrain"].label(last):
        name = last
    terrain = terrain_called(scene.rules, _BEFORE_A_TERRAIN.sub("", name))
    days = 0
    if not re.fullmatch("0+[ a-z]*", found["length"].lower()):
        days = rolled_length(scene, read_length(found["length"], "day")).seconds // DAY
    travel(scene, command, days, terrain)


ACTIONS = (
    Action(
        "march",
        "Marching order",
        "",
        _march,
        (Slot("ranks", "RANKS", several=True),),
        when="between fights",
        does="sets the marching order, one rank to a word",
    ),
    Action(
        "try",
        "Try a task",
        "",
        _try,
        (SUBJECTS, Slot("value", "TASK", Field("task", "name", table="tasks"))),
        (EASIER, TIME_TAKEN, SECRET, FORCE),
        (NamedRoll("roll", each=True), *CHECK_ROLLS),
        when="always",
        needs=("tables in a dungeon",),
        does="rolls a task, or a chance such as 35%",
    ),
    Action(
        "trap",
        "Spring a trap",
        "",
        _trap,
        (Slot("value", "CHANCE DAMAGE", Field("trap", "name")),),
        (TRAP_SAVE, TRAP_THEN, TRAP_HALF, TRAP_ON),
        (NamedRoll("roll", each=True), NamedRoll("damage"), NamedRoll("lasts")),
        when="between fights",
        does="springs a trap on the first whom it catches",
    ),
    Action(
        "checks",
        "The key's checks",
        "",
        _checks,
        (Slot("line", "RULE"),),
        when="between fights",
        needs=("tables",),
        does="sets the key's rule for checks. RULE may be no checks, or game",
    ),
    Action(
        "travel",
        "Travel",
        "",
        _travel,
        (Slot("value", "DAYS [TERRAIN]", Field("journey", "name")),),
        (FORCE,),
        rolls=(NamedRoll("check", each=True), NamedRoll("lost", each=True), *ROUND_ROLLS, *WANDER_ROLLS),
        when="between fights",
        needs=("tables for wanderers",),
        does="travels overland. travel 0 only steps outside",
    ),
)
