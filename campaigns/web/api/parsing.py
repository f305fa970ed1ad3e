import re
from typing import Any

from django.utils.translation import gettext
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

UNSTORABLE = re.compile("[\0\ud800-\udfff]")
DEEPEST = 20


def check_storable(value: Any, field: str = "", depth: int = 0) -> None:
    if depth > DEEPEST:
        raise RecursionError
    if isinstance(value, dict):
        for key, part in value.items():
            check_storable(key, field)
            check_storable(part, field or key, depth + 1)
    elif isinstance(value, list):
        for part in value:
            check_storable(part, field, depth + 1)
    elif isinstance(value, str) and UNSTORABLE.search(value):
        why = gettext("Text cannot hold a null character or half of a surrogate pair.")
        raise ParseError({field or "non_field_errors": [why]})
    elif isinstance(value, int) and abs(value) >= 2**63:
        raise ParseError({field or "non_field_errors": [gettext("That number is too large.")]})


class StorableJSON(JSONParser):
    """JSON can say things that a database cannot store, and that UTF-8 cannot repeat."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            check_storable(data := super().parse(*args, **kwargs))
        except RecursionError:
            raise ParseError(gettext("That JSON is nested too deeply.")) from None
        return data
