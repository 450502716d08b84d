"""The commands that every game has."""

from affray.rules.verbs import (
    campaign,
    cast,
    declare,
    delve,
    exploring,
    gear,
    health,
    identify,
    money,
    rooms,
    roster,
    table,
    turns,
)

COMMON_ACTIONS = (
    *turns.ACTIONS,
    *cast.ACTIONS,
    declare.DECLARE,
    *health.ACTIONS,
    *roster.ACTIONS,
    *gear.ACTIONS,
    *money.ACTIONS,
    *identify.ACTIONS,
    *campaign.ACTIONS,
    *delve.ACTIONS,
    *rooms.ACTIONS,
    *exploring.ACTIONS,
    table.TABLE,
)
