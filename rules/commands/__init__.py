"""The commands that every game has."""

from affray.rules.commands import flow, health, roster

COMMON_ACTIONS = (*flow.ACTIONS, *health.ACTIONS, *roster.ACTIONS)
