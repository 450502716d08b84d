"""A combatant in the words that a module would print."""

from affray.rules.combat.entries import sheet_of
from affray.rules.game import AnyGame
from affray.rules.model.combatant import Sheet
from affray.rules.model.command import Entry


def traits_text(sheet: Sheet) -> list[str]:
    """Describe each special trait on a sheet in a few words."""

    def words(name: str, joint: str = ", ") -> str:
        return joint.join(sheet.get(name, ()))

    if "regenerate_except" in sheet:
        but = f", but not from {words('regenerate_except', ' or ')}"
    else:
        but = ""
    told = {
        "tags": words("tags"),
        "weapon_type": f"{words('weapon_type', ' and ')} weapon",
        "harmed_only_by": f"harmed only by {words('harmed_only_by', ' or ')} weapons",
        "half_from": f"half damage from {words('half_from', ' or ')}",
        "always_saves": f"always saves against {words('always_saves')}",
        "surprises": f"surprises on 1 to {sheet.get('surprises')}",
        "immune": f"immune to {words('immune')}",
        "regenerate": f"regenerates {sheet.get('regenerate')} a round{but}",
        "rises": f"rises again after {sheet.get('rises')}",
        "escapes": "escapes when it would fall",
    }
    return [text for name, text in told.items() if sheet.get(name)]


def entry_line(game: AnyGame, entry: Entry) -> str:
    """Write an entry as a stat line, with its powers and traits."""
    if "hp" in entry:
        points = [f"{game.hp_word.lower()} {entry['hp']}"]
    else:
        points = []
    stats = game.stat_line(sheet_of(game, entry))
    return "; ".join([*stats[:2], *points, *stats[2:], *entry.get("powers", ()), *traits_text(entry)])
