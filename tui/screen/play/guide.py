"""The next thing to press, for a GM who is learning on a first delve."""

from affray.rules.combat.traits import traits_of
from affray.rules.game import game_of
from affray.rules.party.experience import is_due
from affray.rules.party.spoils import lying_here
from affray.rules.verbs.cast import usable_things
from affray.tui.screen.play.availability import why_not
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.play.flows.powers import light_for_the_dark


def _in_a_fight(view: Controller) -> str:
    state, keys = view.state, view.keys
    if state.is_fight_over():
        if not any(map(state.rules.is_players, state.sides_fighting())):
            return f"{keys['settle']} ends the fight, or {keys['undo']} undoes a step."
        return f"{keys['settle']} gives out experience and treasure."
    if not state.round:
        return f"{keys['next']} rolls for who goes first."
    actor, game = view.actor(), game_of(state.rules)
    if game.attack_spent(state.rules, actor):
        return f"{keys['skip']} passes to the next who can act."
    if why_not(view, "attack"):
        in_melee = (one for one in game.actions if one.verb in game.melee_verbs)
        remedy = next((one for one in in_melee if not why_not(view, one.verb)), None)
        if remedy:
            return f"{keys[remedy.verb]} ({remedy.title}) lets {actor.name} attack again."
        return f"{keys['next']} passes. {why_not(view, 'attack')}"
    if not state.rules.is_players(actor.side):
        return f"{keys['group']} and then enter twice makes all the monsters' attacks."
    if traits_of(state.rules, actor.sheet).rear:
        return f"{keys['cast']} casts a spell, {keys['shoot']} shoots, or {keys['next']} passes."
    return f"{keys['attack']} and then enter makes {actor.name}'s attack."


def _between_fights(view: Controller) -> str:
    state, keys, campaign = view.state, view.keys, view.session.followed_campaign
    room = view.session.dungeon.present_room(state)
    members = state.combatants.values()
    active = [one for one in members if one.status == "active"]
    if not active:
        return f"{keys['undo']} undoes a step, and {keys['fights']} goes back to the start screen."
    if not state.sides_fighting():
        return f"{keys['wait']} passes a turn, as nobody can act. {keys['undo']} undoes a step."
    if campaign.meeting and campaign.meeting.pursuing:
        return f"{keys['leave']} rolls whether they follow, or {keys['choose']} turns to fight them."
    if campaign.meeting:
        return f"{keys['choose']} fights them. If the chance is poor, {keys['leave']} gets past them."
    light = light_for_the_dark(view)
    if light:
        return f"{keys['cast']} and then enter lights a {light[1].name.lower()}."
    if room and not campaign.is_looted(room.number) and not view.session.dungeon.still_in(state, room):
        held = campaign.corrected(room)
        if held.treasure or held.gear:
            return f"{keys['treasure']} and then enter takes what is here."
    if lying_here(state.rules, campaign):
        return f"{keys['share_out']} shares out what was found. Press a member's number for each."
    if any(is_due(state.rules, one) for one in members):
        return f"{keys['advance']} gives the new level."
    if campaign.outdoors:
        return f"{keys['rest']} rests, and {keys['fights']} goes back to the start screen."
    if any(2 * one.hp < one.max_hp for one in active):
        can_heal = any(thing.heal for one in active for thing in usable_things(state.rules, one))
        potion = f" {keys['cast']} uses a potion," if can_heal else ""
        return f"{keys['choose']} goes on,{potion} and {keys['travel']} heads home."
    return f"{keys['choose']} lists the rooms, and enter again goes to one."


def next_step(view: Controller) -> str:
    """Say what to press now."""
    return _between_fights(view) if view.state.between_fights else _in_a_fight(view)
