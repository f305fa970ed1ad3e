"""Going through the pre-battle sequence. It changes no figure."""

from collections.abc import Mapping, Sequence
from functools import partial

from django.utils.translation import gettext as _

from battles.models import Preparation
from battles.queries.battles import pairing, why_unable
from battles.queries.preparation import SEALED, Table
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.services import cycles
from campaigns.services.bookkeeping import refuse_problems
from gangs.models import Gang
from gangs.services import dice
from rules.engine.reports import MOST_SIDES
from rules.errors import Conflict, Invalid
from rules.formats.battle_plan import DEALT


@writes
def begin(viewer: Viewer, gangs: Sequence[Gang]) -> Preparation:
    """The same gangs get their open preparation again."""
    campaign = viewer.campaign
    if not 2 <= len(set(gangs)) <= MOST_SIDES:
        raise Invalid(_("A battle has 2 to %(most)s gangs.") % {"most": MOST_SIDES}, "foes")
    viewer.require_acting_for(*gangs)
    cycles.catch_up(viewer)
    if not campaign.is_under_way:
        raise Conflict(_("No Cycle is open, so there is no battle to prepare."))
    if why := next(filter(None, (why_unable(campaign, gang) for gang in gangs)), ""):
        raise Invalid(why, "foes")
    preparation, is_new = campaign.preparations.get_or_create(
        defaults={"key": f"p{campaign.preparations.count() + 1}"},
        pairing=pairing(set(gangs)),
        cycle=campaign.cycle,
        battle=None,
    )
    if is_new:
        answer(viewer, preparation, {}, {})
    return preparation


@writes
def answer(
    viewer: Viewer,
    preparation: Preparation,
    answers: Mapping[str, object],
    typed: Mapping[str, str],
) -> None:
    """Keep these answers, and make every roll up to the next open question."""
    preparation.refresh_from_db()
    table = Table(viewer.campaign, preparation)
    viewer.require_acting_for(*table.gangs)
    if preparation.battle_id or preparation.cycle != viewer.campaign.cycle:
        raise Conflict(_("This battle has been reported, or its Cycle has closed."))
    typed = {key: faces for key, faces in typed.items() if f"/{DEALT}" not in key}
    resolve = partial(table.resolve, table.merged(viewer, answers, typed))
    resolution, plan = dice.roll_missing(
        viewer.campaign.pk, preparation.key, resolve, typed, viewer.user
    )
    refuse_problems(resolution)
    # The new rolls may have reached a secret crew, so the answers are sifted again.
    allowed = table.merged(viewer, answers, typed)
    hidden = {choice.question for choice in table.hidden_from(viewer, plan).values()}
    kept = {key: answer for key, answer in preparation.answers.items() if key.startswith(SEALED)}
    # A sealed crew outlasts a rival's change of scenario or of roles.
    kept |= {key: answer for key, answer in preparation.answers.items() if key in kept.values()}
    for each in resolution.asked:
        if (key := each.question.key) in allowed:
            kept[key] = allowed[key] if key in hidden else each.answer
    for gang in table.gangs:
        choice = plan.crew_choices.get(gang.key)
        if choice and choice.question in answers and viewer.plays(gang):
            kept[SEALED + gang.key] = choice.question
    preparation.answers = kept
    preparation.save()
