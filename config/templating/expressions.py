"""A template's variables, filters and conditions, as functions of the context."""

import logging
import operator
from collections.abc import Callable
from functools import lru_cache
from html import escape
from typing import Any

from django.template import Context, Variable, VariableDoesNotExist
from django.template.base import FilterExpression, render_value_in_context
from django.template.defaulttags import TemplateLiteral
from django.utils.functional import Promise
from django.utils.safestring import SafeData, SafeString, mark_safe
from django.utils.timezone import template_localtime  # type: ignore[attr-defined]

logger = logging.getLogger(__name__)

Getter = Callable[[Context], Any]

MISSING = object()
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "is": operator.is_,
    "is not": operator.is_not,
    "in": lambda item, items: item in items,
    "not in": lambda item, items: item not in items,
}


def printed(value: Any, context: Context) -> str:
    """No site groups the thousands of a bare number, so only other kinds need localising."""
    kind = type(value)
    if kind is str:
        return escape(value) if context.autoescape else value
    if kind is SafeString or kind is int:
        return str(value)
    return render_value_in_context(value, context)


def is_constant(expression: Any) -> bool:
    var = expression.var
    return not expression.filters and not (isinstance(var, Variable) and var.lookups)


_has_keys: Callable[[Any], bool] = lru_cache(maxsize=1024)(
    lambda kind: hasattr(kind, "__getitem__")
)


def _part(value: Any, name: str) -> Any:
    """A key, an attribute or an index, in Django's order."""
    try:
        return value[name]
    except (TypeError, AttributeError, KeyError, ValueError, IndexError):
        pass
    try:
        return getattr(value, name)
    except (TypeError, AttributeError):
        if name in dir(value):
            raise
    try:
        return value[int(name)]
    except (TypeError, KeyError, ValueError, IndexError):
        return MISSING


def _variable(variable: Any, if_missing: Any) -> Getter:
    """Django raises and logs an error for each missing name, and pages ask for many."""
    if variable.translate or not variable.lookups:
        return variable.resolve  # type: ignore[no-any-return]
    first, *rest = variable.lookups

    def called(value: Any) -> Any:
        if getattr(value, "do_not_call_in_templates", False):
            return value
        return "" if getattr(value, "alters_data", False) else value()

    def get(context: Any) -> Any:
        for scope in reversed(context.dicts):
            if first in scope:
                value = scope[first]
                break
        else:
            return if_missing
        try:
            if callable(value):
                value = called(value)
            for name in rest:
                if value is None:
                    return if_missing
                if _has_keys(type(value)):
                    value = _part(value, name)
                else:
                    try:
                        value = getattr(value, name)
                    except AttributeError:
                        if name in dir(value):
                            raise
                        logger.debug("%s: no such attribute of %s", variable, type(value))
                        return if_missing
                if value is MISSING:
                    return if_missing
                if callable(value):
                    value = called(value)
        except Exception as error:
            if getattr(error, "silent_variable_failure", False):
                return ""
            raise
        return value

    return get


def _argument(is_variable: bool, argument: Any) -> Getter:
    if not is_variable:
        return lambda context: mark_safe(argument)
    get = _variable(argument, MISSING)

    def required(context: Context) -> Any:
        if (value := get(context)) is MISSING:
            raise VariableDoesNotExist("Failed lookup for [%s]", (argument,))
        return value

    return required


def _filtered(get: Getter, function: Any, arguments: list[tuple[bool, Any]]) -> Getter:
    getters = [_argument(*each) for each in arguments]
    wants_local_time, wants_autoescape, keeps_safe = (
        getattr(function, flag, False)
        for flag in ("expects_localtime", "needs_autoescape", "is_safe")
    )

    def filtered(context: Context) -> Any:
        value = get(context)
        given = [each(context) for each in getters] if getters else ()
        if wants_local_time:
            value = template_localtime(value, context.use_tz)
        if wants_autoescape:
            result = function(value, *given, autoescape=context.autoescape)
        else:
            result = function(value, *given)
        return mark_safe(result) if keeps_safe and isinstance(value, SafeData) else result

    return filtered


def getter(expression: FilterExpression, if_missing: Any = "") -> Getter:
    var = expression.var
    if isinstance(var, Variable) and var.lookups:
        get = _variable(var, if_missing)
    else:
        # A site has one language, so a literal is translated once.
        literal = var.resolve({}) if isinstance(var, Variable) else var
        literal = str(literal) if isinstance(literal, Promise) else literal

        def get(context: Context) -> Any:
            return literal

    for function, arguments in expression.filters:
        get = _filtered(get, function, arguments)
    return get


def condition(test: Any) -> Getter:
    """As in Django, an operator whose operands fail is false."""
    if isinstance(test, TemplateLiteral):
        return getter(test.value, None)  # type: ignore[arg-type]
    word, left = test.id, condition(test.first)
    right = left if word == "not" else condition(test.second)
    compare = COMPARISONS.get(word)

    def evaluate(context: Context) -> Any:
        try:
            if compare:
                return compare(left(context), right(context))
            if word == "not":
                return not left(context)
            if word == "and":
                return left(context) and right(context)
            return left(context) or right(context)
        except Exception:
            return False

    return evaluate
