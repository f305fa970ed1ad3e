"""What the campaign file carries. Beyond this table, the models' own fields decide."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db import models

from battles.models import (
    Attendance,
    Battle,
    Challenge,
    Night,
    NightTable,
    Order,
    Preparation,
    Side,
    Step,
)
from campaigns.models import (
    Campaign,
    Cycle,
    CycleEvent,
    Import,
    Issue,
    Landmark,
    LorePage,
    MapPicture,
    Picture,
    PressDay,
    RulesSnapshot,
    Secret,
    Zone,
)
from campaigns.models.lore import MOST_PAGES
from campaigns.services.offers.terms import MOST_OFFERS
from campaigns.services.pictures import MOST_PICTURES
from gangs.models import Batch, Entry, Gang, Holding, Roll

VERSION = 1
MOST_ROWS = 250_000
MOST_WAITING = 200

Field = Any
"""A model's field, of whatever kind."""


@dataclass(frozen=True)
class Table:
    name: str
    model: Any
    most: int = MOST_ROWS
    without: tuple[str, ...] = ()
    """Fields that stay behind, and start afresh on the other site."""
    through: str = "campaign"
    """The way from a row to its campaign."""
    optional: tuple[str, ...] = ()
    """Fields that an older file lacks, and that then take their defaults."""

    @cached_property
    def fields(self) -> list[Field]:
        return [
            field
            for field in self.model._meta.concrete_fields
            if not field.primary_key and field.name not in (*self.without, self.through)
        ]

    def of(self, campaign: Campaign) -> "models.QuerySet[Any]":
        """In the order of their ids, which is the order in which things happened."""
        rows: models.QuerySet[Any] = self.model.objects.filter(**{self.through: campaign.pk})
        return rows.order_by("pk")


ACCESS = ("source", "invite_code", "visibility")
NIGHT = ("night_weekday", "night_time", "night_place")
JOBS = ("newsletter_at", "unsettled", "on_clock", "job_error", "job_retry_at", "file_allowance")
DERIVED = ("introduction_html", "notice_html", "banner", "headline", "contents")

CAMPAIGN = Table(
    "campaign",
    Campaign,
    1,
    (*ACCESS, *JOBS, *DERIVED, "previous"),
    through="pk",
    optional=(*NIGHT, "has_offers", "introduction", "notice", "silence_confirms"),
)
TABLES = (
    CAMPAIGN,
    Table("zones", Zone, 32),
    Table(
        "gangs",
        Gang,
        256,
        ("claim_code", "forebear", "backstory_html", "portraits"),
        optional=("player_name", *Gang.WRITINGS),
    ),
    Table("holdings", Holding, 30_000),
    Table("batches", Batch, 50_000),
    Table("entries", Entry, through="batch__campaign"),
    Table("rolls", Roll, optional=("label", "dice")),
    Table("cycles", Cycle, 200),
    Table("events", CycleEvent, 2_000, through="cycle__campaign"),
    Table("battles", Battle, 5_000, ("token",), optional=("is_past", "keys", "corrected")),
    Table(
        "sides",
        Side,
        MOST_ROWS,
        (*Side.UNTOLD,),
        "battle__campaign",
        optional=("correction_asked", "owes"),
    ),
    Table("steps", Step, through="battle__campaign"),
    Table("orders", Order, 50_000, ("token",), optional=("keys_by_meaning",)),
    Table("preparations", Preparation, 5_000),
    Table("challenges", Challenge, 10_000, ("token",), optional=("is_paired",)),
    Table("nights", Night, 2_000),
    Table("attendance", Attendance, 50_000, through="night__campaign"),
    Table("night_tables", NightTable, 10_000, ("code",), through="night__campaign"),
    Table("landmarks", Landmark, 2_000, optional=("note", "across", "down")),
    Table("map_picture", MapPicture, 1),
    Table("newsletters", Issue, 1_000, ("mailed_to",)),
    Table("press_day", PressDay, 1),
    Table("secrets", Secret, MOST_OFFERS),
    Table("pictures", Picture, MOST_PICTURES, optional=("fighter",)),
    Table("pages", LorePage, MOST_PAGES, ("html",)),
    Table("imports", Import, 10_000, ("token",)),
)
"""Each comes after those that it must refer to."""

PEOPLE, RULES = "people", "rules"
SHARED = {PEOPLE: 2_000, RULES: 100}
"""Rows that belong to no one campaign, and the most of each. The file has those referred to."""
MOST_IN = SHARED | {table.name: table.most for table in TABLES}
OPTIONAL = {"secrets", "pages", "map_picture", "nights", "attendance", "night_tables"}
"""The lists that older files lack."""
HISTORY = {"batches", "entries", "rolls", "orders", "newsletters", "pictures", "imports", RULES}
"""The lists that grow large, and that pages read only a part of."""
NAMES: dict[Any, str] = {User: PEOPLE, RulesSnapshot: RULES} | {t.model: t.name for t in TABLES}

PLAIN_IDS: dict[Field, Any] = {
    Issue._meta.get_field("last_batch"): Batch,
    Import._meta.get_field("basis"): Batch,
}
"""Numbers that are a row's id, or 0 for none."""


def target(field: Field) -> str | None:
    """The table that a field refers to, if any."""
    model = PLAIN_IDS.get(field) or field.related_model
    return NAMES[model] if model else None
