"""What must hold after every step. Unlike the players, these checks read the database."""

from dataclasses import dataclass
from itertools import product
from random import Random

from django.db import transaction
from django.template.loader import render_to_string

from battles.models import Battle, Challenge, Order
from battles.queries import queue
from battles.queries.turn_progress import Progress
from battles.services import approval, turn_rulings
from battles.services.verifying import verify
from campaigns.models import Campaign
from campaigns.permissions import job_viewer, viewer_of
from campaigns.queries.honours import Results
from campaigns.queries.seals import seal_of
from campaigns.services import cycles, members
from campaigns.web.rendering import previewed, recorded
from gangs import clock
from gangs.models import Batch, Roll
from rules.errors import Refusal
from tests.careless.pages import Tree, changes_in

RESEALINGS = {"The result was corrected", "The result was unsealed"}


def arbitrators(campaign):
    active = campaign.members.active().select_related("user").order_by("pk")
    return [each.user for each in active if viewer_of(campaign, each.user).arbitrates]


def _result(campaign):
    """An arbitrator's own awards are no part of it, and may be given after the end."""
    winners = Results(campaign, list(campaign.gangs.all())).winners
    return seal_of(campaign), [(each.detail, [g.pk for g in each.gangs]) for each in winners]


@dataclass
class Books:
    """The state of every campaign on the site, as far as the checks compare it."""

    dice: dict
    results: dict
    batches: set
    battles: set
    orders: set
    challenges: set

    @classmethod
    def read(cls):
        finished = Campaign.objects.filter(status=Campaign.Status.FINISHED)
        return cls(
            {pk: die for pk, *die in Roll.objects.values_list("pk", "scope", "faces", "origin")},
            {each.pk: _result(each) for each in finished if seal_of(each)},
            set(Batch.objects.values_list("pk", flat=True)),
            set(Battle.objects.values_list("pk", "version", "stage")),
            set(Order.objects.values_list("pk", flat=True)),
            set(Challenge.objects.values_list("pk", flat=True)),
        )

    def entered_since(self, before):
        return list(Batch.objects.filter(pk__in=self.batches - before.batches).order_by("pk"))


def broken_promises(before, after, user):
    """`user` took the step between the two. The jobs have none."""
    for pk, die in before.dice.items():
        if after.dice.get(pk) != die:
            yield f"A die changed: {die} became {after.dice.get(pk)}"
    for pk, result in before.results.items():
        if after.results.get(pk) != result:
            said = RESEALINGS & {batch.title for batch in after.entered_since(before)}
            if not (said and user in arbitrators(Campaign.objects.get(pk=pk))):
                yield f"A sealed result changed: {result[1]} became {after.results.get(pk)}"
    for campaign in Campaign.objects.filter(arrival=None):
        yield from (f"verify: {fault}" for fault in verify(job_viewer(campaign)))
        if campaign.job_error:
            yield f"The job failed: {campaign.job_error}"


def entered(before, after, user):
    """The lines of each outcome that a step entered, undid or put in the queue."""
    outcomes = []
    for batch in after.entered_since(before):
        # Somebody who has just left a private campaign has no view of it.
        is_member = batch.campaign.members.active().filter(user=user).exists()
        viewer = viewer_of(batch.campaign, user) if is_member else job_viewer(batch.campaign)
        gangs = list(batch.campaign.gangs.all())
        for shown, whole in product({batch, batch.undoes or batch}, (True, False)):
            outcomes.append((batch.campaign, recorded(viewer, gangs, shown, whole)))
    for campaign in Campaign.objects.filter(battles__stage__in=Battle.WAITING).distinct():
        gangs = list(campaign.gangs.all())
        resolved = queue.resolve_queue(campaign)
        for pending in resolved.load(resolved.outcomes):
            for each in (pending, *pending.orders):
                outcomes.append((campaign, previewed(campaign, gangs, each.resolution)))
    contexts = ({"campaign": campaign, "outcome": outcome} for campaign, outcome in outcomes)
    return [changes_in(Tree(render_to_string("parts/outcome.html", c)).root) for c in contexts]


def why_unfinishable(pk):
    """Have an arbitrator end the campaign at once, and take all of that back."""
    with transaction.atomic(), clock.rolling_with(Random(0)):
        try:
            return _finish(pk)
        except Refusal as refusal:
            return refusal.message
        finally:
            transaction.set_rollback(True)


def _finish(pk):
    campaign = Campaign.objects.get(pk=pk)
    if not arbitrators(campaign):
        heir = campaign.members.active().earliest("pk")
        members.set_role(viewer_of(campaign, heir.user), heir, "arbitrator")
    hosts = arbitrators(campaign)
    for _ in range(300):
        campaign = Campaign.objects.get(pk=pk)
        viewer = viewer_of(campaign, hosts[0])
        if seal_of(campaign):
            return ""
        if battle := campaign.battles.filter(stage__in=Battle.WAITING).order_by("order").first():
            try:
                approval.approve_report(viewer, battle)
            except Refusal:
                approval.reject_report(viewer, battle, "It is in the way.")
        elif not campaign.cycle:
            cycles.start(viewer)
        elif campaign.paused_at and campaign.game_format.turns:
            cycles.resume(viewer)
        elif campaign.game_format.turns and campaign.is_under_way and not campaign.takes_orders:
            # A turn with no stage left must be marked for the job, for which `settle` stands in.
            if (now := Progress(campaign)).coming or not campaign.unsettled:
                stage = now.require_coming().slug
                turn_rulings.run_stage(viewer, now.turn, stage, reason="Time is up.")
        elif campaign.is_under_way:
            cycles.next_cycle(viewer)
        approval.settle(viewer)
    return f"It is stuck in {campaign.cycle_name(campaign.cycle)}, {campaign.status}."
