import subprocess
import sys

import pytest

from affray.rules import limits
from affray.saves.sessions.reading import read_fight
from tests.fights import creature, warrior, write, write_encounter
from tests.pace import first_quick
from tests.terminal import AFFRAY

HEAD = 'ruleset = "ept"\n'
ONE = HEAD + '[[combatant]]\nname = "A"\nhd = 1\n'
CHAIN = "".join(f'[[combatant]]\nname = "L{n}"\nfrom = "L{n + 1}"\n' for n in range(30))
OVERSIZED = {
    "count": (ONE + "count = 1000000000", "5,000"),
    "entries": (HEAD + '[[combatant]]\nname = "A"\n' * 5001, "5,000"),
    "total": (ONE + 'count = 5000\n[[combatant]]\nname = "B"\nhd = 1', "5,000"),
    "hp": (ONE + "hp = 100001", "100,000"),
    "dice": (ONE + 'damage = "1001d6"', "1,000 dice"),
    "integer": (ONE + "hp = " + "9" * 50_000, "far too long"),
    "brackets": (HEAD + "a = " + "[" * 100_000, "nested"),
    "dots": (HEAD + "a." * 100_000 + "a = 1", "nested"),
    "text": (ONE + f'notes = "{"x" * 10_001}"', "10,000"),
    "chain": (HEAD + CHAIN, "chain is over the limit"),
    "size": (HEAD + "#" * limits.INPUT_BYTES, "4 MiB"),
    "steps": ("format = 1\n" + "\n[[step]]\n" * 200_001, "200,000 steps"),
}


def under_a_memory_cap(*arguments):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    return subprocess.run([AFFRAY, *arguments], capture_output=True, text=True, preexec_fn=cap, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
@pytest.mark.parametrize("kind", first_quick(OVERSIZED))
def test_past_a_limit_the_refusal_is_clear_under_a_memory_cap(kind):
    text, message = OVERSIZED[kind]
    result = under_a_memory_cap("check", write("big.toml", text))
    assert result.returncode == 1
    assert message in result.stderr and "Traceback" not in result.stderr


def test_the_limits_themselves_are_allowed(cli):
    path = write_encounter("ept", warrior(damage="1000d6"), creature(count=4999, hp=100_000))
    cli("do", path, "attack ana thug4999 hit=19", "round")
    assert len(read_fight(path)[0].history.state.combatants) == 5000


@pytest.mark.parametrize("limit, value", [("STEPS", 5), ("SESSION_BYTES", 20_000)])
def test_affray_never_writes_a_session_that_it_would_refuse(cli, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    path = write_encounter("ept", warrior(), creature())
    assert "limit" in cli("do", path, *["next"] * 200, expect=1).err
    assert "OK" in cli("check", "fight.session.toml").out
    cli("do", path, "undo")
