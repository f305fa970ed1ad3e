"""Conditions and sums in rule data, such as `attacker and caskets >= 2`.

They borrow Python's grammar and are never executed: only the nodes below are understood.
"""

import ast
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from rules.errors import Invalid

LONGEST = 200

Value = int | str
Facts = Callable[[str], Value]

_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Value]] = {
    ast.Add: lambda a, b: int(a) + int(b),
    ast.Sub: lambda a, b: int(a) - int(b),
    ast.Mult: lambda a, b: int(a) * int(b),
    ast.FloorDiv: lambda a, b: int(a) // int(b) if b else 0,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@lru_cache(maxsize=1024)
def _tree(formula: str) -> ast.expr:
    if len(formula) > LONGEST:
        raise Invalid(f"A formula has at most {LONGEST} characters.")
    try:
        return ast.parse(formula.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise Invalid(f"“{formula}” is not a formula.") from None


def _value(node: ast.expr, facts: Facts) -> Value:
    match node:
        case ast.Constant(int() | str() as value):
            return value
        case ast.Name(name):
            return facts(name)
        case ast.Attribute(ast.Name(who), name):
            return facts(f"{who}.{name}")
        case ast.UnaryOp(ast.Not(), operand):
            return not _value(operand, facts)
        case ast.BoolOp(op, operands):
            values = [_value(operand, facts) for operand in operands]
            return all(values) if isinstance(op, ast.And) else any(values)
        case ast.IfExp(test, body, orelse):
            then, otherwise = _value(body, facts), _value(orelse, facts)
            return then if _value(test, facts) else otherwise
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if (
            type(sign) in _OPERATORS
        ):
            return _OPERATORS[type(sign)](_value(left, facts), _value(right, facts))
    raise Invalid(f"“{ast.unparse(node)}” is not allowed in a formula.")


def evaluate(formula: str, facts: Facts) -> Value:
    return _value(_tree(formula), facts)


@lru_cache(maxsize=1024)
def names(formula: str) -> frozenset[str]:
    """The facts a formula reads. Evaluation never short-circuits, so this sees them all."""
    found: set[str] = set()

    def note(name: str) -> int:
        found.add(name)
        return 1

    gives_text(formula, frozenset())
    evaluate(formula, note)
    return frozenset(found)


@lru_cache(maxsize=1024)
def gives_text(formula: str, texts: frozenset[str]) -> bool:
    """Whether its value can be text, when those facts are. Text can only be matched."""

    def is_text(node: ast.AST) -> bool:
        inner = [is_text(child) for child in ast.iter_child_nodes(node)]
        match node:
            case ast.Constant(value):
                return isinstance(value, str)
            case ast.Name(name) | ast.Attribute(_, name):
                return name in texts
            case ast.IfExp():
                return any(inner[1:])
            case ast.BinOp() | ast.Compare(_, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()]):
                if any(inner):
                    raise Invalid(f"“{formula}” does sums with text.")
        return False

    return is_text(_tree(formula))
