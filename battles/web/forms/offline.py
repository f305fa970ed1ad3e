"""The data that the offline report form needs. It sends the live form's fields."""

from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.models import Battle
from battles.queries import challenges, questionnaire, queue
from battles.queries.battles import SAME_EVENING
from battles.queries.preparation import Table, open_preparations
from battles.queries.questionnaire import Json
from battles.web.forms.report import as_challenged, as_prepared
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.queries.events import new_resolution
from gangs.models import Gang
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY


def kit(viewer: Viewer, gang: Gang, rivals: list[Gang]) -> Json:
    campaign = viewer.campaign
    resolution = new_resolution(campaign, queue.resolve_queue(campaign, [gang, *rivals]).world)
    scenarios = {
        each.slug: {
            "summary": each.summary,
            "roles": each.roles,
            "offersStake": each.stake,
            "expectsStake": campaign.game_format.stakes.is_expected(resolution, each.slug),
            "questions": [questionnaire.of_scenario(question) for question in each.questions],
        }
        for each in resolution.rules.scenarios
    }
    staked = max(
        scenarios, key=lambda s: (scenarios[s]["expectsStake"], scenarios[s]["offersStake"])
    )
    gangs = {each.key: _described(resolution, each, viewer.knows(each)) for each in (gang, *rivals)}
    for rival in rivals:
        stakes = challenges.stakes(campaign, resolution, [gang, rival], staked)
        gangs[rival.key] |= {
            "stakes": [(stake.key, stake.label) for stake in stakes],
            "questions": questionnaire.between(campaign, resolution, gang.key, rival.key),
        }
    lately = campaign.battles.filter(
        stage__in=Battle.COUNTED,
        sides__gang=gang,
        played_on__gte=calendar.today(campaign) - SAME_EVENING,
    )
    return {
        "gang": gang.key,
        "gangs": gangs,
        "scenarios": scenarios,
        "awaited": _awaited(viewer, gang),
        "reported": list(lately.values_list("pairing", "played_on")),
    }


def _described(resolution: Resolution, gang: Gang, is_known: bool) -> Json:
    is_fixed = resolution.modifier(gang.key, "fixed_territories")[0]
    held = [] if is_fixed or not is_known else resolution.world.held(gang.key, TERRITORY)
    return {
        "name": gang.name,
        "hasRoster": gang.has_roster,
        "territories": [(place.key, place.name) for place in held],
    }


def _awaited(viewer: Viewer, gang: Gang) -> list[Json]:
    """The battles that the gang is due to fight, each as the form that it would fill in."""
    campaign, found = viewer.campaign, dict[str, Json]()

    def entry(label: str, query: str, data: QueryDict) -> Json:
        # The day is the phone's, as the form may be opened long after it was kept.
        data.pop("played_on", None)
        return {"label": label, "queries": [query], "form": data.urlencode()}

    for challenge in challenges.open_challenges(campaign).exclude(opponent=None):
        if gang in challenge.gangs:
            form = as_challenged(viewer, challenge)
            found[challenge.pairing] = entry(str(challenge), f"?challenge={challenge.pk}", form)
    for preparation in open_preparations(campaign):
        if gang.key in preparation.pairing.split():
            table = Table(campaign, preparation)
            label = _("%(names)s, as prepared") % {
                "names": " and ".join(each.name for each in table.gangs)
            }
            prepared = entry(label, f"?prepared={preparation.pk}", as_prepared(viewer, table))
            prepared["queries"] += found.get(preparation.pairing, {}).get("queries", [])
            found[preparation.pairing] = prepared
    return list(found.values())
