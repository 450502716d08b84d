"""Wanderers and meetings, by prompts."""

from affray.rules.errors import AffrayError
from affray.rules.model.dungeon.meetings import Meeting
from affray.rules.model.fields import Field
from affray.rules.syntax.builder import line_of
from affray.rules.verbs.delve import DEPTH, MEETING_CHOICES
from affray.tui.screen.play.controller import Controller
from affray.tui.screen.prompts.editor import Input, edited, filled
from affray.tui.screen.prompts.pages import Form
from affray.tui.screen.prompts.question import Option, Question, words


def _own_roll() -> Input:
    return Input(Field("roll", "text", "leave it empty for Affray to roll", label="your roll"))


def _monsters_line(meeting: Meeting | None) -> str:
    return ", ".join(f"{band.count} {band.name}" for band in meeting.monsters) if meeting else ""


def depth(view: Controller) -> None:
    """Ask for the dungeon level."""
    now = view.session.campaign.depth
    hint = f"It is {now} now, and Enter alone is {now + 1}. At 0 there are no wandering monsters."
    view.ask(
        Question(
            "Dungeon level",
            lambda text: view.submit(line_of("depth", DEPTH.read(text or now + 1))),
            hint=hint,
        )
    )


def change(view: Controller) -> None:
    """Open a form for the present meeting, or for a new one."""
    campaign = view.session.campaign
    meeting = campaign.meeting
    monsters = Input(
        Field("monsters", "text", "such as 4 orcs, 1 ogre, or d6 goblins"), _monsters_line(meeting)
    )
    values: dict[str, object] = {}
    if meeting:
        surprised = (
            "party" if campaign.side in meeting.surprised else "foes" if meeting.surprised else "nobody"
        )
        values = {"distance": meeting.distance or None, "surprised": surprised, "reaction": meeting.reaction}
    inputs = [Input(field, values.get(field.name)) for field in MEETING_CHOICES]
    if campaign.room and not meeting:
        inputs.append(Input(Field("here", "flag", "and are not wanderers", label="they live in this room")))

    def accept() -> None:
        if not monsters.value:
            raise AffrayError("Say who is met, such as 4 orcs.")
        changes = {name: value for name, value in edited(inputs).items() if value}
        view.submit(
            line_of(
                "meeting", *([monsters.value] if monsters.value != monsters.initial else []), args=changes
            )
        )

    view.ask(Form("The meeting" if meeting else "A meeting of your own", [monsters, *inputs], accept))


def _pursuit(view: Controller) -> None:
    table, roll = view.state.rules.tables["pursuit"], _own_roll()

    def accept(obstacle: str) -> None:
        view.submit(line_of("pursuit", obstacle, args=filled([roll])))

    def hint(option: Option | None) -> str:
        sides, follows_on = table.named(option.value) if option else (0, 0)
        return f"They follow on {follows_on} or less on a d{sides}." if option else ""

    view.ask(Question("Do they follow past", accept, words(list(table.rows)), choices=[roll], hint=hint))


def leave(view: Controller) -> None:
    """Ask how the party gets past the monsters. From pursuers that takes a roll."""
    meeting = view.session.campaign.meeting
    if meeting is None:
        raise AffrayError("The party has met nobody.")
    if meeting.pursuing:
        return _pursuit(view)
    ways = ["talked past", "avoided"] if meeting.reaction else ["avoided", "talked past"]
    return view.ask(Question("They are", lambda way: view.submit(f"leave {way}"), words(ways)))
