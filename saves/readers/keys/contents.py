"""What the text of one room or row holds, sorted into what is exact, what is proposed and what is unread."""

from affray.rules.model.dungeon.places import Exact, Group, Proposal, Room
from affray.rules.model.powers import Power
from affray.rules.model.rulebook import Rulebook
from affray.saves.content.library import Library
from affray.saves.readers.keys.bestiary import Bestiary
from affray.saves.readers.keys.exact import exact_findings
from affray.saves.readers.keys.finds import Things
from affray.saves.readers.keys.leftovers import flag_damaged_words, flag_embeds, read_leftovers
from affray.saves.readers.keys.monsters import Monsters
from affray.saves.readers.keys.passage import Passage
from affray.saves.readers.keys.people import People
from affray.saves.readers.keys.stat_lines import StatLines, flag_unused_figures
from affray.saves.readers.keys.treasure import Treasure


class ContentsReader:
    """Every passage of a key is given to `define` first, since a monster may be named above its figures."""

    def __init__(self, rules: Rulebook, library: Library, room_numbers: list[str]) -> None:
        self._bestiary = Bestiary(rules, library)
        self._people = People(self._bestiary)
        self._stat_lines = StatLines(self._bestiary)
        self._treasure = Treasure(rules, room_numbers)
        self._things = Things(self._bestiary.rules)

    def define(self, passage: Passage) -> Passage:
        """Read the people and the stat lines in it, so that their names are known throughout the key."""
        flag_embeds(passage)
        flag_damaged_words(passage)
        self._people.read(passage)
        self._stat_lines.read(passage)
        for finding in passage.findings:
            # One "2nd level fighter" doesn't say what every fighter in the key is like.
            if finding.group and finding.defines_its_name:
                self._bestiary.define(finding.group, passage.number)
        return passage

    def define_grid(self, grid: str) -> None:
        """Learn the monsters in a Markdown table of figures."""
        for group in self._stat_lines.listed_in(grid):
            self._bestiary.define(group)

    def powers_for(self, groups: list[Group]) -> tuple[Power, ...]:
        """Those that these monsters need, each once."""
        return tuple(dict.fromkeys(power for group in groups for power in self._bestiary.powers_for(group)))

    def read(self, passage: Passage) -> Room:
        """A room with no number or text, which holds the contents of a passage that has been defined."""
        monsters = Monsters(passage, self._bestiary)
        monsters.read_counted()
        self._things.read_known(passage)
        monsters.read_uncounted()
        self._treasure.read(passage)
        self._things.read_the_rest(passage)
        flag_unused_figures(passage)
        read_leftovers(passage)
        exact_starts = {finding.start for finding in exact_findings(passage)}
        exact, proposals = [], []
        for one in sorted(passage.findings, key=lambda finding: finding.start):
            if one.start in exact_starts:
                exact.append(Exact(one.kind, one.line, one.start, one.end, one.group))
            else:
                text, reason = passage.quote(one.start, one.end), one.objection or one.caution
                proposals.append(
                    Proposal(
                        one.kind, one.line, text, not one.objection, reason, one.start, one.end, one.group
                    )
                )
        room = Room(
            "",
            unread=passage.unread(),
            remarks=tuple(passage.remarks),
            powers=self.powers_for([finding.group for finding in passage.findings if finding.group]),
            exact=tuple(exact),
            proposals=tuple(proposals),
        )
        return room.accepting(proposal for proposal in proposals if proposal.ticked)
