"""The commands that every game has."""

from affray.rules.verbs import health, roster, turns

COMMON_ACTIONS = (*turns.ACTIONS, *health.ACTIONS, *roster.ACTIONS)
