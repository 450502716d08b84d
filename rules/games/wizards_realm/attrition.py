"""Wizards' Realm's wounds and fatigue. The tally adds `wounds`, `worst` and `start_hp`."""

from affray.rules.combat.scene import Scene
from affray.rules.dice.notation import parse_dice
from affray.rules.games.wizards_realm import kinds
from affray.rules.games.wizards_realm.sheet import profile_of
from affray.rules.model.combatant import Combatant, Effect
from affray.rules.model.rulebook import Rulebook

DANGER = 3
WOUND_TABLES = ("light_wounds", "heavy_wounds")


def _loss(rules: Rulebook, combatant: Combatant) -> tuple[int, int]:
    """What counts as lost this round, and out of how much."""
    lost = combatant.tally.get("wounds" if rules.options["wound_span"] == "turn" else "worst", 0)
    full = rules.options["wound_base"] == "full"
    return lost, combatant.max_hp if full else combatant.tally.get("start_hp", combatant.hp)


def note_change(scene: Scene, before: Combatant, wound: int) -> None:
    who, tally = before.id, before.tally
    if 0 < scene.roster[who].hp <= DANGER < before.hp:
        scene.emit(kinds.DANGER, 0, who)
    if not (scene.turn and scene.rules.options["wound_shock"]):
        return
    wounds, worst = tally.get("wounds", 0) + wound, max(tally.get("worst", 0), wound)
    scene.count_for_round(who, wounds=wounds, worst=worst, start_hp=tally.get("start_hp", before.hp))
    lost, base = _loss(scene.rules, scene.roster[who])
    has_attack = "attacked" not in tally and "shocked" not in tally
    if wound and has_attack and 2 * lost >= base and scene.roster[who].status == "active":
        scene.count_for_round(who, shocked=1)
        scene.emit(kinds.SHOCKED, 0, who)


def roll_wounds(scene: Scene) -> None:
    for combatant in [one for one in scene.active() if one.tally.get("wounds")]:
        lost, base = _loss(scene.rules, combatant)
        if 4 * lost < base:
            continue
        table, who = scene.rules.tables[WOUND_TABLES[2 * lost >= base]], combatant.id
        need = f"lost {lost} of {base}; low is better"
        face = scene.roll("wound", (scene.rules.options["wound_die"],), who, need, each=True)
        result, duration = table.at(face)
        scene.emit(kinds.WOUND_ROLL, who, 0, (lost, base, face), (), (result,), table.stand_in)
        if result == "nothing":
            continue
        dice = parse_dice(duration)
        turns = dice.plus + (
            scene.roll("turns", dice.pool, who, f"how long {result}", each=True) if dice.pool else 0
        )
        for name in result.split(" and "):
            scene.place(who, Effect(name, 1 if name == "lost initiative" else max(turns, bool(dice.pool))))


def tire(scene: Scene) -> None:
    for combatant in [one for one in scene.roster.values() if one.status != "dead"]:
        who, before = combatant.id, combatant.counters.get("fatigue", 0)
        effort = 2 if combatant.tally.get("defended", 0) >= 2 else combatant.tally.get("exerted", 0)
        count = before + effort if effort else 0
        if count != before:
            others = {name: value for name, value in combatant.counters.items() if name != "fatigue"}
            scene.change(who, counters=others | {"fatigue": count} if count else others)
        constitution = profile_of(scene.rules, combatant.sheet).attributes["constitution"]
        if count > constitution and combatant.status == "active":
            scene.emit(kinds.FATIGUE, 0, who, (count, constitution, effort))
            scene.harm(who, effort, wound=False)
