"""Results, events and newsletters in Discord's Markdown."""

import re

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext

from battles.queries.battles import battles_of
from battles.queries.turn_progress import scope_of
from campaigns.models import Campaign, Issue
from campaigns.newsletter.pieces import NEWS
from campaigns.queries import maps
from campaigns.queries.fog import ANNOUNCED, public_news
from gangs.models import Batch
from rules.engine.state import OFFER

LONGEST_POST = 2000
MOST_POSTS = 3
"""For one piece of news. The rest is behind its link."""

STORIES = 3
MARKS = re.compile(r"[\\*_~`|<>\[\]#:@]|^-|(?<=\d)\.(?= )")
"""The colon is here so that a gang named after a web address is not a link."""


def plain(text: object) -> str:
    """Someone's own words, on one line, and with no effect on how anything is shown."""
    return MARKS.sub(r"\\\g<0>", " ".join(str(text).split()))


def write_posts(campaign: Campaign, news: Batch | Issue) -> list[str]:
    """None if the news is secret."""
    if isinstance(news, Issue):
        text, page = _issue(campaign, news)
    elif (kind := (news.undoes or news).kind) == Batch.Kind.STAGE:
        text, page = _stage(campaign, news), campaign.get_absolute_url()
    elif kind == Batch.Kind.NOTICE:
        text = f"**{plain(news.title)}**\n{plain(news.reason)}".rstrip()
        page = campaign.get_absolute_url()
    elif campaign.is_fogged and kind not in ANNOUNCED:
        return []
    else:
        text, page = _entry(campaign, news)
    return fit(text, f"<{settings.SITE_URL}{page}>") if text else []


def _stage(campaign: Campaign, batch: Batch) -> str:
    """Its public news, and word that the turn is over. Never an arbitrator's reason."""
    if batch.undoes:
        return f"**{plain(f'Undone. {batch.undoes.title}')}**"
    lines, last = public_news(batch), campaign.game_format.require_turns().stages[-1]
    if batch.source.startswith(scope_of(batch.cycle, last)):
        lines.append(gettext("The turn is over, and each gang has its report."))
    return "\n".join([f"**{plain(batch.title)}**", *map(plain, lines)]) if lines else ""


def _issue(campaign: Campaign, issue: Issue) -> tuple[str, str]:
    text = f"**{plain(issue.content['headline'])}**\n{plain(campaign)}, issue {issue.number}"
    for piece in [each for each in issue.content["pieces"] if each["section"] == NEWS][:STORIES]:
        is_lead = piece["title"] == issue.content["headline"]
        heading = "" if is_lead else f"**{plain(piece['title'])}**\n"
        text += f"\n\n{heading}{plain(piece['text'])}"
    return text.rstrip(), issue.get_absolute_url()


def _entry(campaign: Campaign, batch: Batch) -> tuple[str, str]:
    about, page = batch.undoes or batch, reverse("log", args=[campaign.pk])
    battle = battles_of(campaign).filter(batch=about).first()
    page = battle.get_absolute_url() if battle else page
    cycle = campaign.cycle_name(about.cycle)
    if batch.undoes:
        lines = [f"{'Voided' if battle else 'Undone'}. {about.title}", batch.reason]
    elif battle:
        stake = maps.place_names(campaign).get(battle.stake) if battle.stake else None
        lines = [
            str(battle),
            f"{battle.scenario_rules.name}, {cycle}" + (f", for {stake}" if stake else ""),
        ]
    elif batch.kind == Batch.Kind.CORRECTION:
        lines = [batch.title, batch.reason]
    elif batch.group.startswith(f"{OFFER}-"):
        lines, page = [batch.title, batch.reason], reverse("offers", args=[campaign.pk])
    elif batch.kind == Batch.Kind.EVENT:
        event = campaign.rules.event.get(batch.event.state.slug)
        lines = [f"{cycle}. {batch.title}", event.text if event else "", batch.reason]
        page = campaign.get_absolute_url()
    else:
        lines = [batch.title, cycle]
    head, *rest = (plain(line) for line in lines if line)
    return "\n".join([f"**{head}**", *rest]), page


def fit(text: str, link: str) -> list[str]:
    """Split Markdown into posts, between lines where it can be. The link ends the last."""
    # In bytes of UTF-16, whose units are the most that Discord could count.
    room = 2 * LONGEST_POST - len(f"…\n{link}".encode("utf-16-le"))
    posts: list[str] = []
    while text and len(posts) < MOST_POSTS:
        post = text.encode("utf-16-le")[:room].decode("utf-16-le", "ignore")
        if post != text:
            cut = next((at for at in map(post.rfind, "\n ") if at > len(post) // 2), len(post))
            post = post[:cut]
            # An escape stays with the mark that it disarms.
            if (len(post) - len(post.rstrip("\\"))) % 2:
                post = post[:-1]
        posts.append(post)
        text = text[len(post) :].lstrip()
    *first, last = posts or [""]
    return [*first, f"{last}{'…' if text else ''}\n{link}"]
