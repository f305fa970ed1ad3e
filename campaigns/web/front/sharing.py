"""What a chat app says of a link. It is the same for every reader, so it tells no secret."""

from dataclasses import dataclass
from html import unescape
from typing import Any

from django.template import Context
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import strip_tags
from django.utils.text import Truncator

from battles.models import Battle
from campaigns.models import Campaign
from campaigns.web.drawing.link_preview import record_of
from gangs.models import Gang

LONGEST = 200


@dataclass(frozen=True)
class Shared:
    title: str
    description: str
    image: str


def _opening(html: str) -> str:
    """The first paragraph, as text."""
    first = html.partition("<p>")[2].partition("</p>")[0]
    text = " ".join(unescape(strip_tags(first) if "<" in first else first).split())
    return text if len(text) <= LONGEST else Truncator(text).chars(LONGEST)


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _gang(campaign: Campaign, gang: Gang) -> Shared:
    record = "" if campaign.is_fogged else record_of(gang)
    image = reverse("gang-preview", args=[gang.pk], query={"v": campaign.cycle})
    return Shared(gang.name, _joined(gang.motto, record, campaign), image)


def _battle(campaign: Campaign, battle: Battle, photos: Any) -> Shared:
    standing = "" if battle.stage == Battle.Stage.APPROVED else battle.get_stage_display()
    played = date_format(battle.played_on, "j F Y")
    card = reverse(
        "battle-preview", args=[battle.pk], query={"v": f"{battle.stage}{battle.version}"}
    )
    image = photos[0].get_absolute_url() if photos else card
    return Shared(
        str(battle), _joined(standing, battle.scenario_rules.name, played, campaign), image
    )


def shared(campaign: Campaign, page: Context) -> Shared:
    """The page's context says what the page is about."""
    battle, gang = page.get("battle"), page.get("gang")
    if isinstance(battle, Battle) and not campaign.is_fogged:
        return _battle(campaign, battle, page.get("photos"))
    if isinstance(gang, Gang) and not battle:
        return _gang(campaign, gang)
    image = reverse("link-preview", args=[campaign.pk], query={"v": campaign.cycle})
    stage = _joined(campaign.game_format.name, campaign.stage)
    if lore := page.get("lore"):
        return Shared(lore.title, _opening(lore.html) or campaign.name, image)
    if paper := page.get("paper"):
        return Shared(paper["headline"], _joined(campaign, stage), image)
    if (challenge := page.get("challenge")) and not campaign.is_fogged:
        return Shared(str(challenge), _joined(campaign, stage), image)
    return Shared(campaign.name, _opening(campaign.introduction_html) or stage, image)
