"""Nothing that a terminal sends for an unknown key is taken for commands."""

from random import Random

import pytest
from textual import constants, events

from affray.tui.screen.terminal import escapes, keyboard
from affray.tui.screen.terminal.keyboard import KeyParser, key_of


@pytest.fixture
def keys(monkeypatch):
    """The keys from so many reads. A number among them is a pause, in seconds."""
    now = [0.0]
    monkeypatch.setattr(keyboard, "time", type("Clock", (), {"monotonic": lambda: now[0]}))

    def read(*reads):
        parser, messages = KeyParser(), []
        for one in (*reads, 5):
            if isinstance(one, str):
                messages += parser.feed(one)
            else:
                now[0] += one
                messages += parser.tick()
        return [key_of(one) for one in messages if isinstance(one, events.Key)]

    return read


UNKNOWN = {
    "Konsole's Shift+F1": "\x1bO2P",
    "rxvt's Shift+Insert": "\x1b[2$",
    "rxvt's Ctrl+Shift+Home": "\x1b[7@",
    "the Linux console's F20": "\x1b[34~",
    "a key whose number is a letter's": "\x1b[100~",
    "xterm's Ctrl+D with modifyOtherKeys": "\x1b[27;5;100~",
    "an answer about the terminal": "\x1b[?62;4c",
    "an answer about a colour": "\x1b]11;rgb:dddd/d7d7/0000\x1b\\",
    "an answer about the version": "\x1bP>|kitty(0.31)\x1b\\",
    "a number that is no character": "\x1b[99999999999u",
    "a very long one": f"\x1b[{'1;' * 30}d",
}


@pytest.mark.parametrize("name", UNKNOWN)
def test_an_unknown_sequence_is_nothing_wherever_it_is_cut(keys, name):
    data = f"a{UNKNOWN[name]}7\r"
    assert keys(UNKNOWN[name]) == []
    for cut in range(3, len(data) + 1):
        assert keys(*filter(None, (data[:cut], data[cut:]))) == ["a", "7", "enter"], cut


def test_no_well_formed_sequence_types_a_character(keys):
    random = Random(1)
    for _ in range(1500):
        numbers = ";".join(str(random.randrange(130)) for _ in range(random.randint(1, 3)))
        sequence = f"\x1b{random.choice('[[[O')}{numbers}{random.choice('~~~ABDHPRZacdhmnqz')}"
        found = keys(sequence, "x")
        assert found[-1] == "x" and len(found) <= 2, sequence
        assert not any(len(key) == 1 or key in ("enter", "escape") for key in found[:-1]), sequence


@pytest.mark.parametrize(
    "alt_key", ["\x1bd", "\x1bd\x1bd", "\x1b\r", "\x1bP", "\x1b[", "\x1bO", "\x1b\x1b[A"]
)
def test_an_alt_key_by_itself_is_nothing(keys, alt_key):
    assert keys("N", alt_key, 0.1, "x") == ["N", "x"]


def test_escape_and_a_key_both_count_in_a_burst_or_when_they_come_apart(keys):
    assert keys("\x1bd7") == keys("\x1b", "d", "7") == ["escape", "d", "7"]
    assert keys("9\x1bd") == ["9", "escape", "d"]
    assert keys("9\x1bP") == ["9", "escape", "P"]
    assert keys("\x1b\x1b") == ["escape", "escape"]
    assert keys("\x1b", 0.1, "O") == ["escape", "O"]


def test_a_sequence_may_be_slow_or_never_end(keys):
    assert keys("\x1b[1;5", 0.3, "D") == ["ctrl+left"]
    assert keys("\x1b[1;5", 2, "d") == ["d"]


def test_known_keys_still_arrive(keys):
    assert keys("\x1b[7$", "d", "\x1b[[A", "\x1bOP", "\x1b[3~", "\x1b[Z") == [
        *("shift+home", "d", "f1", "f1", "delete", "shift+tab")
    ]


def test_the_kitty_protocol(keys):
    text = "日本語を入力する"
    assert keys(f"\x1b[0;;{':'.join(str(ord(one)) for one in text)}u") == list(text)
    assert keys("\x1b[127;2u", "\x1b[13;2u", "\x1b[97;2;65u", "\x1b[27u") == [
        "backspace",
        "enter",
        "A",
        "escape",
    ]


def test_escape_is_escape_with_the_kitty_protocol_switched_off(keys, monkeypatch):
    monkeypatch.setattr(constants, "DISABLE_KITTY_KEY", True)
    monkeypatch.setattr(escapes, "_is_known", escapes._is_known.__wrapped__)
    assert keys("\x1b") == keys("\x1b[27u") == ["escape"]
    assert keys("9\x1bd\x1b\x1b") == ["9", "escape", "d", "escape", "escape"]
    assert keys("\x1bb", "\x1b[A", "\x1b[97;2;65u", "x") == ["ctrl+left", "up", "x"]
