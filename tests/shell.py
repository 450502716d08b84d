import json
from pathlib import Path

from tests.fights import write_encounter


class Camp:
    """A campaign, run from the shell."""

    def __init__(self, cli, file="camp.toml"):
        self.cli, self.file = cli, Path(file)

    def __call__(self, verb, *words, expect=0):
        return self.cli("campaign", verb, self.file, *words, expect=expect)

    def begin(self, ruleset, *members, **more):
        self("new", "--from", write_encounter(ruleset, *members, file="party.toml", **more))
        return self

    def do(self, *lines, expect=0):
        return self("do", *lines, expect=expect)

    @property
    def now(self):
        """Its JSON, with each member under their name too."""
        told = json.loads(self("show", "--json").out)
        return told | {one["name"]: one for one in told["party"]}

    def __getitem__(self, key):
        return self.now[key]

    def play(self, *lines):
        """With `affray do`, which is the same as `affray campaign do`."""
        return self.cli("do", self.file, *lines)
