"""The campaign's introduction and pinned notice, and each gang's motto and backstory."""

from campaigns.locking import writes
from campaigns.markdown import as_html
from campaigns.models.campaign import LONGEST_INTRODUCTION, LONGEST_NOTICE
from campaigns.permissions import Viewer
from campaigns.services import bylines
from gangs import text
from gangs.models import LONGEST_BACKSTORY, LONGEST_MOTTO, Gang


@writes
def write_front(viewer: Viewer, introduction: str | None = None, notice: str | None = None) -> None:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if introduction is not None:
        campaign.introduction = text.prose(introduction, "introduction", LONGEST_INTRODUCTION)
        campaign.introduction_html = as_html(campaign.introduction, "introduction")
    if notice is not None:
        campaign.notice = text.prose(notice, "notice", LONGEST_NOTICE)
        campaign.notice_html = as_html(campaign.notice, "notice")
    campaign.save(update_fields=["introduction", "introduction_html", "notice", "notice_html"])


@writes
def describe_gang(
    viewer: Viewer, gang: Gang, motto: str | None = None, backstory: str | None = None
) -> None:
    """Only a text that changes takes a new byline."""
    gang.refresh_from_db()
    viewer.require_acting_for(gang)
    before = {field: getattr(gang, field) for field in Gang.WRITINGS}
    if motto is not None:
        gang.motto = text.one_line(motto, "motto", LONGEST_MOTTO)
    if backstory is not None:
        gang.backstory = text.prose(backstory, "backstory", LONGEST_BACKSTORY)
    if changed := [field for field in before if getattr(gang, field) != before[field]]:
        gang.backstory_html = as_html(gang.backstory, "backstory")
        gang.save(update_fields=[*changed, "backstory_html"])
    for field in changed:
        bylines.sign(viewer, bylines.key(field, gang.key))


def carry_over(forebear: Gang, gang: Gang) -> None:
    """Into a later campaign. A text stays behind if its author is not there to take it back."""
    members = set(gang.campaign.members.values_list("user", flat=True))
    for field in Gang.WRITINGS:
        byline = forebear.campaign.bylines.filter(key=bylines.key(field, forebear.key)).first()
        if byline is None or byline.user_id in members:
            setattr(gang, field, getattr(forebear, field))
        if byline and byline.user_id in members:
            key = bylines.key(field, gang.key)
            gang.campaign.bylines.update_or_create(key=key, defaults={"user_id": byline.user_id})
    gang.backstory_html = as_html(gang.backstory)
    gang.save(update_fields=[*Gang.WRITINGS, "backstory_html"])
