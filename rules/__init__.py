"""The rules core. The names below are its public interface; its modules are internal."""

from affray.rules.dice.sources import SeededDice
from affray.rules.engine import apply
from affray.rules.errors import AffrayError
from affray.rules.model.command import Command
from affray.rules.model.events import Event
from affray.rules.model.state import State
from affray.rules.syntax.parser import parse_command

__all__ = ["AffrayError", "Command", "Event", "SeededDice", "State", "apply", "parse_command"]
