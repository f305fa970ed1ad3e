"""The front page, the pages of lore, and fighters' portraits."""

from typing import Any

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework import serializers as s

from campaigns.locating import fog_safe
from campaigns.models import Campaign, LorePage
from campaigns.services import pictures
from campaigns.services.front import lore, writing
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import PictureUpload, page_url, picture_url
from campaigns.web.views.pictures import upload
from gangs.models import Gang
from gangs.web.views.roster import GangView

route = Router()

CAMPAIGN = "campaigns/<int:campaign>/"
PAGE, PORTRAIT = f"{CAMPAIGN}pages/<slug:slug>/", "gangs/<int:gang>/fighters/<slug:key>/portrait/"


class FrontWriting(Fields):
    introduction = s.CharField(allow_blank=True, help_text="Markdown.")
    notice = s.CharField(allow_blank=True, help_text="Markdown. It is pinned while it has text.")


class Headline(Fields):
    number = s.IntegerField(help_text="Of the latest newsletter.")
    url = s.URLField()
    title = s.CharField()
    text = s.CharField()


class FrontPage(FrontWriting):
    introduction_html = s.CharField()
    notice_html = s.CharField()
    banner = s.URLField(allow_null=True)
    headline = Headline(allow_null=True)

    @staticmethod
    def present(call: Call, rows: list[Campaign]) -> list[dict[str, Any]]:
        campaign, headline = Campaign.objects.get(pk=rows[0].pk), None
        if campaign.headline:
            issue = reverse("issue", args=[campaign.pk, campaign.headline["number"]])
            headline = campaign.headline | {"url": settings.SITE_URL + issue}
        banner = picture_url(campaign.pk, campaign.banner) if campaign.banner else None
        return [vars(campaign) | {"banner": banner, "headline": headline}]


class Portrait(Fields):
    url = s.URLField()


class NewLore(Fields):
    title = s.CharField()
    text = s.CharField(help_text="Markdown.")


class LoreChange(NewLore):
    position = s.IntegerField(help_text="Its place in the list, from 1.")


class Lore(NewLore):
    slug = s.CharField()
    url = s.URLField()
    html = s.CharField()

    @staticmethod
    def present(call: Call, rows: list[LorePage]) -> list[dict[str, Any]]:
        return [vars(page) | {"url": page_url(page)} for page in rows]


@route("GET", f"{CAMPAIGN}front/", gives=FrontPage)
@fog_safe
def get_front_page(call: Call) -> Campaign:
    return call.viewer.campaign


@route("PATCH", f"{CAMPAIGN}front/", FrontWriting, FrontPage)
def change_front_page(call: Call) -> None:
    writing.write_front(call.viewer, **call.body)


@route("PUT", f"{CAMPAIGN}front/banner/", PictureUpload, FrontPage)
def set_banner(call: Call) -> None:
    call.viewer.require_arbitrator()
    pictures.set_banner(call.viewer, upload(call.request))


@route("DELETE", f"{CAMPAIGN}front/banner/")
def remove_banner(call: Call) -> None:
    pictures.set_banner(call.viewer, None)


@route("GET", f"{CAMPAIGN}pages/", gives=Lore, many=True)
@fog_safe
def list_pages(call: Call) -> Any:
    return call.viewer.campaign.pages.all()


@route("POST", f"{CAMPAIGN}pages/", NewLore, Lore, creates=True)
def add_page(call: Call) -> LorePage:
    return lore.add_page(call.viewer, **call.body)


@route("GET", PAGE, gives=Lore)
@fog_safe
def get_page(call: Call, slug: str) -> LorePage:
    return get_object_or_404(call.viewer.campaign.pages, slug=slug)


@route("PATCH", PAGE, LoreChange, Lore)
def change_page(call: Call, slug: str) -> LorePage:
    return lore.edit_page(call.viewer, get_page(call, slug).slug, **call.body)


@route("DELETE", PAGE)
def delete_page(call: Call, slug: str) -> None:
    lore.delete_page(call.viewer, get_page(call, slug).slug)


@route("PUT", PORTRAIT, PictureUpload, Portrait)
@fog_safe
def set_portrait(call: Call, gang: Gang, key: str) -> dict[str, str]:
    """`key` is the fighter's `id`. The picture is cut square."""
    call.viewer.require_acting_for(gang)
    card = GangView(call.viewer, gang).card(key)
    pictures.set_portrait(call.viewer, gang, card.key, upload(call.request))
    return {"url": picture_url(gang.campaign_id, gang.portraits[key])}


@route("DELETE", PORTRAIT)
@fog_safe
def remove_portrait(call: Call, gang: Gang, key: str) -> None:
    pictures.set_portrait(call.viewer, gang, key, None)
