"""Sessions that were cut short, garbled or written by a later Affray."""

from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from affray.rules import AffrayError
from affray.saves.journal.step_format import MARKER
from affray.saves.sessions.reading import parse_saved
from tests.fights import creature, warrior, write_encounter

FILE = Path("fight.session.toml")


def parse_session(path, data):
    return parse_saved(path, bytearray(data))


@pytest.fixture
def data(cli):
    path = write_encounter("odnd", warrior(profession="fighter"), creature("Ssú"))
    cli("do", path, "start", "attack ana ssu hit=19", "damage ana 3", "next")
    return FILE.read_bytes()


@pytest.mark.slow
def test_a_cut_anywhere_keeps_every_whole_step_before_it(data):
    whole, first = parse_session(FILE, data).history, data.index(MARKER)
    ends = [first + whole.steps.length(number) - 1 for number in range(1, 5)]
    for cut in range(first, len(data) - 1):
        saved = parse_session(FILE, data[:cut])
        kept = sum(end <= cut for end in ends)
        assert saved.history.state == whole.state_at(kept), cut
        assert len(saved.history) == kept and "dropped" in saved.damage, cut


@pytest.mark.slow
def test_a_cut_in_the_header_is_never_misread(data):
    for cut in range(0, data.index(MARKER) - 1, 31):
        with pytest.raises(AffrayError, match="damaged before its first step"):
            parse_session(FILE, data[:cut])


def test_an_altered_outcome_counts_as_damage(data):
    saved = parse_session(FILE, data.replace(b'[1,"hp",17]', b'[1,"hp",18]'))
    assert "2 whole steps recovered; steps 3 to 4 were dropped" in saved.damage


def test_the_damaged_file_is_kept_and_play_goes_on(cli, data):
    FILE.write_bytes(data[:-30] + bytes(30))
    assert "step 4 was dropped" in cli("show", FILE).err
    assert not list(Path().glob("*kept*"))
    assert "kept as fight.kept-1" in cli("do", FILE, "next").err
    assert Path("fight.kept-1.session.toml").read_bytes() == data[:-30] + bytes(30)
    assert cli("check", FILE).err == ""


def test_a_newer_format_is_refused_untouched(cli, data):
    newer = data.replace(b"format = 4", b"format = 5")
    FILE.write_bytes(newer)
    for arguments in (("do", "fight.toml", "next"), ("show", FILE), ("check", FILE)):
        assert "newer Affray" in cli(*arguments, expect=1).err
    assert FILE.read_bytes() == newer


@pytest.mark.slow
def test_no_flip_in_the_header_goes_unnoticed(data):
    whole, random, noticed = parse_session(FILE, data), Random(1), 0
    places = [*range(55, 130), *random.sample(range(data.index(MARKER)), 400)]
    for place in places:
        flipped = data[:place] + bytes([data[place] ^ 1 << random.randrange(3)]) + data[place + 1 :]
        with suppress(AffrayError):
            saved = parse_session(FILE, flipped)
            noticed += bool(saved.damage)
            assert saved.damage or (saved.history.state, saved.heading) == (
                whole.history.state,
                whole.heading,
            )
    assert noticed > 20


def test_an_altered_command_counts_as_damage(data):
    assert (
        "steps 3 to 4 were dropped"
        in parse_session(FILE, data.replace(b"damage ana 3", b"damage ana 2")).damage
    )
