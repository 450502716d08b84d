"""Corrections on screen, and what a GM who never opens the command line meets."""

import re

import pytest

from tests.fights import creature, warrior, write_encounter
from tests.tui.screen.playing import playing


@pytest.fixture
def path():
    return write_encounter("ept", warrior(real_dice=True), warrior("Bor", max_hp=30), creature(hp=4))


async def test_a_line_of_the_log_is_corrected_after_seeing_what_follows(path):
    async with playing(path) as screen:
        await screen.press(" a⏎10⏎  .<miss⏎⏎11⏎4⏎")
        assert "Thug: 4/4 → 0/4, dead" in screen.text and screen["Thug"].hp == 4
        await screen.press("⏎")
        assert screen["Thug"].status == "dead" and "hits Thug: 11" in screen.pane("log")
        await screen.press("u")
        assert screen["Thug"].hp == 4 and "misses" in screen.pane("log")


async def test_healing_someone_by_name_takes_five_keys_and_its_undoing_is_told(path):
    async with playing(path) as screen:
        await screen.press("h5 b⏎")
        assert screen["Bor"].hp == 25
        await screen.press("u")
        assert "Undone: Bor heals 5" in screen.text


@pytest.mark.parametrize("keys", ["a", "a⇥", "d", "e", "=", "i", "n⏎", "n↓⏎", "D⏎", "F⏎", "H", "s"])
async def test_no_field_name_or_command_syntax_shows(path, keys):
    async with playing(path) as screen:
        await screen.press(f" {keys}")
        assert not re.search(r"[a-z]_[a-z]|[a-z]=|\b(mod|nospill|true|hd|ac)\b", screen.text)


async def test_with_no_foe_a_friend_is_not_suggested(path):
    async with playing(path) as screen:
        await screen.press(" d9 t⏎a")
        assert "No foe of Ana is standing" in screen.text
        await screen.press("!")
        assert "[Bor]" in screen.text


async def test_a_tie_for_initiative_is_told():
    path = write_encounter("ept", warrior(real_dice=True), creature(real_dice=True), initiative="side")
    async with playing(path) as screen:
        await screen.press(" 3⏎3⏎")
        assert "again after a tie" in screen.pane("controller")
        await screen.press("5⏎2⏎")
        assert "A tie, so again: party 5, foes 2." in screen.pane("log")
