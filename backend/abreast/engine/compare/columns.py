"""The name and the tag that each document has in an answer."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from string import ascii_uppercase

from abreast.documents.library.file_names import display_names
from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.comparison import Column

_OWN_LETTER = re.compile(r"(?<=[a-z])[A-Z]$|(?<=[A-Za-z] )[A-Z](?=$|[ ,)])|(?<= )[a-z]$")


def columns_of(documents: Sequence[DocumentIndex]) -> tuple[Column, ...]:
    names = display_names(documents)
    ids = [document.id for document in documents]
    return tuple(map(Column, ids, names, tags_of(names)))


def tags_of(names: Sequence[str]) -> list[str]:
    """ "Property B" is DocB wherever it stands. The others take the free letters in order."""
    letters = ["".join(_OWN_LETTER.findall(name)[-1:]).upper() for name in names]
    counts = Counter(letters)
    own = [f"Doc{letter}" if letter and counts[letter] == 1 else "" for letter in letters]
    taken = set(own)
    free = (tag for n in count() if (tag := f"Doc{_letters(n)}") not in taken)
    return [tag or next(free) for tag in own]


def _letters(position: int) -> str:
    rest, last = divmod(position, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]
