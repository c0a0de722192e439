"""The shape of a glossary file. docs/glossary.md describes it for users."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from abreast.engine.glossary.formulas import checked
from abreast.text.values.value import Kind

_LISTS_OF_PAIRS = ("shorthand", "limits_by_unit", "place_codes", "place_adjectives", "place_groups")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class AspectEntry(_Strict):
    """What is known about one aspect."""

    kinds: tuple[Kind, ...] = ()
    names: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    hallmarks: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    period_of: str = ""
    otherwise: str = ""
    avoid: tuple[str, ...] = ()
    found_in: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    question: str = ""
    unsigned: bool = False
    opening: bool = False
    several: bool = False


class AspectGroup(_Strict):
    """A broad aspect that opens into rows."""

    names: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()


class Topic(_Strict):
    """Something that people search for, and that documents put in other words."""

    names: tuple[str, ...] = ()
    printed: tuple[str, ...] = ()
    found_in: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    """What it is computed from."""
    decided_by: tuple[str, ...] = ()
    """The aspects and formulas that a report on it gives."""
    opens_into: dict[str, str] = {}
    """The titles of a report's sections on it, each with what to search for."""


class Formula(_Strict):
    """A figure that is computed from others."""

    names: tuple[str, ...] = ()
    formulas: tuple[Annotated[str, AfterValidator(checked)], ...] = Field(min_length=1)
    unit: Literal["%", "x", "day"] | None = None


class Comparative(_Strict):
    """What "cheaper" asks for."""

    aspect: str
    goal: Literal["highest", "lowest"]


class GlossaryFile(_Strict):
    aspects: dict[str, AspectEntry] = {}
    groups: dict[str, AspectGroup] = {}
    key_points: dict[str, tuple[str, ...]] = {}
    topics: dict[str, Topic] = {}
    formulas: dict[str, Formula] = {}
    sections: dict[str, tuple[str, ...]] = {}
    comparatives: dict[str, Comparative] = {}
    kind_words: dict[Kind, tuple[str, ...]] = {}
    everyday: dict[str, tuple[str, ...]] = {}
    lists: dict[str, tuple[str, ...]] = {}

    @field_validator("lists")
    @classmethod
    def _with_pairs_spaced(cls, lists: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {
            name: tuple(_pair(name, item) for item in items) if name in _LISTS_OF_PAIRS else items
            for name, items in lists.items()
        }


def _pair(name: str, item: str) -> str:
    sides = [side.strip() for side in item.split(" = " if " = " in item else "=")]
    if len(sides) != 2:
        raise ValueError(f"write “{item}” in {name} as “a = b”")
    return " = ".join(sides)
