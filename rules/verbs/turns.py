"""Commands that run the table: turns, order, options, notes and free rolls."""

from affray.rules.campaign.clock import at_pace, keep_time_left
from affray.rules.campaign.marching import join_the_rank_of
from affray.rules.combat import turns
from affray.rules.combat.action import Action, NamedRoll, Slot
from affray.rules.combat.scene import Scene
from affray.rules.delve.check_rules import give_check_rules
from affray.rules.delve.turns import check_wandering_chance
from affray.rules.dice.notation import parse_multiplied
from affray.rules.dice.table_dice import is_odd_dice, parse_table_dice
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.fields import Field, read_all, read_multiplied
from affray.rules.rolling.throwing import throw
from affray.rules.text import in_words


def _order(scene: Scene, command: Command) -> None:
    (who,), (other,) = command.who, command.targets
    if who == other:
        raise AffrayError(f"{scene.roster[who].name} can't be moved next to themselves.")
    after = command.text == "after"

    def move(order: turns.Order) -> turns.Order:
        rest = [one for one in order if one != who]
        rest.insert(rest.index(other) + after, who)
        return tuple(rest)

    turns.rearrange(scene, move)
    join_the_rank_of(scene, who, other)
    scene.emit(kinds.ORDER, who, other, words=(command.text,))


def _option(scene: Scene, command: Command) -> None:
    values = read_all(scene.game.options, command.args, "option")
    if not values:
        raise AffrayError("Say which option to change, such as: option at_zero=down")
    before, scene.rules = scene.rules.options, scene.rules.amended(values)
    if values.keys() & {"check_chance", "check_die"}:
        check_wandering_chance(scene.rules)
    if scene.usual_rules:  # the GM's own change outlasts the fight
        was, scene.usual_rules = scene.usual_rules, scene.usual_rules.amended(values)
        paces = was.rounds_per_turn, scene.usual_rules.rounds_per_turn
        scene.aside = {who: at_pace(one, *paces) for who, one in scene.aside.items()}
    if scene.between_fights:
        keep_time_left(scene, before["rounds_per_turn"], scene.rules.rounds_per_turn)
    for name, value in values.items():
        scene.emit(kinds.OPTION, words=(name.replace("_", " "), in_words(value)))
        if name == "initiative" and scene.round and value != before[name]:
            scene.counters = {**scene.counters, turns.NEW_INITIATIVE: 1}
            scene.emit(kinds.NEXT_ROUND)
    changes_the_checks = values.keys() & {"check_every", "check_chance", "check_die"}
    if changes_the_checks and scene.campaign and scene.campaign.check_rules:
        give_check_rules(scene, ())  # or the key's rule would hide the change


def _skip(scene: Scene, _: Command) -> None:
    this_round = scene.round
    turns.next_turn(scene)
    while scene.round == this_round and not scene.game.can_act(scene.rules, scene.roster[scene.turn]):
        turns.next_turn(scene)


def _roll(scene: Scene, command: Command) -> None:
    if is_odd_dice(command.text):
        terms = throw(scene, "roll", parse_table_dice(command.text))
    else:
        terms = scene.throw_multiplied("roll", parse_multiplied(command.text))
    scene.emit(kinds.ROLL, sums=(terms,))


def _read_dice(raw: object) -> str:
    return str(parse_table_dice(str(raw))) if is_odd_dice(str(raw)) else read_multiplied(raw)


ACTIONS = (
    Action(
        "start",
        "Start the fight",
        "",
        lambda scene, _: turns.start(scene),
        may_end_round=True,
        does="rolls initiative, which you type as party=5 foes=2",
    ),
    Action(
        "next",
        "Next turn",
        "space",
        lambda scene, _: turns.next_turn(scene),
        may_end_round=True,
        does="passes the turn",
    ),
    Action(
        "skip",
        "Next who can still act",
        "tab",
        _skip,
        may_end_round=True,
        does="passes turns until someone can act",
    ),
    Action(
        "round",
        "End the round",
        ">",
        lambda scene, _: turns.pass_round(scene),
        may_end_round=True,
        does="passes the remaining turns",
    ),
    Action(
        "order",
        "Move in the order",
        "m",
        _order,
        (
            Slot("subjects", "WHO"),
            Slot("before", "before", Field("place", "choice", choices=("before", "after"))),
            Slot("target", "OTHER"),
        ),
        when="always",
        does="moves them before, or after, another",
    ),
    Action(
        "option",
        "Change an option",
        "",
        _option,
        open_args="NAME=VALUE",
        when="always",
        does="changes an option",
    ),
    Action(
        "note",
        "Write a note",
        "N",
        lambda scene, command: scene.emit(kinds.NOTE, words=(command.text,)),
        (Slot("line", "TEXT", Field("note", "text", "anything; the players never see it")),),
        when="always",
        does="writes a note that the players never see",
    ),
    Action(
        "roll",
        "Roll dice",
        "r",
        _roll,
        (Slot("value", "DICE", Field("dice", "dice", "such as 3d6, d%, d66 or 3d6x10", reader=_read_dice)),),
        rolls=(NamedRoll("roll"),),
        when="always",
        does="rolls dice such as 3d6, d66 or 3d6x10",
    ),
)
