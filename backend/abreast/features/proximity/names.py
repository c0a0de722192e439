"""A name for each cluster: its kind of document and its party, or else its themes."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from abreast.features.proximity.sorting import kind_key
from abreast.platform.storage.graph_nodes import PlacedNode
from abreast.text.words import singular, words

THEMES_IN_NAME = 3
THEMES_AFTER_KIND = 2

Members = Sequence[PlacedNode]


def names_of(clusters: Sequence[Members], themes: Sequence[Sequence[str]]) -> list[str]:
    """No two are the same."""
    heads = [(_kind(members), _party(members)) for members in clusters]
    alike, divided = Counter(heads), {kind for kind, party in heads if party}
    names: dict[str, str] = {}
    for members, own, (kind, party) in zip(clusters, themes, heads, strict=True):
        said = {*map(singular, words(f"{kind} {party}"))}
        fresh = [theme for theme in own if said.isdisjoint(map(singular, words(theme)))]
        kinds = [node.identity for node in members if node.identity and node.identity["kind"]]
        is_vague = len({*map(kind_key, kinds)}) > 1 or any(one["is_vague"] for one in kinds)
        if not kind and not party:
            name = ", ".join(own[:THEMES_IN_NAME]) or _most_typical(members)
        elif alike[kind, party] > 1 or (is_vague and not party):
            name = _joined(kind, party, ", ".join(fresh[:THEMES_AFTER_KIND]))
        else:
            name = f"Other {kind}" if kind in divided and not party else _joined(kind, party)
        name = name[0].upper() + name[1:]
        options = (name if number == 1 else f"{name} ({number})" for number in count(1))
        name = next(option for option in options if option.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


def _kind(members: Members) -> str:
    """In the plural, if most members say what they are and those agree at least on the noun."""
    said = [node.identity for node in members if node.identity and node.identity["kind"]]
    keys = {*map(kind_key, said)}
    nouns = {key.partition(" of ")[0].split()[-1] for key in keys}
    if len(said) <= len(members) / 2 or len(nouns) > 1:
        return ""
    if len(keys) > 1:
        return _plural(said[0]["kind"].partition(" of ")[0].split()[-1])
    shortest = min((identity["kind"] for identity in said), key=len)
    is_shared = all(identity["kind"].endswith(shortest) for identity in said)
    return _plural(shortest if is_shared or " of " in shortest else " ".join(shortest.split()[-2:]))


def _party(members: Members) -> str:
    """The first that all of them have."""
    each = [node.identity["parties"] if node.identity else [] for node in members]
    having = Counter(party.casefold() for parties in each for party in parties)
    return next((party for party in each[0] if having[party.casefold()] == len(members)), "")


def _most_typical(members: Members) -> str:
    """A file's name may be a date or a number, so only an item stands for its cluster."""
    node = max(members, key=lambda node: node.typicality)
    return "Similar documents" if node.document_id else node.label


def _plural(kind: str) -> str:
    noun, of, rest = kind.partition(" of ")
    if noun.endswith("is"):
        noun = noun[:-2] + "es"
    elif noun.endswith(("us", "ss", "x", "ch", "sh")):
        noun += "es"
    elif noun.endswith("y") and noun[-2:-1] not in "aeou":
        noun = noun[:-1] + "ies"
    elif not noun.endswith("s"):
        noun += "s"
    return noun + of + rest


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
