"""Tables of contents, whose page numbers change with the layout."""

import re
from dataclasses import replace

from abreast.features.redline.clauses import Clause
from abreast.features.redline.version import Version

FRONT_MATTER = 12
"""The most pages by which a printed page number is taken to lag behind the physical one."""
PAGE_NUMBER = "…"
"""Stands for it in an entry's key. No other key has it, for `plain` makes it three dots."""

_CONTENTS_ENTRY = re.compile(r"(.*\D)(\d{1,4})")


def without_page_numbers(version: Version, clauses: list[Clause]) -> list[Clause]:
    """A table of contents is a series of lines, each a later heading and about its page."""
    pages = {clause.key.casefold(): version.page_at(clause.start) for clause in clauses}
    titles = {}
    for at, clause in enumerate(clauses):
        if (entry := _CONTENTS_ENTRY.fullmatch(clause.key)) and (
            page := pages.get(entry[1].casefold())
        ):
            is_ahead = page >= version.page_at(clause.start)
            if is_ahead and 0 <= page - int(entry[2]) <= FRONT_MATTER:
                titles[at] = entry[1]
    return [
        replace(clause, key=titles[at] + PAGE_NUMBER)
        if at in titles and (at - 1 in titles or at + 1 in titles)
        else clause
        for at, clause in enumerate(clauses)
    ]
