"""Asking which side a character joins."""

from affray.rules.syntax.character_line import leaves_the_side_open
from affray.rules.syntax.parser import unquoted
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.question import Question, words


def submit_with_a_side(view: Controller, line: str) -> None:
    """Run the line. If it adds a character to a fight and names no side, ask for one first."""
    state = view.state
    verb, _, rest = line.strip().partition(" ")
    character = unquoted(rest)
    if state.campaign or verb.lower() != "add" or not leaves_the_side_open(state.rules, character):
        view.submit(line)
        return

    party = state.rules.options["players_side"]
    others = [one.side for one in state.combatants.values() if not state.rules.is_players(one.side)]
    # While there is nobody to fight, the GM is still typing in the party.
    sides = [*others, party] if others else [party, "foes"]

    def accept(side: str) -> None:
        view.submit(f"add {character}; side {side}")

    name = character.partition(":")[0].strip()
    offer = words(list(dict.fromkeys(sides)), free=True)
    view.ask(Question(f"{name}'s side", accept, offer, hint="Pick a side, or type a new one."))
