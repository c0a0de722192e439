"""The promises in public_api.txt, and which of them the code breaks.

`python -m tests.compatibility.promises` adds what is new to the file, unless something is broken.
"""

import sys
from pathlib import Path

from tests.compatibility.surface import UPPER_BOUNDS, current

FILE = Path(__file__).with_name("public_api.txt")


def parse(text):
    sections = {}
    for line in text.splitlines():
        if not line.startswith(" "):
            members = sections[line] = {}
        else:
            name, _, kind = line.strip().partition(": ")
            members[name] = kind
    return sections


def written(sections):
    return "".join(
        f"{title}\n" + "".join(f"  {name}: {kind}\n" for name, kind in members.items())
        for title, members in sections.items()
    )


def broken(old, new):
    """What a program that relies on `old` would stumble over in `new`."""
    comparison = _Comparison(old, new)
    return [
        fault
        for title in old
        if not title.startswith("@")
        for fault in (
            comparison.section(title, title, is_input=True) if title in new else [f"{title}: gone"]
        )
    ]


class _Comparison:
    """Objects are compared by their members: their names are not public."""

    def __init__(self, old, new):
        self._old, self._new, self._faults = old, new, {}

    def section(self, was, now, is_input):
        key = was, now, is_input
        if key not in self._faults:
            self._faults[key] = []  # An object may hold its own kind.
            faults = self._members(self._old[was], self._new[now], is_input)
            self._faults[key] = [f"{was}: {fault}" for fault in faults]
        return self._faults[key]

    def _members(self, old, new, is_input):
        yield from (f"{name[:-1]} is now required" for name in new.keys() - old if name[-1] == "!")
        kinds = {name.rstrip("!"): kind.split(" | ") for name, kind in new.items()}
        for name, kind in old.items():
            name, before = name.rstrip("!"), kind.split(" | ")
            if name not in kinds:
                yield f"{name} is gone"
            else:
                faults = self._type(before, kinds[name], is_input and not name.startswith("->"))
                yield from (f"{name}: {fault}" for fault in faults)

    def _type(self, before, after, is_input):
        for was in before:
            yield from min((self._alternative(was, now, is_input) for now in after), key=_weight)
        if is_input:
            was_bounded = any(was.startswith("array ") for was in before)
            lists = (now for now in after if now.startswith("array ") and not was_bounded)
            yield from (f"is now limited to {now}" for now in lists)
        elif "any" not in before:
            # More events and more values of a choice may come back, but no other kind of value.
            added = (
                now for now in after if now not in before and now.lstrip("[]{}")[0] not in '@"'
            )
            yield from (f"may now be {now}" for now in added)

    def _alternative(self, was, now, is_input):
        (holder, _, name), (new_holder, _, new_name) = was.partition("@"), now.partition("@")
        if name and new_name and holder == new_holder:
            return self.section(f"@{name}", f"@{new_name}", is_input)
        is_kept = was == now or (_admits(now, was) if is_input else was == "any")
        return [] if is_kept else [f"is no longer {was}"]


def _weight(faults):
    """The counterpart of an alternative is the one that differs least, and the same event."""
    return sum(100 if "is no longer" in fault else 1 for fault in faults)


def _admits(now, was):
    (kind, bounds), (old_kind, old_bounds) = _bounded(now), _bounded(was)
    if old_kind == "array" and kind.startswith("[]"):  # The list has lost its bounds.
        return True
    if old_kind.startswith('"'):
        old_kind = "string"
    is_wider = kind in (old_kind, "any") or (old_kind, kind) == ("integer", "number")
    return is_wider and all(
        name in old_bounds
        and (bound >= old_bounds[name] if name in UPPER_BOUNDS else bound <= old_bounds[name])
        for name, bound in bounds.items()
    )


def _bounded(alternative):
    words = alternative.split()
    bounds = dict(word.split("=") for word in words if "=" in word)
    kind = " ".join(word for word in words if "=" not in word)
    return kind, {name: float(bound) for name, bound in bounds.items()}


if __name__ == "__main__":
    today = current()
    if faults := broken(parse(FILE.read_text("utf-8")), today):
        sys.exit("\n".join(faults))
    FILE.write_text(written(today), "utf-8")
