"""What waits for an arbitrator."""

from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries import holdups, silence
from battles.queries.challenges import State
from battles.queries.corrections.planning import requests
from battles.queries.todo import for_request
from campaigns.models import Campaign, Member, Webhook
from campaigns.notices.needs.survey import Kind, Need, Survey
from campaigns.permissions import Viewer

ARBITRATOR_DELAY = timedelta(days=1)
"""How long a report waits before its arbitrators are told."""


def _will_lapse(battle: Battle) -> bool:
    """All that have not confirmed it have been told, so silence will."""
    unconfirmed = [side for side in battle.sides.all() if side.word not in Side.AGREED]
    return bool(unconfirmed) and all(map(silence.confirms_at, unconfirmed))


def for_arbitrator(survey: Survey, member: Member) -> Iterator[Need]:
    campaign = survey.campaign
    viewer, dashboard = (Viewer(campaign, member=member), reverse("dashboard", args=[campaign.pk]))
    for battle in (each for each in survey.waiting if each.stage == Battle.Stage.PENDING):
        if campaign.approval == Campaign.Approval.UNFLAGGED and _will_lapse(battle):
            continue
        since = survey.sent_at.get(battle.pk, survey.now) + ARBITRATOR_DELAY
        if viewer.may_approve(battle.gangs, battle.unconfirmed) and survey.has_come(since):
            state = {
                "submitted": _("unconfirmed"),
                "confirmed": _("confirmed"),
                "disputed": _("disputed"),
            }[battle.status]
            yield Need(
                member,
                Kind.ARBITRATION,
                f"waited:{battle.pk}",
                str(battle.version),
                _("A report has waited over a day: %(battle)s (%(state)s).")
                % {"battle": battle, "state": state},
                _("Open the dashboard"),
                dashboard,
                since=since,
            )
    for side in requests(campaign):
        todo, stamp = for_request(side), str(side.battle.version)
        key = f"correction:{side.pk}"
        yield Need(member, Kind.ARBITRATION, key, stamp, todo.text, todo.action, todo.url)
    for each in survey.challenges:
        is_unanswerable = each.opponent and each.opponent.player_id is None
        from_another = each.challenger.player_id not in (None, member.user_id)
        if each.state == State.PROPOSED and is_unanswerable and from_another:
            text, url = (
                _("%(challenge)s, who have no player.") % {"challenge": each},
                each.get_absolute_url(),
            )
            yield Need(member, Kind.CHALLENGE, f"unmanned:{each.pk}", "", text, _("Answer"), url)
    for key, stamp, text in holdups.rulings_asked(campaign, survey.waiting):
        action = _("Open the dashboard")
        yield Need(member, Kind.ARBITRATION, key, stamp, text, action, dashboard, is_news=True)
    for hook in Webhook.objects.filter(campaign=campaign, address=""):
        text = _("Discord no longer knows this campaign's webhook, so nothing is being posted.")
        url = reverse("discord", args=[campaign.pk])
        yield Need(member, Kind.ARBITRATION, "discord", str(hook.pk), text, _("Mend it"), url)
