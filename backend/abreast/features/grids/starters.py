"""The lists and playbooks that come with Abreast."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import TypeAdapter

from abreast.features.grids.columns import tidied
from abreast.platform.storage.columns import AspectList, GridColumn


@cache
def starters() -> tuple[AspectList, ...]:
    lists = tomllib.loads(files(__package__).joinpath("starters.toml").read_text("utf-8"))
    read = TypeAdapter(list[str | GridColumn]).validate_python
    return tuple(
        AspectList.of(id, own["name"], [*map(tidied, read(own["aspects"]))], starter=True)
        for id, own in lists.items()
    )
