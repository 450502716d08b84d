"""The commands that every game has."""

from affray.rules.verbs import cast, health, roster, turns

COMMON_ACTIONS = (*turns.ACTIONS, *cast.ACTIONS, *health.ACTIONS, *roster.ACTIONS)
