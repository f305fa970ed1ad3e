"""A campaign whose format is data: its rules in sentences, and a trial of them by bots."""

from collections import Counter, defaultdict
from secrets import randbelow
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns import rate_limits
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import house_rules as queries
from campaigns.services import scheduling
from campaigns.web.editor.forms import has_pages
from campaigns.web.editor.nodes import article
from campaigns.web.pages import campaign_view, number, show
from rules.data.schema import Ruleset
from rules.editing.shapes import sections
from rules.errors import Invalid
from rules.formats.design import Trial

GANGS, USUAL_GANGS = range(2, 13), 6


@campaign_view
def outline(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """An arbitrator reads the draft, and everybody else the rules in force."""
    campaign = viewer.campaign
    design = campaign.game_format.require_design()
    waiting = queries.waiting(campaign) if viewer.arbitrates else []
    rules = queries.draft(campaign) if waiting else campaign.rules
    known = sections(type(rules))
    topics = [
        {
            "topic": topic,
            "section": (section := known[topic.section]),
            "one": article(section.shape.one) if has_pages(section) else "",
        }
        for topic in design.outline(rules, scheduling.under(campaign, rules))
        if topic.sentences or viewer.arbitrates
    ]
    context = {"topics": topics, "waiting": waiting, "digest": queries.digest(waiting)}
    return show(request, viewer, "house_rules/outline.html", **context)


@campaign_view
def trial(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """It runs on the rules alone, so it takes no lock and stores nothing."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    design, context = campaign.game_format.require_design(), dict[str, Any]()
    gangs = number(request, "gangs") or USUAL_GANGS
    if gangs not in GANGS:
        raise Invalid(f"A trial has {GANGS[0]} to {GANGS[-1]} gangs.")
    if request.method == "POST":
        rate_limits.TRIALS.spend(request.user.pk)
        rules, events = queries.draft(campaign), campaign.events == Campaign.Events.ROLL
        schedule = scheduling.under(campaign, rules)
        played = design.trial(rules, schedule, gangs, randbelow(2**32), events)
        columns = campaign.game_format.under(rules).standings.columns
        context = _tables(played, rules, columns)
    return show(request, viewer, "house_rules/trial.html", gangs=gangs, counts=GANGS, **context)


def _tables(played: Trial, rules: Ruleset, columns: tuple[str, ...]) -> dict[str, Any]:
    by_gang, by_cycle = Counter[str](), defaultdict[int, Counter[str]](Counter)
    by_source = defaultdict[str, Counter[str]](Counter)
    for paid in played.payments:
        by_source[paid.counter][paid.source] += paid.amount
        if paid.counter == "credits":
            by_gang[paid.gang] += paid.amount
            by_cycle[paid.cycle][paid.gang] += paid.amount
    gangs, cycles = played.gangs, []
    for cycle, phase in enumerate(played.phases, 1):
        sums = [by_cycle[cycle][gang.key] for gang in gangs]
        cycles.append((cycle, phase, min(sums), round(sum(sums) / len(sums)), max(sums)))
    names = {gang.key: gang.name for gang in gangs}
    unshown = ("credits", "rating", "territories", "wins", "draws", "losses")
    counters = [rules.counter[slug] for slug in columns]
    return {
        "trial": played,
        "money": rules.money,
        "columns": [counter.name for counter in counters],
        "standings": [
            (
                gang.name,
                rules.house[gang.house].name,
                [(c.name, gang[c.slug]) for c in counters],
            )
            for gang in gangs
        ],
        "honours": [(each, [names[key] for key in each.gangs]) for each in played.honours],
        "purses": [
            (g.name, g.battles, by_gang[g.key], played.spent[g.key], g["credits"]) for g in gangs
        ],
        "cycles": cycles,
        "sources": by_source["credits"].most_common(),
        "others": [
            (counter.name, by_source[counter.slug].most_common())
            for counter in rules.counters
            if by_source[counter.slug] and counter.slug not in unshown
        ],
        "notes": played.notes.most_common(),
    }
