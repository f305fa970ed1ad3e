"""The paths of pages. A list links to dozens, and `reverse` searches the routes for each."""

import re
from functools import cache

from django.urls import reverse

STAND_IN = 987_654_320
SLUG = re.compile(r"[-a-zA-Z0-9_]+")


@cache
def _pattern(name: str, kinds: tuple[type, ...]) -> str:
    stand_ins = [f"{'x' * (kind is not int)}{STAND_IN + at}" for at, kind in enumerate(kinds)]
    pattern = reverse(name, args=stand_ins).replace("%", "%%")
    for each in stand_ins:
        pattern = pattern.replace(each, "%s")
    return pattern


def path_to(name: str, *args: object) -> str:
    """As `reverse(name, args=args)`."""
    for each in args:
        is_id = type(each) is int and each >= 0
        if not (is_id or (isinstance(each, str) and SLUG.fullmatch(each) and not each.isdigit())):
            return reverse(name, args=args)
    return _pattern(name, tuple(map(type, args))) % args
