"""Items to their stored form and back."""

from pydantic import TypeAdapter

from abreast.features.proximity.graph import Item
from abreast.platform.storage.graph_nodes import NodeSource

LABEL_LENGTH = 120

_ITEM = TypeAdapter(Item)


def source_of(item: Item) -> NodeSource:
    text = item.summary or item.description or item.protocol
    label = " ".join(text.replace("\0", " ").split()) or item.id
    if len(label) > LABEL_LENGTH:
        label = label[: LABEL_LENGTH - 1].rstrip() + "…"
    return NodeSource(item.id, label, None, _ITEM.dump_python(item, mode="json", exclude={"id"}))


def item_of(source: NodeSource) -> Item:
    """A document gives an item with nothing but its id."""
    return _ITEM.validate_python(source.item | {"id": source.id})


def text_of(item: Item) -> str:
    return "\n\n".join(filter(None, map(tidy, (item.summary, item.description, item.protocol))))


def tidy(text: str) -> str:
    """Without the spacing and the last full stop, in which copies often differ."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(lines).strip().rstrip(". \n")
