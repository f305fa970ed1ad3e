"""A finished campaign's sealed result. The ledger keeps it, as a holding of no gang's."""

from dataclasses import dataclass
from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import TypeAdapter

from campaigns.models import Campaign
from gangs.compiled import compiled
from gangs.models import Batch, Holding
from gangs.queries import batches_in_force
from rules.engine.contest import Honour, TeamTable
from rules.engine.state import GangState, HoldingState

RESULT = "result"
WINNERS_STAY = "The winners stay."
WAITING = ("pending", "returned")
ENDED, REOPENED, SEALED = "ended", "reopened", "The result was sealed"
ENDINGS = Q(kind=Batch.Kind.NOTICE) & (
    Q(source__startswith=f"{ENDED}:")
    | Q(source__startswith=f"{REOPENED}:")
    | Q(source__startswith=f"{RESULT}:", title=SEALED)
)
"""The entries that end a campaign, first seal its result, or take its end back."""


@dataclass(frozen=True)
class Standing:
    state: GangState
    score: tuple[int, ...]
    label: str


@dataclass(frozen=True)
class Seal:
    honours: list[Honour]
    teams: TeamTable | None
    standings: list[Standing]
    since: str
    """The source of the entry that first sealed it."""
    counted: list[str]
    """The sources of the later battles and earnings that a correction has taken in."""

    @property
    def holding(self) -> HoldingState:
        fields = {"seal": _adapter().dump_python(self, mode="json")}
        return HoldingState(RESULT, RESULT, RESULT, "The result", None, fields)


@cache
def _adapter() -> TypeAdapter[Seal]:
    return TypeAdapter(Seal)


@compiled
def sealed_rows(campaign: int) -> QuerySet[Holding]:
    return Holding.objects.filter(campaign=campaign, key=RESULT, in_play=True)


def seal_of(campaign: Campaign) -> Seal | None:
    rows = sealed_rows(campaign) if campaign.status == Campaign.Status.FINISHED else []
    return _adapter().validate_python(rows[0].fields["seal"]) if rows else None


def winners(campaign: Campaign, seal: Seal) -> str:
    names = dict(campaign.gangs.values_list("key", "name"))
    zones = dict(campaign.zones.values_list("key", "name"))
    return " ".join(
        f"{each.title.replace('{zone}', zones.get(each.zone, ''))}: "
        f"{', '.join(names[key] for key in each.gangs) or 'nobody'}."
        for each in seal.honours
    )


def ready_to_seal(campaigns: QuerySet[Campaign]) -> QuerySet[Campaign]:
    """Those that have ended, with every report settled and every Cycle wound up."""
    own = Campaign.objects.filter(pk=OuterRef("pk"))
    return campaigns.filter(
        ~Exists(Holding.objects.filter(campaign=OuterRef("pk"), key=RESULT, in_play=True)),
        ~Exists(own.filter(battles__stage__in=WAITING)),
        ~Exists(own.filter(cycle_set__wound_up=False)),
        status=Campaign.Status.FINISHED,
    )


def entered_since(campaign: Campaign, seal: Seal) -> QuerySet[Batch]:
    first = campaign.batches.filter(source=seal.since).values("pk")
    return batches_in_force(campaign.pk).filter(pk__gt=first[:1]).order_by("pk")


def is_a_report(batch: Batch) -> bool:
    """It enters a battle, or a gang's late answers for one."""
    return batch.kind == Batch.Kind.AFTERMATH or batch.source == f"battle:{batch.group}"


def left_out(campaign: Campaign, seal: Seal) -> list[Batch]:
    """The battles and earnings that are in the gangs' books, but came too late for the result."""
    later = entered_since(campaign, seal).exclude(source__in=seal.counted).exclude(group="")
    return [*filter(is_a_report, later)]


def corrections(campaign: Campaign, seal: Seal) -> list[Batch]:
    """The entries that have sealed the result anew."""
    return list(entered_since(campaign, seal).filter(source__startswith=f"{RESULT}:"))
