"""Putting events in force, for a Cycle or for good."""

from functools import partial

from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.models import Cycle
from campaigns.models.cycle import IN_FORCE
from campaigns.permissions import Viewer
from campaigns.queries import events as queries
from campaigns.services.bookkeeping import enter, log_notice, resolve_step
from gangs.models import Batch
from gangs.services.ledger import repeatable_source
from rules.data.tables import rollable
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid


def _open_cycle(viewer: Viewer) -> Cycle:
    viewer.require_arbitrator()
    if not viewer.campaign.is_under_way:
        raise Conflict(gettext("No Cycle is open, so there is none for an event to fall in."))
    return viewer.campaign.cycle_set.get(number=viewer.campaign.cycle)


@writes
def roll_event(viewer: Viewer) -> None:
    """Make the Cycle's one roll. It is stored, so asking again gives the same event."""
    cycle, campaign = _open_cycle(viewer), viewer.campaign
    rows = queries.in_force(campaign, cycle.number)
    lasting = [row.state for row in rows if row.cycle_id != cycle.pk]
    draw = partial(campaign.game_format.events.draw, count=1)
    resolution, slugs = resolve_step(viewer, f"c{cycle.number}", [], draw, lasting)
    for slug in slugs:
        begin_event(viewer, cycle, slug, resolution)


@writes
def choose_event(viewer: Viewer, which: int | str, permanent: bool | None = None) -> None:
    """By roll or by slug. For one that is in force, it changes only how long that lasts."""
    cycle, campaign = _open_cycle(viewer), viewer.campaign
    if not campaign.rules.events:
        raise Conflict(gettext("%(format)s has no events.") % {"format": campaign.game_format.name})
    if isinstance(which, str):
        lasting = {row.state.slug for row in queries.in_force(campaign, cycle.number)}
        known = {e.slug: e for e in campaign.rules.events if e.slug in lasting or not e.hidden}
        if (event := known.get(which)) is None:
            raise Invalid(gettext("This campaign has no such event."), "event")
    elif not (event := next((e for e in rollable(campaign.rules.events) if e.covers(which)), None)):
        raise Invalid(
            gettext("Give a D66 result that has an event: two digits from 1 to 6, such as 14."),
            "roll",
        )
    begin_event(viewer, cycle, event.slug)
    for row in queries.in_force(campaign, cycle.number):
        if row.state.slug == event.slug and permanent not in (None, row.until is None):
            row.until = None if permanent else cycle.number
            row.save()
            log_notice(
                viewer, f"{event.name} {'is permanent' if permanent else f'ends with {cycle}'}"
            )


def begin_event(viewer: Viewer, cycle: Cycle, slug: str, drawn: Resolution | None = None) -> None:
    campaign = viewer.campaign
    event, scope = campaign.rules.event[slug], f"c{cycle.number}-{slug}"
    source = repeatable_source(campaign.pk, scope)
    if any(row.state.slug == slug for row in queries.in_force(campaign, cycle.number)):
        return
    begin = partial(campaign.game_format.events.begin, slug=slug)
    resolution, state = resolve_step(
        viewer, scope, list(campaign.gangs.filter(retired=False)), begin
    )
    if drawn:
        resolution.dice_source.rolls[:0] = drawn.dice_source.rolls
    batch = Batch(
        source=source,
        group=scope,
        kind=Batch.Kind.EVENT,
        title=f"Event {'rolled' if drawn else 'chosen'}: {event.name}",
        reason=state.detail,
    )
    cycle.events.create(
        batch=enter(viewer, resolution, batch),
        details=IN_FORCE.dump_python(state, mode="json"),
        until=cycle.number,
    )
    if event.draws:
        in_force = [row.state for row in queries.in_force(campaign, cycle.number)]
        draw = partial(campaign.game_format.events.draw, count=event.draws)
        resolution, slugs = resolve_step(viewer, scope, [], draw, in_force)
        for further in slugs:
            begin_event(viewer, cycle, further, resolution)
