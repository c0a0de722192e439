"""Abreast compares documents side by side, with every value cited on its page.

    with abreast.Client() as library:
        documents = library.add("leases/")
        library.save(library.grid(documents, ["rent", "term"]), "leases.xlsx")

The names in `__all__` are stable. The modules in this package are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from abreast.errors import AbreastError

if TYPE_CHECKING:
    from abreast.engine.compare.comparison import Comparison
    from abreast.features.grids.offers import Offer
    from abreast.features.redline.changes import Redline
    from abreast.features.reports.report import Report
    from abreast.interfaces.client.client import Client
    from abreast.interfaces.client.results import Answer, Document, Folder, Hit
    from abreast.platform.llm.language import Estimate
    from abreast.platform.storage.columns import GridColumn

__all__ = [
    "AbreastError",
    "Answer",
    "Client",
    "Comparison",
    "Document",
    "Estimate",
    "Folder",
    "GridColumn",
    "Hit",
    "Offer",
    "Redline",
    "Report",
]

# Every command and child process runs this file, so the names are imported when first used.
_HOMES = {
    "Answer": "interfaces.client.results",
    "Client": "interfaces.client.client",
    "Comparison": "engine.compare.comparison",
    "Document": "interfaces.client.results",
    "Estimate": "platform.llm.language",
    "Folder": "interfaces.client.results",
    "GridColumn": "platform.storage.columns",
    "Hit": "interfaces.client.results",
    "Offer": "features.grids.offers",
    "Redline": "features.redline.changes",
    "Report": "features.reports.report",
}

if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'abreast' has no attribute {name!r}")
        return getattr(import_module(f"abreast.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
