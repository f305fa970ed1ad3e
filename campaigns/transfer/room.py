"""Keeping play within the rows that a campaign file may have, so that its export imports."""

from functools import cache

from django.utils.translation import gettext

from battles.models import Battle, Order
from campaigns.locking import Write
from campaigns.models import Campaign, Member, Placeholder
from campaigns.transfer.bulk import require_within_bulk
from campaigns.transfer.tables import MOST_IN, MOST_ROWS, MOST_WAITING, PEOPLE, RULES, TABLES
from campaigns.transfer.totals import ANY_CAMPAIGN, Totals
from rules.errors import Conflict

ROWS, WAITING = "rows", "waiting"
MOST = MOST_IN | {ROWS: MOST_ROWS, WAITING: MOST_WAITING}

KEPT_FOR_JOBS = {ROWS, "holdings", "batches", "entries", "rolls", "events", "challenges"}
"""People stop at nine tenths of these, so that Cycles can still turn and the campaign end."""

GROWN_BY = {table.model._meta.db_table: {table.name, ROWS} for table in TABLES}
GROWN_BY[Battle._meta.db_table].add(WAITING)
GROWN_BY[Member._meta.db_table] = {PEOPLE}


def require_room(write: Write) -> None:
    """Refuse a write that adds to a list and leaves it too long, or the campaign too bulky."""
    campaign = write.campaign
    grown = {name for table in write.added_to for name in GROWN_BY.get(table, ())}
    sizes = _sizes(campaign) if grown else {}
    if write.changes_rules:
        grown.add(RULES)
        sizes[RULES] = _sets_of_rules(campaign)
    for name in sorted(grown):
        most = MOST[name] * 9 // 10 if name in KEPT_FOR_JOBS and not write.is_job else MOST[name]
        if sizes[name] > most:
            raise Conflict(_full(name) % {"most": f"{most:,}", "things": name})
    require_within_bulk(write)


def _full(name: str) -> str:
    if name == WAITING:
        return gettext("%(most)s reports are waiting. An arbitrator must rule on some first.")
    if name == RULES:
        return gettext("A campaign is played under at most %(most)s sets of rules.")
    return gettext("A campaign holds at most %(most)s %(things)s. Carry on in a new one.")


@cache
def _counting() -> Totals:
    lists = {table.name: table.of(ANY_CAMPAIGN) for table in TABLES}
    lists[WAITING] = lists["battles"].filter(stage__in=Battle.WAITING)
    lists["members"] = Member.objects.filter(campaign=ANY_CAMPAIGN.pk)
    lists["placeholders"] = Placeholder.objects.filter(campaign=ANY_CAMPAIGN.pk)
    return Totals({name: rows.values("pk") for name, rows in lists.items()}, "COUNT(*)")


def _sizes(campaign: Campaign) -> dict[str, int]:
    sizes = {name: count for name, [count] in _counting().of(campaign).items()}
    sizes[PEOPLE] = sizes.pop("members") + sizes.pop("placeholders")
    sizes[ROWS] = sum(sizes[table.name] for table in TABLES) + sizes[PEOPLE] + MOST[RULES]
    return sizes


def _sets_of_rules(campaign: Campaign) -> int:
    pinned = {campaign.snapshot_id, campaign.book_id}
    for model in (Battle, Order):
        rows = model.objects.filter(campaign=campaign).order_by()
        pinned.update(rows.values_list("snapshot", flat=True).distinct())
    return len(pinned)
