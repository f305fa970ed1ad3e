import uuid
from collections.abc import Mapping
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import urlencode

from django import template
from django.contrib.auth.models import User
from django.contrib.humanize.templatetags import humanize
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from lucide.templatetags.lucide import lucide

from battles.web.forms import questions
from campaigns.models import Campaign, Member
from campaigns.newsletter.pieces import signed
from campaigns.queries.damage import is_readable
from gangs.models import Gang
from gangs.routes import path_to
from gangs.text import rounded
from rules.data.schema import Counter
from rules.data.tables import NO_ROLL, Row, on_offer
from rules.engine.order_handling import AvailableOrder
from rules.engine.state import GangState
from rules.formats.rosters import Card

register = template.Library()
register.filter(on_offer)
register.filter(is_readable)
register.filter(signed)
register.filter(Campaign.cycle_name)


@register.filter(is_safe=True)
def intcomma(value: Any) -> str:
    """Most figures are too short to need the language's separator, which is slow to look up."""
    return str(value) if type(value) is int and abs(value) < 1000 else humanize.intcomma(value)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return mark_safe(lucide(name, size=20, **{"class": "icon", "aria_hidden": "true"}))


@register.simple_tag
def emblem(gang: Gang | Mapping[str, Any]) -> SafeString:
    if isinstance(gang, Gang) and gang.badge:
        address = path_to("picture", gang.campaign_id, gang.badge)
        return format_html(
            '<span class="emblem {}"><img src="{}" alt=""></span>', gang.colour, address
        )
    colour, name = (gang.colour, gang.emblem) if isinstance(gang, Gang) else gang["look"]
    return _plain_emblem(colour, name)


@lru_cache(maxsize=256)
def _plain_emblem(colour: str, name: str) -> SafeString:
    return format_html('<span class="emblem {}">{}</span>', colour, icon(name))


@register.simple_tag
def gang_link(gang: Gang) -> SafeString:
    named = f"{emblem(gang)}<span>{escape(gang.name)}</span>"
    return SafeString(f'<a class="gang" href="{gang.get_absolute_url()}">{named}</a>')


@register.simple_tag
def form_token(kept: str = "") -> SafeString:
    """Lets the service tell a form sent twice from a second form."""
    return format_html('<input type="hidden" name="token" value="{}">', kept or uuid.uuid4().hex)


@register.filter
def figure(gang: Gang | GangState, counter: str) -> int:
    return (gang.state if isinstance(gang, Gang) else gang)[counter]


@register.simple_tag
def in_place(page: str, pk: int) -> SafeString:
    """For a form whose button updates the page without losing the reader's place."""
    return format_html('action="{0}" hx-post="{0}" data-in-place', path_to(page, pk))


@register.simple_tag
def order_address(available: AvailableOrder, gang: Gang) -> str:
    answers = {
        questions.prefix(gang.key) + key: answer for key, answer in available.answers.items()
    }
    return f"{available.verb}?{urlencode({'subject': available.subject} | answers)}"


@register.simple_tag(takes_context=True)
def order_form_url(context: template.RequestContext, available: AvailableOrder, gang: Gang) -> str:
    """The order's own form, which leads back to this page."""
    query = order_address(available, gang).partition("?")[2]
    back = urlencode({"next": context.request.get_full_path()})
    return f"{path_to('order', gang.pk, available.verb)}?{query}&{back}"


@register.simple_tag
def order_button(available: AvailableOrder, gang: Gang, label: str = "", style: str = "") -> str:
    """The page must include `parts/order_buttons_form.html` once, which the button submits.

    A `label` replaces the order's own, which is then kept for screen readers.
    """
    if (available.blocked_reason and not label) or not gang.campaign.is_in_time(available.verb):
        return ""
    address = order_address(available, gang)
    named = format_html('<span class="unseen"> {}</span>', available.label) if label else ""
    button = '<button class="button {}" type="submit" form="order-buttons" name="chore" value="{}">'
    return format_html(button + "{}{}</button>", style, address, label or available.label, named)


@register.filter
def house_name(campaign: Campaign, slug: str) -> str:
    return campaign.rules.house[slug].name


@register.filter
def columns(campaign: Campaign) -> list[Any]:
    return [campaign.rules.counter[slug] for slug in campaign.game_format.standings.columns]


@register.simple_tag
def own_counters(campaign: Campaign, gang: Gang) -> list[Counter]:
    """Those that house rules added. A hidden one shows only while the gang has some."""
    added = [c for c in campaign.rules.counters if c.slug not in campaign.base_rules.counter]
    return [counter for counter in added if gang.state[counter.slug] or not counter.hidden]


@register.filter
def with_roll(row: Row) -> str:
    return row.name if row.roll == NO_ROLL else f"{row.roll} · {row.name}"


@register.filter
def arbitrated_by(user: User) -> list[Campaign]:
    active = {"members__role": Member.Role.ARBITRATOR, "members__standing": Member.Standing.ACTIVE}
    return list(Campaign.objects.filter(members__user=user, **active).order_by("-pk"))


@register.simple_tag
def stat_table(card: Card) -> SafeString:
    """A roster has hundreds of these cells, which a template's loop would be slow to fill."""
    heads, cells = [], []
    for stat in card.stats:
        name, short, value = escape(stat.name), escape(stat.short), escape(str(stat.value))
        heads.append(f'<th scope="col"><abbr title="{name}">{short}</abbr></th>')
        trend = "better" if stat.change > 0 else "worse"
        marks = f' class="{trend}" title="{signed(stat.change)}"' if stat.change else ""
        cells.append(f"<td{marks}>{value}</td>")
    rows = f"<tr>{''.join(heads)}</tr><tr>{''.join(cells)}</tr>"
    return mark_safe(f'<table class="stats">{rows}</table>')


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext, page: str, picture: str, label: str, within: str = ""
) -> SafeString:
    """`within` lists the sections of the site whose pages also belong to this tab."""
    url, path = path_to(page, context["campaign"].pk), context.request.path
    is_within = within and not {*path.split("/")}.isdisjoint(within.split())
    current = "page" if path == url else "true" if is_within else "false"
    words = label if isinstance(label, SafeString) else escape(label)
    return SafeString(f'<a href="{url}" aria-current="{current}">{icon(picture)}{words}</a>')


@register.filter
def beside(left: list[Any], right: list[Any]) -> list[tuple[Any, Any]]:
    return list(zip(left, right, strict=True))


@register.filter
def movement(places: int) -> str:
    return (
        gettext("▲ up %(places)s") % {"places": places}
        if places > 0
        else gettext("▼ down %(places)s") % {"places": -places}
    )


@register.filter
def table_line(row: Mapping[str, Any], columns: list[str]) -> str:
    """A row of a newsletter's table, for plain-text mail."""
    move = f" ({movement(row['move'])})" if row.get("move") else ""
    figures = ", ".join(f"{name} {rounded(n)}" for name, n in beside(columns, row["figures"]))
    return f"{row['rank']}. {row['name']}{move}: {figures}"


@register.filter
def battles_fought(gang: GangState) -> int:
    """A template would read `gang.battles` as the name of a counter."""
    return gang.battles


register.filter(rounded)
