"""What the campaign's and gangs' own rows repeat, so that their pages need no further query.

None of it travels in a campaign file, where HTML could not be trusted. `rebuild` makes it again.
"""

from collections.abc import Callable

from django.utils.text import Truncator

from campaigns.markdown import as_html
from campaigns.models import Campaign
from campaigns.queries.newsletter import sent_issues
from gangs.models import Gang

STANDFIRST = 240


def note_headline(campaign: Campaign) -> None:
    campaign.headline = {}
    if issue := sent_issues(campaign).first():
        lead = next((piece["text"] for piece in issue.content["pieces"]), "")
        campaign.headline = {
            "number": issue.number,
            "date": issue.content["date"],
            "title": issue.content["headline"],
            "text": Truncator(" ".join(lead.split())).chars(STANDFIRST),
        }
    campaign.save(update_fields=["headline"])


def note_contents(campaign: Campaign) -> None:
    campaign.contents = list(campaign.pages.values("slug", "title"))
    campaign.save(update_fields=["contents"])


def note_banner(campaign: Campaign) -> None:
    banners = campaign.pictures.filter(gang=None)
    campaign.banner = banners.values_list("digest", flat=True).first() or ""
    campaign.save(update_fields=["banner"])


def note_portraits(gang: Gang) -> None:
    gang.portraits = dict(gang.pictures.exclude(fighter="").values_list("fighter", "digest"))
    gang.save(update_fields=["portraits"])


def rebuild(campaign: Campaign, breathe: Callable[[], None]) -> None:
    campaign.introduction_html = as_html(campaign.introduction, "file")
    campaign.notice_html = as_html(campaign.notice, "file")
    campaign.save(update_fields=["introduction_html", "notice_html"])
    for note in (note_headline, note_contents, note_banner):
        note(campaign)
    for page in campaign.pages.all():
        page.html = as_html(page.text, "file")
        page.save(update_fields=["html"])
        breathe()
    for gang in campaign.gangs.exclude(backstory=""):
        gang.backstory_html = as_html(gang.backstory, "file")
        gang.save(update_fields=["backstory_html"])
        breathe()
    for gang in campaign.gangs.filter(pictures__fighter__gt="").distinct():
        note_portraits(gang)
