"""The rules core. The names below are its public interface; its modules are internal."""

from affray.rules.actions import Command
from affray.rules.engine import apply
from affray.rules.errors import AffrayError
from affray.rules.events import Event
from affray.rules.parser import parse_command
from affray.rules.rolls import SeededDice
from affray.rules.state import State

__all__ = ["AffrayError", "Command", "Event", "SeededDice", "State", "apply", "parse_command"]
