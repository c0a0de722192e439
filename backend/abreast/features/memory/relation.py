"""Whether a memory already says what a new statement says, or is put out of date by it.

The judge compares texts about documents, where "Texas" for "Ohio" is a conflict. A person can
invest in both. So its `same` is taken as it is, and what replaces a memory is decided here.
Its guards do not suit the first person: they read "In Texas I buy" as naming "Texas I", and tell
"at least 6%" from "my minimum is 6%".
"""

import re

from abreast.engine.overlap.judge import LIKELY, Judge
from abreast.features.memory.fact import ParsedFact, content, fact_of, unclipped
from abreast.features.memory.limits import limit_of
from abreast.features.memory.statements import Statement
from abreast.features.memory.wording import EXCLUSIVE, phrases
from abreast.text.values.value import YEAR_UNIT

# A wrong skip loses a fact and a wrong add only repeats one, so the model has to be sure.
SURE = 0.9

_CONDITION = re.compile(r"\b(?:if|unless|when|except|used to|want to|plan to)\b", re.IGNORECASE)
_BOUND_WORDS = ("floors", "ceilings", "targets", "above", "below", "seeking", "paying")


class Relations:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def repeats(self, text: str, memory: str) -> bool:
        """The judge finds nothing new in the text, once both are in plain wording."""
        new, old = _facts(text, memory)
        return self._judge.relate(f"{new.plain}.", [f"{old.plain}."]).relation == "same"

    def follows(self, statement: Statement, memory: str) -> bool:
        new, old = _facts(statement.text, memory)
        if new.plain.lower() == old.plain.lower() or _same_limit(statement.text, memory):
            return True
        if new.is_negative != old.is_negative or not _may_follow(new, old):
            return False
        if content(new.plain) <= content(old.plain):
            # Not liking cold coffee says nothing of coffee.
            is_wider = new.is_negative and content(new.plain) != content(old.plain)
            return not is_wider and self._entails(old.plain, new.plain)
        # The model takes one field or place for its neighbour: marketing for sales.
        is_elsewhere = new.frame.endswith(" in") and not content(new.filler) <= content(old.plain)
        if statement.adds or statement.changes or is_elsewhere:
            return False
        return self.repeats(statement.text, memory) or self._generalises(new, old)

    def replaces(self, statement: Statement, memory: str) -> bool:
        new, old = _facts(statement.text, memory)
        if new.is_negative != old.is_negative and self._denies(new, old):
            return True
        if statement.adds:
            return False
        if _moves_limit(statement.text, memory):
            return True
        if new.is_negative != old.is_negative:
            return False
        if _changes_figure(new, old):
            return True
        if new.is_negative:
            return False
        if _picks_other_option(new, old) or _names_what_it_replaces(statement, old):
            return True
        if new.frame != old.frame or content(old.filler) < content(new.filler):
            return False
        is_same_slot = _fills_same_slot(new, old, statement.changes)
        return is_same_slot and self._judge.contradicts(old.plain, new.plain)

    def supports(self, message: str, text: str) -> bool:
        """For checking a language model: the message says this, and holds its names and figures."""
        fact, said = fact_of(text), fact_of(f"- {message}")
        is_held = _names_stand_in(fact, message) and _figures(fact) <= _figures(said)
        return is_held and self._entails(message, text, LIKELY)

    def _generalises(self, new: ParsedFact, old: ParsedFact) -> bool:
        """Who has daughters has children. Tastes do not carry over like that, though the model
        thinks so (from science fiction to fantasy), so for them it must hold both ways."""
        if not self._entails(old.plain, new.plain):
            return False
        is_taste = new.is_negative or phrases("tastes").fullmatch(new.frame)
        is_same_thing = content(new.filler) == content(old.filler)
        return not is_taste or is_same_thing or self._entails(new.plain, old.plain)

    def _denies(self, new: ParsedFact, old: ParsedFact) -> bool:
        yes, no = (old, new) if new.is_negative else (new, old)
        if " and " in old.filler and not content(old.filler) <= content(new.filler):
            return False
        if _CONDITION.search(yes.plain) or _figures(no) - _figures(yes):
            return False
        if no.frame == "avoid":
            is_opposite = bool(phrases("favouring").fullmatch(yes.frame))
            return is_opposite and content(no.filler) <= content(yes.filler)
        if content(no.affirmed) <= content(yes.plain):
            return yes.frame == no.frame or self._entails(yes.plain, no.affirmed)
        affirmed = fact_of(no.affirmed)
        return _may_follow(affirmed, yes) and self._generalises(affirmed, yes)

    def _entails(self, premise: str, hypothesis: str, least: float = SURE) -> bool:
        return self._judge.entails(f"{premise.rstrip('.')}.", f"{hypothesis.rstrip('.')}.", least)


def _may_follow(new: ParsedFact, old: ParsedFact) -> bool:
    """Code finds no new figure, name or restriction, and no condition left out."""
    return (
        _figures(new) <= _figures(old)
        and _names_stand_in(new, old.plain)
        and (" only " in old.plain or " only " not in new.plain)
        and set(_CONDITION.findall(old.plain)) == set(_CONDITION.findall(new.plain))
    )


def _facts(text: str, memory: str) -> tuple[ParsedFact, ParsedFact]:
    return fact_of(unclipped(text, memory)), fact_of(unclipped(memory, text))


def _names_stand_in(fact: ParsedFact, text: str) -> bool:
    return fact.names <= set(re.findall(r"\w+", text.lower()))


def _figures(fact: ParsedFact) -> set[object]:
    return {(value.magnitude, value.unit, value.per, value.range) for value in fact.values}


def _limited(text: str) -> set[str]:
    """What a limit is on."""
    fact = fact_of(text)
    plain = fact.plain if fact.frame.startswith("my ") else fact.filler
    is_price = bool(phrases("paying").search(fact.plain))
    for name in _BOUND_WORDS:
        plain = phrases(name).sub("", plain)
    return (content(plain) - {"not", "no", "budget"}) | (content("price") if is_price else set())


def _moves_limit(text: str, memory: str) -> bool:
    new, old = limit_of(text), limit_of(memory)
    if not new or not old or (new.side, new.value.kind) != (old.side, old.value.kind):
        return False
    return bool(_limited(text)) and _limited(text) == _limited(memory)


def _same_limit(text: str, memory: str) -> bool:
    return _moves_limit(text, memory) and _figures(fact_of(text)) == _figures(fact_of(memory))


def _changes_figure(new: ParsedFact, old: ParsedFact) -> bool:
    """The same words around another figure. Another year is another event, unless it is "my"."""
    kinds = [[value.kind for value in fact.values] for fact in (new, old)]
    if not kinds[0] or kinds[0] != kinds[1] or _figures(new) == _figures(old):
        return False
    is_dated = any(value.unit in (YEAR_UNIT, "date") for value in new.values)
    if is_dated and not re.search(r"^My |\b(?:plan|want|born|will)\b", new.plain):
        return False
    bounds = [[value.bound for value in fact.values] for fact in (new, old)]
    if bounds[0] != bounds[1] and all(bounds[0] + bounds[1]):
        return False
    units = [content(" ".join(v.unit or "" for v in f.values if f.values)) for f in (new, old)]
    counts_the_same = units[0] == units[1] or new.frame.startswith("my ")
    return counts_the_same and content(new.plain) == content(old.plain)


def _picks_other_option(new: ParsedFact, old: ParsedFact) -> bool:
    """Short answers, then long answers."""
    for options in EXCLUSIVE:
        mine, theirs = (next((o for o in options if o.search(f.plain)), None) for f in (new, old))
        if mine and theirs and mine is not theirs:
            is_choice = new.frame not in ("own", "have", "manage", "invest in", "buy")
            rest = content(mine.sub("", new.plain)), content(theirs.sub("", old.plain))
            return is_choice and rest[0] == rest[1]
    return False


def _names_what_it_replaces(statement: Statement, old: ParsedFact) -> bool:
    dropped = re.search(r"\b(?:instead of|rather than|switched from|, not) (.+)", statement.text)
    return bool(dropped and content(old.filler) == content(dropped[1]))


def _fills_same_slot(new: ParsedFact, old: ParsedFact, changes: bool) -> bool:
    """Both give a value of one kind to something that has one value at a time."""
    are_alike = bool(new.names) == bool(old.names) and bool(new.values) == bool(old.values)
    if new.frame.startswith("my "):
        are_names = new.filler.istitle() and old.filler.istitle()
        is_single = bool(phrases("single_attributes").search(new.frame))
        return is_single or (are_alike and (are_names or changes))
    if phrases("single_valued").fullmatch(new.frame):
        return are_alike or changes
    if new.frame == "prefer" and not changes:
        return _head(new) == _head(old) or content(new.filler) == content(old.filler)
    if any(phrases("relatives").search(fact.filler) for fact in (new, old)):
        return False
    if " only " in new.plain and new.filler.istitle() and old.filler.istitle():
        return True
    # "Now" alone does not end a liking: one can like jazz now, and still like opera.
    is_open = phrases("distributive").search(new.frame) and new.frame != "use"
    has_article = [bool(re.match(r"an? ", fact.filler)) for fact in (new, old)]
    is_possession = new.frame in ("have", "own")
    return changes and are_alike and not (is_open or is_possession) and len(set(has_article)) == 1


def _head(fact: ParsedFact) -> set[str]:
    return content(fact.filler.rpartition(" ")[2])
