"""The help: every action that can be done now, found by the GM's own words."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from affray.rules.english import plurals, singulars
from affray.rules.text import fold
from affray.tui.screen.bindings import Binding
from affray.tui.screen.drawing.rows import fit
from affray.tui.screen.prompts.question import Option, Question

# What a GM might type for an action, besides the words of its title. The first is the likeliest.
_WORDS = {
    "next": "begin start initiative turn time go on",
    "round": "time",
    "wait": "time turn rest explore clock minutes",
    "wait_longer": "time hours clock minutes until dawn dusk",
    "search_here": "secret door look examine",
    "listen": "hear noise",
    "door": "open stuck bash",
    "task": "trap pit thief skill climb hide sneak locks pick pockets disarm chance search",
    "march": "rear rank front formation",
    "travel": "journey road wilderness outdoors terrain lost go town home leave dungeon",
    "attack": "hit strike melee blow sword fight",
    "shoot": "missile bow arrow throw sling ranged",
    "cast": "torch spell magic power scroll wand eye breath potion lantern light oil item drink",
    "power": "learn new spell ability",
    "save": "poison trap saving throw breath paralysis",
    "effect": "condition poison asleep prone stunned blessed disease",
    "clear": "cure wake condition poison",
    "damage": "hurt wound trap fall hp",
    "heal": "cure bandage hp",
    "settle": "loot xp finish end",
    "treasure": "loot gold coins money buy spend sell pay wages stash",
    "share_out": "loot",
    "give": "item torch equipment weapon rope rations",
    "hand_over": "give trade swap",
    "identify": "reveal unidentified unknown secret magic item potion",
    "status": (
        "flee run away retreat escape surrender capture kill die absent missing raise resurrect bring back"
    ),
    "leave": "avoid sneak flee run away evade pursuit chase follow",
    "morale": "rout flee nerve",
    "react": "parley talk negotiate bribe",
    "table": "wandering wanderers random encounter monsters check folder notes vault",
    "meeting": "encounter monsters distance surprise",
    "depth": "stairs down floor descend ascend climb",
    "go": "move enter",
    "adventure": "module open outline checks unsure",
    "rest": "sleep camp night recover time town week",
    "advance": "level up",
    "award": "xp",
    "spells": "memorise memorize prepare",
    "add": "new monster character hireling paste import",
    "set": "rename change sheet stats rear",
    "details": "sheet inventory gear stats",
    "amend": "mistake fix wrong reroll",
    "undo": "mistake oops back",
    "sim": "odds chance forecast balance simulate route gauge",
    "share": "phone tv web browser stop sharing",
    "rules": "house settings",
    "export": "recap chronicle log print",
    "last_time": "summary recap history",
    "replay": "history",
    "keep": "library encounter elsewhere game",
    "read_room": "cleared looted",
    "theme": "theme colours",
    "signs": "symbols legend dagger workings arithmetic",
    "quit": "exit close",
}
_FILLERS = ("a", "an", "the", "my", "to", "for", "of", "from", "with")
_HINT = "Type what you want to do, such as torch, poison, loot, time or flee."


class Entry(NamedTuple):
    """An action in the help, and why it can't be done now, if it can't."""

    binding: Binding
    why_not: str  # empty if it can be done now


def _without_fillers(typed: str) -> str:
    return " ".join(word for word in typed.split() if word.lower() not in _FILLERS) or typed


def _rank(binding: Binding, typed: str) -> int | None:
    """Rank an action for a search, lower being better. Each typed word must match one of its words."""
    title = binding.title.lower().replace(",", " ").replace(":", " ").split()
    others = _WORDS.get(binding.id, "").split()
    wanted = [fold(word) for word in _without_fillers(typed).split()]
    if fold(typed) == fold(binding.title):
        return 0
    if others and others[0] in singulars(typed.strip().lower()):
        return 1
    everything = [*title, *others, *binding.id.split("_"), *binding.group.lower().split()]
    for rank, words in enumerate((title, title + others, everything), 2):
        known = [fold(word) for word in words]
        if all(any(one.startswith(word) or word in plurals(one) for one in known) for word in wanted):
            return rank
    return None


def help_page(entries: Iterable[Entry], keys: Mapping[str, str], run: Callable[[Entry], object]) -> Question:
    """Make the searchable help. What can't be done now appears only in a search, with the reason."""
    options = [
        Option(one.binding.title, one, one.why_not or f"{fit(keys[one.binding.id], 12)}{one.binding.group}")
        for one in entries
    ]
    possible = [option for option in options if not option.value.why_not]

    def matching(typed: str) -> list[Option]:
        ranked = ((_rank(option.value.binding, typed), option) for option in options)
        found = [(bool(option.value.why_not), rank, option) for rank, option in ranked if rank is not None]
        return [option for *_, option in sorted(found, key=lambda one: one[:2])]

    def offer(typed: str) -> list[Option]:
        if not fold(typed):
            return possible
        found = matching(typed)
        if found:
            return found
        by_any_word = (option for word in _without_fillers(typed).split() for option in matching(word))
        return sorted(dict.fromkeys(by_any_word), key=lambda option: bool(option.value.why_not))

    def hint(option: Option | None) -> str:
        if option and option.value.why_not:
            return str(option.value.why_not)
        does = option.value.binding.does if option and question.editor.text else ""
        return f"It {does}." if does else _HINT

    question = Question("Do", run, offer, hint=hint, page_title="What you can do now")
    return question
