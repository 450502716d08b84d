"""Random commands, with saving, reloading, undoing and redoing along the way, reach the same state."""

from random import Random

import pytest

from affray.rules import AffrayError
from affray.saves import open_session
from affray.saves.audit import differences
from affray.saves.story import Story
from tests.fights import RULESETS, seeded_demo

TEMPLATES = [
    *["next", "attack {a} {b}", "attack {a} {b} force"] * 4,
    *["round", "skip", "reroll", "surprise", "roll 2d6", "note {a}", "attack @foes @party"],
    *["shoot {a} {b} range=long", "capture {a} {b}", "punch {a} {b} dodge", "wrestle {a} {b}", "pickup {a}"],
    *["save {a} spells", "save {a} luck", "morale ssu force", "damage {a},{b} d6", "heal {a} 2d6"],
    *["effect {a} stunned turns={n}", "effect {a} blessed attack=1 defense={n}", "clear {a} blessed"],
    *["add Extra count={n} hd=1", "add Extra hp=3d6", "remove {a}", "order {a} before {b}"],
    *["set {a} hp={n}", "set {a} status=fled", "set {a} hidden=true side=party", "set {a} name=Renamed{n}"],
    *["set {a} strength={n}", "set {a} ac=3", "option at_zero=down", "option initiative=individual"],
]


def random_line(random, state):
    names = [f'"{one.name}"' for one in state.combatants.values()] or ["nobody"]
    return random.choice(TEMPLATES).format(
        a=random.choice(names), b=random.choice(names), n=random.randint(1, 4)
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("ruleset", RULESETS)
def test_interruptions_change_nothing(ruleset, seed):
    random, path = Random(seed), seeded_demo(ruleset, seed)
    straight, interrupted = open_session(seeded_demo(ruleset, seed, "straight.toml")), open_session(path)
    states = [straight.state]
    for _ in range(150):
        line = random_line(random, straight.state)
        try:
            events = straight.run(line)
        except AffrayError:
            with pytest.raises(AffrayError):
                interrupted.run(line)
            continue
        states[straight.history.position :] = [straight.state]
        assert interrupted.run(line) == events
        back = random.randint(0, min(len(states) - 1, random.choice((0, 3, 40))))
        for _ in range(back):
            interrupted.run("undo")
        if random.random() < 0.2:
            interrupted.save()
            interrupted.close()
            interrupted = open_session(path)
        assert interrupted.state == states[-1 - back]
        for _ in range(back):
            interrupted.run("redo")
        assert interrupted.state == straight.state
    assert len(states) > 60
    assert list(differences(interrupted.history)) == []
    for players in (False, True):
        story = Story(interrupted.history, players)
        assert story.recap().outcome
        assert any(story.lines(number) for number in story.timeline.stops[1:])
    straight.close()
    interrupted.close()
