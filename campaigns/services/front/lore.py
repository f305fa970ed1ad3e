"""An arbitrator's pages of lore and house rules."""

from itertools import chain, count

from django.utils.text import slugify
from django.utils.translation import gettext

from campaigns.locking import writes
from campaigns.markdown import as_html
from campaigns.models import Campaign, LorePage
from campaigns.models.lore import LONGEST_PAGE, LONGEST_TITLE, MOST_PAGES
from campaigns.permissions import Viewer
from campaigns.services.front.derived import note_contents
from gangs.text import one_line, prose
from rules.errors import Conflict, Invalid


def require_room(campaign: Campaign) -> None:
    if len(campaign.contents) >= MOST_PAGES:
        message = gettext("A campaign has at most %(most)s pages. Delete one first.")
        raise Conflict(message % {"most": MOST_PAGES})


def _fill(page: LorePage, title: str, text: str) -> None:
    page.title = one_line(title, "title", LONGEST_TITLE, gettext("Give the page a title."))
    page.text = prose(text, "text", LONGEST_PAGE)
    if not page.text:
        raise Invalid(gettext("Write something on the page."), "text")
    page.html = as_html(page.text)


def _free_slug(campaign: Campaign, title: str) -> str:
    stem = slugify(title)[:40].strip("-") or "page"
    taken = {page["slug"] for page in campaign.contents}
    return next(s for s in chain([stem], (f"{stem}-{n}" for n in count(2))) if s not in taken)


def _find(campaign: Campaign, slug: str) -> LorePage:
    if (page := campaign.pages.filter(slug=slug).first()) is None:
        raise Conflict(gettext("That page has been deleted."))
    return page


@writes
def add_page(viewer: Viewer, title: str, text: str) -> LorePage:
    """The same page sent twice is one page."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    _fill(page := LorePage(campaign=campaign, position=MOST_PAGES), title, text)
    if same := campaign.pages.filter(title=page.title, text=page.text).first():
        return same
    require_room(campaign)
    page.slug = _free_slug(campaign, page.title)
    page.save()
    note_contents(campaign)
    return page


@writes
def edit_page(
    viewer: Viewer,
    slug: str,
    title: str | None = None,
    text: str | None = None,
    position: int | None = None,
) -> LorePage:
    """Positions count from 1."""
    viewer.require_arbitrator()
    page = _find(viewer.campaign, slug)
    _fill(page, page.title if title is None else title, page.text if text is None else text)
    page.save()
    if position is not None:
        pages = list(viewer.campaign.pages.exclude(pk=page.pk))
        if not 1 <= position <= len(pages) + 1:
            message = gettext("Choose a position from 1 to %(number)s.")
            raise Invalid(message % {"number": len(pages) + 1}, "position")
        pages.insert(position - 1, page)
        for number, each in enumerate(pages):
            each.position = number
        LorePage.objects.bulk_update(pages, ["position"])
    note_contents(viewer.campaign)
    return page


@writes
def delete_page(viewer: Viewer, slug: str) -> None:
    viewer.require_arbitrator()
    _find(viewer.campaign, slug).delete()
    note_contents(viewer.campaign)


def copy_pages(source: Campaign, to: Campaign) -> None:
    pages = source.pages.values("slug", "title", "text", "html", "position")
    LorePage.objects.bulk_create(
        (LorePage(campaign=to, **page) for page in pages), ignore_conflicts=True
    )
    note_contents(to)
