"""Commands that run the table: turns, order, options, notes and free rolls."""

from affray.rules.campaign.clock import at_pace, keep_time_left
from affray.rules.combat import turns
from affray.rules.combat.action import Action, NamedRoll, Slot
from affray.rules.combat.fight import Fight
from affray.rules.delve.turns import check_wandering_chance
from affray.rules.dice.notation import parse_multiplied
from affray.rules.errors import AffrayError
from affray.rules.model import kinds
from affray.rules.model.command import Command
from affray.rules.model.fields import Field, read_all, read_multiplied
from affray.rules.text import said


def _order(fight: Fight, command: Command) -> None:
    (who,), (other,) = command.who, command.targets
    if who == other:
        raise AffrayError(f"{fight.roster[who].name} can't be moved next to themselves.")
    after = command.text == "after"

    def move(order: turns.Order) -> turns.Order:
        rest = [one for one in order if one != who]
        rest.insert(rest.index(other) + after, who)
        return tuple(rest)

    turns.rearrange(fight, move)
    fight.emit(kinds.ORDER, who, other, words=(command.text,))


def _option(fight: Fight, command: Command) -> None:
    values = read_all(fight.game.options, command.args, "option")
    if not values:
        raise AffrayError("Say which option to change, such as: option at_zero=down")
    before, fight.rules = fight.rules.options, fight.rules.amended(values)
    if values.keys() & {"check_chance", "check_die"}:
        check_wandering_chance(fight.rules)
    if fight.usual_rules:  # the GM's own change outlasts the fight
        was, fight.usual_rules = fight.usual_rules, fight.usual_rules.amended(values)
        paces = was.rounds_per_turn, fight.usual_rules.rounds_per_turn
        fight.aside = {who: at_pace(one, *paces) for who, one in fight.aside.items()}
    if fight.between_fights:
        keep_time_left(fight, before["rounds_per_turn"], fight.rules.rounds_per_turn)
    for name, value in values.items():
        fight.emit(kinds.OPTION, words=(name.replace("_", " "), said(value)))
        if name == "initiative" and fight.round and value != before[name]:
            fight.counters = {**fight.counters, turns.NEW_INITIATIVE: 1}
            fight.emit(kinds.NEXT_ROUND)


def _skip(fight: Fight, _: Command) -> None:
    this_round = fight.round
    turns.next_turn(fight)
    while fight.round == this_round and not fight.game.can_act(fight.rules, fight.roster[fight.turn]):
        turns.next_turn(fight)


def _roll(fight: Fight, command: Command) -> None:
    fight.emit(kinds.ROLL, sums=(fight.throw_multiplied("roll", parse_multiplied(command.text)),))


ACTIONS = (
    Action("start", "Start the fight", "", lambda fight, _: turns.start(fight), may_end_round=True),
    Action("next", "Next turn", "space", lambda fight, _: turns.next_turn(fight), may_end_round=True),
    Action("skip", "Next who can still act", "tab", _skip, may_end_round=True),
    Action("round", "End the round", ">", lambda fight, _: turns.pass_round(fight), may_end_round=True),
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
    ),
    Action("option", "Change an option", "", _option, open_args="NAME=VALUE", when="always"),
    Action(
        "note",
        "Write a note",
        "N",
        lambda fight, command: fight.emit(kinds.NOTE, words=(command.text,)),
        (Slot("line", "TEXT", Field("note", "text", "anything; the players never see it")),),
        when="always",
    ),
    Action(
        "roll",
        "Roll dice",
        "r",
        _roll,
        (Slot("value", "DICE", Field("dice", "dice", "such as 3d6, d% or 3d6x10", reader=read_multiplied)),),
        rolls=(NamedRoll("roll"),),
        when="always",
    ),
)
