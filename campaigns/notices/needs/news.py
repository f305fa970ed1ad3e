"""What members hear of, and need not answer: rulings, the campaign's end, and offers."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.models import Battle, Step
from battles.queries import holdups
from battles.queries.battles import battles_of
from battles.services.order_entry import CANCELLED
from campaigns.models import Member
from campaigns.notices.needs.survey import NEWS_LASTS, Kind, Need, Survey
from campaigns.permissions import Viewer, job_viewer
from campaigns.queries import fog, offers
from campaigns.queries.offers import OPEN, SECRET, Posted
from campaigns.queries.seals import ENDINGS, WINNERS_STAY, seal_of, winners
from gangs.models import Batch, Gang
from gangs.queries import batches_in_force
from rules.engine.changes import summarise
from rules.engine.state import OFFER
from rules.offers import AWARD, BOUNTY, EVENT, MISSION

MOST_CHANGES = 5


def for_rulings(survey: Survey) -> Iterator[Need]:
    """Every side hears of the latest ruling on a settled report, except whoever made it."""
    texts = {
        "Rejected": _("Rejected by the arbitrator: %(battle)s."),
        "Withdrawn": _("Withdrawn by whoever sent it: %(battle)s."),
        "Voided": _("Voided by the arbitrator: %(battle)s."),
        "Corrected": _("Corrected by the arbitrator: %(battle)s."),
        "Checked, and left as it was": _("Checked, and left as it was: %(battle)s."),
    }
    ended = Q(action__in=("Rejected", "Withdrawn", "Voided"))
    stages = Battle.Stage.REJECTED, Battle.Stage.WITHDRAWN, Battle.Stage.VOID
    is_in_force = ended & Q(battle__stage__in=stages)
    is_in_force |= ~ended & Q(battle__stage=Battle.Stage.APPROVED)
    lately = Step.objects.filter(at__gt=survey.now - NEWS_LASTS, battle__campaign=survey.campaign)
    rulings = lately.filter(is_in_force, action__in=texts).order_by("pk")
    steps = {step.battle_id: step for step in rulings}
    for battle in battles_of(survey.campaign).filter(pk__in=steps) if steps else ():
        step = steps[battle.pk]
        survey.has_come(step.at + NEWS_LASTS)
        text = texts[step.action] % {"battle": battle}
        for player in {gang.player_id or 0 for gang in battle.gangs} & survey.members.keys():
            if player != step.by_id:
                yield Need(
                    survey.members[player],
                    Kind.REPORT,
                    f"ruling:{battle.pk}",
                    str(step.pk),
                    text,
                    _("See it"),
                    battle.get_absolute_url(),
                    [f"“{step.reason}”"] if step.reason else [],
                    since=step.at,
                    is_news=True,
                )


def for_changes_by_hand(survey: Survey) -> Iterator[Need]:
    """A player hears of an arbitrator's changes to their gang, and of orders that they lose."""
    campaign, by_hand = survey.campaign, (Batch.Kind.ADJUSTMENT, Batch.Kind.ORDER)
    arbitrators = campaign.members.filter(role=Member.Role.ARBITRATOR).values("user")
    is_ruling = (Q(kind__in=by_hand) | Q(undoes__kind__in=by_hand)) & Q(actor__in=arbitrators)
    lately = campaign.batches.filter(
        is_ruling | Q(source__startswith=CANCELLED), at__gt=survey.now - NEWS_LASTS
    ).annotate(about=F("entries__gang"))
    batches = lately.filter(about__in=[gang.pk for gang in survey.gangs]).distinct().order_by("-pk")
    for gang in survey.gangs:
        member = survey.player_of(gang)
        own = [
            batch
            for batch in batches
            if batch.about == gang.pk and batch.actor_id != member.user_id
            if batch.at >= member.joined_at
        ]
        if not own:
            continue
        survey.has_come(own[0].at + NEWS_LASTS)
        reader = Viewer(campaign, member.user, member)
        facts = [_change_in_words(reader, gang, batch) for batch in own[:MOST_CHANGES]]
        if more := len(own) - len(facts):
            facts.append(ngettext("And %d more change.", "And %d more changes.", more) % more)
        yield Need(
            member,
            Kind.REPORT,
            f"by-hand:{gang.key}",
            str(own[0].pk),
            _("Changes were made to %(gang)s.") % {"gang": gang},
            _("See the log"),
            f"{reverse('log', args=[campaign.pk])}?gang={gang.pk}",
            facts,
            own[0].at,
            is_news=True,
        )


def _change_in_words(reader: Viewer, gang: Gang, batch: Batch) -> str:
    read = fog.record(reader, batch)
    lines = [line for line in read.lines if line.effect.reason != batch.title]
    changes = summarise(reader.campaign.rules, lines).get(gang.key)
    is_quoted = read.reason and batch.kind != Batch.Kind.NOTICE
    reason = f"“{read.reason}”" if is_quoted else read.reason
    return " ".join(filter(None, [f"{batch.title}.", changes.gist if changes else "", reason]))


def _for_everyone(
    survey: Survey, entry: Batch, key: str, text: str, action: str, *facts: str
) -> Iterator[Need]:
    """All but whoever made the ledger entry."""
    url, said = survey.campaign.get_absolute_url(), [*filter(None, facts)]
    for member in (each for each in survey.members.values() if each.user_id != entry.actor_id):
        yield Need(
            member, Kind.REPORT, key, str(entry.pk), text, action, url, said, entry.at, is_news=True
        )


def for_ending(survey: Survey) -> Iterator[Need]:
    """Everybody hears that the campaign has ended, then who won, and that it is reopened."""
    campaign = survey.campaign
    last = campaign.batches.filter(ENDINGS).order_by("pk").last()
    if last is None or survey.has_come(last.at + NEWS_LASTS):
        return
    text, fact = (
        _("The campaign has ended."),
        _("The result is final once the last reports are settled."),
    )
    if campaign.is_under_way:
        text, fact = _("The campaign has been reopened."), ""
    elif seal := seal_of(campaign):
        fact = winners(campaign, seal)
    yield from _for_everyone(survey, last, "ending", text, _("See it"), fact)


def for_result(survey: Survey) -> Iterator[Need]:
    """Everybody hears when a correction changes a sealed result's winners."""
    corrections = holdups.Ending(survey.campaign).corrections
    changes = [batch for batch in corrections if not batch.reason.endswith(WINNERS_STAY)]
    if changes and not survey.has_come((last := changes[-1]).at + NEWS_LASTS):
        text = _("The campaign's winners have changed.")
        yield from _for_everyone(survey, last, "result", text, _("See them"), last.reason)


def for_offers(survey: Survey) -> Iterator[Need]:
    """A gang's own mission is listed for as long as it is open. Other news goes stale."""
    campaign = survey.campaign
    if not campaign.has_offers:
        return
    for each in offers.secret_missions(job_viewer(campaign)):
        if each.state == SECRET and each.gang and each.gang in survey.gangs:
            text = _("%(gang)s have a secret mission: %(name)s.")
            yield _offer_need(survey.player_of(each.gang), each, text)
    postings = batches_in_force(campaign.pk).filter(group__startswith=f"{OFFER}-")
    batches = {batch.group: batch for batch in postings}
    for each in offers.posted(Viewer(campaign)):
        if batch := batches.get(each.offer.key):
            for member in (m for m in survey.members.values() if m.user_id != batch.actor_id):
                if need := _for_posted(survey, member, each, batch):
                    yield need


def _for_posted(survey: Survey, member: Member, about: Posted, batch: Batch) -> Need | None:
    kind, is_open = about.offer.kind, about.state == OPEN
    is_own = about.gang is not None and about.gang.player_id == member.user_id
    is_playing = any(gang.player_id == member.user_id for gang in survey.gangs)
    if kind == MISSION and is_open and is_own:
        return _offer_need(member, about, _("%(gang)s have a mission: %(name)s."))
    if kind == BOUNTY and is_open and is_playing:
        text = _("%(name)s.")
    elif kind == EVENT and is_playing and about.offer.first == survey.campaign.cycle:
        text = _("An event has begun: %(name)s.")
    elif kind == AWARD and is_own:
        text = _("%(gang)s have won an award: %(name)s.")
    elif kind == MISSION and is_open and _hears_of_reveal(member, about, batch):
        text = _("%(gang)s have revealed their mission: %(name)s.")
    else:
        return None
    return (
        None
        if survey.has_come(batch.at + NEWS_LASTS)
        else _offer_need(member, about, text, batch.at)
    )


def _offer_need(member: Member, about: Posted, text: str, since: datetime | None = None) -> Need:
    text %= {"gang": about.gang, "name": about}
    pays = (
        _("For every gang: %(reward)s.") if about.offer.kind == EVENT else _("Reward: %(reward)s.")
    )
    facts = [*filter(None, [about.terms, about.reward and pays % {"reward": about.reward}])]
    key, url = about.offer.key, reverse("offers", args=[member.campaign_id])
    return Need(member, Kind.OFFER, key, "", text, _("See it"), url, facts, since, is_news=True)


def _hears_of_reveal(member: Member, about: Posted, batch: Batch) -> bool:
    """An arbitrator may have to pay it, if its battle is already reported."""
    by_its_player = about.gang is not None and about.gang.player_id == batch.actor_id
    is_reveal = batch.title.startswith(offers.REVEALED)
    return member.role == Member.Role.ARBITRATOR and by_its_player and is_reveal
