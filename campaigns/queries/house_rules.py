"""How a campaign's rules differ from its book, and how its draft differs from both."""

from collections.abc import Sequence
from functools import lru_cache

from django.utils.translation import gettext

from campaigns.models import Campaign, RulesSnapshot
from rules.data.schema import Ruleset
from rules.editing import amending, differences, pack
from rules.editing.differences import Change
from rules.errors import Conflict, Invalid

PLACEHOLDERS = ("houses", "scenarios", "triumphs")


def draft(campaign: Campaign) -> Ruleset:
    """The rules as they would be with every waiting change in force."""
    try:
        return amending.amend(campaign.rules, campaign.proposed_rules)
    except Invalid as misfit:
        raise Conflict(
            gettext("The waiting changes no longer fit the rules. %(reason)s")
            % {"reason": misfit.message}
        ) from None


def waiting(campaign: Campaign) -> list[Change]:
    return differences.changes(campaign.rules, draft(campaign)) if campaign.proposed_rules else []


@lru_cache(maxsize=16)
def _between(book: str, snapshot: str) -> Sequence[Change]:
    return differences.changes(RulesSnapshot.read(book), RulesSnapshot.read(snapshot))


def in_force(campaign: Campaign) -> Sequence[Change]:
    return _between(campaign.book_id, campaign.snapshot_id)


def rules_pack(campaign: Campaign) -> str:
    is_whole = bool(campaign.game_format.starting_points)
    return pack.write(campaign.base_rules, campaign.rules, is_whole)


def options(campaign: Campaign) -> list[tuple[str, object]]:
    """The settings that are not the rulebook's, in words."""
    chosen = campaign.rules.options
    offered = chosen.offered()
    found = []
    for name, field in type(chosen).model_fields.items():
        if (value := getattr(chosen, name)) != field.default:
            choices = offered[name][1] if name in offered else {}
            found.append((str(field.title), choices.get(value, value)))
    return found


def digest(changes: Sequence[Change]) -> str:
    return differences.digest([change.id for change in changes])


def is_dropped_placeholder(campaign: Campaign, entry: differences.Entry) -> bool:
    """A blank must have one gang type, scenario and Triumph. Once hidden, they are only clutter."""
    was_there = bool(campaign.game_format.starting_points) and not entry.is_new
    rows = entry.layer.get(entry.section.slug) if entry.section.slug in PLACEHOLDERS else None
    return was_there and any(row.get("hidden") for row in rows or ())
