"""Formulas as the glossary writes them: "({Revenue} - {Cost of revenue}) / {Revenue}"."""

import ast
import re
from dataclasses import dataclass

_OPERAND = re.compile(r"\{([^{}]+)\}")
_ALLOWED = (ast.BinOp, ast.Name, ast.Load, ast.Add, ast.Sub, ast.Mult, ast.Div)


@dataclass(frozen=True)
class NamedFormula:
    title: str
    formulas: tuple[str, ...]
    """The first whose figures a document has is used."""
    unit: str | None
    """None for that of its figures."""


def operands_of(formula: str) -> list[str]:
    return list(dict.fromkeys(_OPERAND.findall(formula)))


def qualified(formula: str, words: str) -> str:
    """A segment's margin is made of that segment's figures."""
    words = re.sub("[{}]", "", words)
    return (
        _OPERAND.sub(lambda name: f"{{{words} {name[1].lower()}}}", formula) if words else formula
    )


def checked(formula: str) -> str:
    """Raises ValueError for anything but arithmetic on figures."""
    fault = ValueError("a formula may hold only {figures}, numbers, + - * / and brackets")
    if not operands_of(formula) or re.search(r"[^\d\s.+*/()-]", _OPERAND.sub("", formula)):
        raise fault
    try:
        nodes = list(ast.walk(ast.parse(_OPERAND.sub(" v ", formula).strip(), mode="eval").body))
    except SyntaxError:
        raise fault from None
    numbers = [n for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, int | float)]
    if not all(isinstance(node, _ALLOWED) or node in numbers for node in nodes):
        raise fault
    return formula.strip()
