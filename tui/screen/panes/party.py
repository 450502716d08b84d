"""A campaign's party and its chronicle."""

from collections.abc import Sequence

from rich.cells import cell_len

from affray.rules.model.state import State
from affray.saves.campaign.campaign_file import Deed
from affray.tui.reports.campaign import deed_lines, experience_text, member_notes, rank_of
from affray.tui.screen.drawing.rows import Row, Span, fit, highlighted, window, wrapped
from affray.tui.screen.panes.folding import NOBODY, health_bar


def party_rows(party: State, selected: int, width: int, height: int) -> list[Row]:
    rules, members = party.rules, list(party.combatants.values())
    table = [("Name", "", rules.game.hp_word, "Experience")]
    table += [
        (one.name, rank_of(rules, one), f"{one.hp}/{one.max_hp}", experience_text(rules, one))
        for one in members
    ]
    name, rank, health, experience = (
        min(width // 4, max(map(cell_len, column))) for column in zip(*table, strict=True)
    )
    bar = width // 12

    def row(cells: tuple[str, ...], colour: str, gauge: Row) -> Row:
        figures = f" {fit(cells[2], health, right=True)}  {fit(cells[3], experience, right=True)}"
        return [
            Span(f"{fit(cells[0], name)} ", colour),
            Span(f"{fit(cells[1], rank)} ", "quiet"),
            *gauge,
            Span(figures, "quiet" * (colour == "quiet")),
        ]

    rows = [[Span("  "), *row(table[0], "quiet", [Span(" " * bar)])]]
    roomy = 2 * len(members) < height  # then uses and conditions have a row of their own
    for index in window(len(members), selected - 1, height - 1):
        one = members[index]
        own = [
            Span("▌ " if one.id == selected else "  ", "key"),
            *row(
                table[index + 1],
                "quiet" if one.status == "dead" else "party",
                health_bar(one.hp, one.max_hp, bar),
            ),
        ]
        notes = Span(f"    {', '.join(member_notes(party, one))}", "notice")
        own = [span._replace(click=f"select {one.id}") for span in (*own, *[notes] * (not roomy))]
        rows += [highlighted(own, width) if one.id == selected else own, *[[notes]] * roomy]
    return rows if members else [*rows, NOBODY]


def chronicle_rows(chronicle: Sequence[Deed], width: int, height: int) -> list[Row]:
    rows: list[Row] = []
    for deed in reversed(chronicle):
        told = [row for line in deed_lines(deed) for row in wrapped([Span(line)], width, 2)]
        rows[:0] = [[Span(f"Day {deed.day:,}: {deed.title}", "heading")]] * bool(deed.session) + told
        if len(rows) >= height:
            break
    return rows[-height:] or [[Span("No fight has been settled yet.", "quiet")]]
