"""What the players' screens show of a fight or a campaign."""

from msgspec import Struct

from affray.rules.history.history import History
from affray.rules.history.playback import PlayersPlayback
from affray.rules.log.narration import Line, plain
from affray.rules.log.player_view import PlayerView, RollCall, party_view
from affray.rules.model import kinds

_STORY_LINES, _LOG_LINES = 24, 12
Story = tuple[tuple[str, ...], ...]  # the lines of each step, the latest step last


class PlayersDisplay(Struct, frozen=True):
    """All that the terminal view and the page are given."""

    title: str
    view: PlayerView
    between_fights: bool = True
    story: Story = ()
    roll: RollCall | None = None
    playback: PlayersPlayback | None = None

    def latest_lines(self) -> list[str]:
        """The lines of as many of the latest steps as fit whole, and always those of the last."""
        lines: list[str] = []
        for step in reversed(self.story):
            if lines and len(lines) + len(step) > _LOG_LINES:
                break
            lines[:0] = step
        return lines


WAITING = PlayersDisplay("Waiting for the GM", PlayerView(0, "Between fights", "", "", None, (), ()))


def _is_only_a_wait(lines: list[Line]) -> bool:
    return all(phrase.kind == kinds.WAITED.name for line in lines for phrase in line)


def _latest_story(playback: PlayersPlayback) -> Story:
    """The latest steps that the players saw. An unseen one doesn't count, or it would shorten the story."""
    steps: list[tuple[str, ...]] = []
    length, waited = 0, False
    for number in range(playback.end, playback.first, -1):
        lines = playback.lines(number)
        if not lines:
            continue
        waited_after, waited = waited, _is_only_a_wait(lines)
        if not (waited and waited_after):  # of several waits in a row, the last tells the time
            steps.append(tuple(map(plain, lines)))
        length += len(lines)
        if length >= _STORY_LINES:
            break
    return tuple(reversed(steps))


def display_of(title: str, history: History) -> PlayersDisplay:
    """What the players see now. Until a fight starts the GM may be preparing it, so only the party shows."""
    state = history.state
    if not (state.round or state.campaign):
        return PlayersDisplay("The party", party_view(state, cards=True))
    playback = PlayersPlayback(history)
    story = _latest_story(playback)
    if not state.round:
        return PlayersDisplay(title, party_view(state, cards=True), True, story, playback=playback)
    return PlayersDisplay(playback.fight_title(title), playback.view, False, story, playback=playback)
