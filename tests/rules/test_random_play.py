"""Random commands, with saving, reloading, undoing and redoing along the way, reach the same state."""

from random import Random

import pytest

from affray.rules import AffrayError
from affray.rules.history.audit import differences
from affray.rules.history.playback import playback_for
from affray.saves import open_session
from tests.fights import RULESETS, seeded_demo
from tests.pace import first_quick
from tests.random_play import random_line


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3))])
@pytest.mark.parametrize("ruleset", first_quick(RULESETS))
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
        playback = playback_for(interrupted.history, players)
        assert playback.recap().outcome
        assert any(playback.lines(number) for number in playback.timeline.stops[1:])
    straight.close()
    interrupted.close()
