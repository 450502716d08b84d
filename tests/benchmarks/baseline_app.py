"""A bare Textual app: one key changes one cell and logs one line."""

from textual.app import App
from textual.widgets import DataTable, Footer, RichLog


class Baseline(App):
    BINDINGS = (("x", "change", "Change"),)
    CSS = "DataTable, RichLog { height: 1fr; }"
    presses = 0

    def compose(self):
        yield DataTable()
        yield RichLog()
        yield Footer()

    def on_mount(self):
        table = self.query_one(DataTable)
        table.add_columns("Name", "Side", "HP", "AC")
        table.add_rows((f"Row {number}", "foes", 10, 5) for number in range(200))

    def action_change(self):
        self.presses += 1
        self.query_one(DataTable).update_cell_at((0, 2), self.presses)
        self.query_one(RichLog).write(f"Change {self.presses}")


if __name__ == "__main__":
    Baseline().run()
