"""What an arbitrator may choose about a campaign's rules. Each game adds its own fields."""

from collections.abc import Collection
from typing import Any, cast

from pydantic import ConfigDict, Field

from rules.data.tables import Data


def choice(title: str, **choices: str) -> Any:
    """An option with a few choices. The first is the rulebook's, and the default."""
    return Field(next(iter(choices)), title=title, json_schema_extra={"choices": dict(choices)})


class Options(Data):
    # The first release stored every game's options in each snapshot.
    model_config = ConfigDict(extra="ignore")

    @classmethod
    def limits(cls, among: Collection[str] | None = None) -> dict[str, tuple[str, str]]:
        """The options that are numbers, for which 0 means off: each one's title, and its help."""
        return {
            name: (str(field.title), str(field.description))
            for name, field in cls.model_fields.items()
            if field.annotation is int and (among is None or name in among)
        }

    @classmethod
    def offered(cls, among: Collection[str] | None = None) -> dict[str, tuple[str, dict[str, str]]]:
        """Each option's title, and its choices in words."""
        return {
            name: (str(field.title), cast(dict[str, Any], field.json_schema_extra)["choices"])
            for name, field in cls.model_fields.items()
            if field.json_schema_extra and (among is None or name in among)
        }
