"""The main pages on the real server, each beside the baseline page of the same moment."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from statistics import median

import httpx
from playwright.sync_api import sync_playwright

from battles.models import Battle
from battles.queries import queue
from tests.support.club import browser
from tests.support.pages import find_chromium

REQUESTS = 10
CSRF = "b" * 32


@dataclass
class Figure:
    milliseconds: float
    ratio: float
    queries: int


class Visitor:
    def __init__(self, site, user):
        self.session = browser(user).cookies["sessionid"].value
        self.client = httpx.Client(
            base_url=site.url,
            cookies={"sessionid": self.session, "csrftoken": CSRF},
            headers={"X-CSRFToken": CSRF, "Accept-Encoding": "gzip"},
            timeout=120,
            trust_env=False,
        )

    def asking(self, address, form=None, status=200) -> Callable[..., httpx.Response]:
        def ask(**headers):
            if form is None:
                answer = self.client.get(address, headers=headers)
            else:
                headers["HX-Request"] = "true"
                answer = self.client.post(address, data=form, headers=headers)
            assert answer.status_code == status, f"{address} answered {answer.status_code}"
            return answer

        return ask

    def cpu(self, ask, times=REQUESTS):
        """Milliseconds for each, in all the threads of the server's process."""
        clock = self.asking("/bench/cpu/")
        first, before = float(clock().text), float(clock().text)
        for _ in range(times):
            ask()
        return (float(clock().text) - before - (before - first)) * 1000 / times

    def baseline(self):
        return self.cpu(self.asking("/bench/baseline/"))


def queries(ask):
    return int(ask(**{"Count-Queries": "1"}).headers["Queries"])


def measure(visits):
    """Each visit is a visitor and their pages by name. Two warm the server, and count queries."""
    rounds = defaultdict(list)
    for visitor, asks in islice(visits, 2):
        counts = {name: queries(ask) for name, ask in asks.items()}
        visitor.baseline()
    for visitor, asks in visits:
        costs = {name: visitor.cpu(ask, 1) for name, ask in asks.items()}
        baseline = visitor.baseline()
        for name, cost in costs.items():
            rounds[name].append((cost, cost / baseline))
    return {
        name: Figure(*map(median, zip(*each, strict=True)), counts[name])
        for name, each in rounds.items()
    }


def main_pages(league):
    """As the player whose report is first in the queue. Each is an address and maybe a form."""
    campaign = league.campaign
    battle = campaign.battles.filter(stage="pending").earliest("order")
    (gang, rival), home = battle.gangs, campaign.get_absolute_url()
    return gang.player, {
        "Campaign page": (home,),
        "Gang page": (gang.get_absolute_url(),),
        "Battle page": (battle.get_absolute_url(),),
        "Report preview": (f"{home}report/", {"foes": rival.key}),
    }


def players_figures(site, leagues):
    """The leagues are visited in turn, each just after a write to it."""

    def visit(league):
        player, pages = main_pages(league)
        visitor = Visitor(site, player)
        league.write_something()
        return visitor, {name: visitor.asking(*page) for name, page in pages.items()}

    return measure(map(visit, leagues))


def arbitrators_figures(site, leagues):
    """Each visit looks at the dashboard, and approves the first report in the queue."""

    def visit(league):
        visitor = Visitor(site, league.host)
        league.write_something()
        campaign = league.campaign
        pk = campaign.battles.filter(stage="pending").earliest("order").pk
        form = {"digest": queue.resolve_queue(campaign).report(pk).digest}
        approved.append(pk)
        return visitor, {
            "Dashboard": visitor.asking(f"{campaign.get_absolute_url()}dashboard/"),
            "Approving": visitor.asking(f"/battles/{pk}/approve/", form, 302),
        }

    approved = []
    figures = measure(map(visit, leagues))
    assert not Battle.objects.filter(pk__in=approved).exclude(stage="approved").exists()
    return figures


def first_visits(site, league):
    """Bytes on the wire, headers too, for a browser with nothing cached."""
    player, pages = main_pages(league)
    home = league.campaign.get_absolute_url()
    visits = {name: (player, page[0]) for name, page in pages.items()}
    visits |= {"Map": (player, f"{home}map/"), "Dashboard": (league.host, f"{home}dashboard/")}
    sessions = {user: Visitor(site, user).session for user, _ in visits.values()}
    found = {}
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium())
        for name, (user, address) in visits.items():
            context, requests = chromium.new_context(service_workers="block"), []
            context.add_cookies([{"name": "sessionid", "value": sessions[user], "url": site.url}])
            context.on("requestfinished", lambda request, seen=requests: seen.append(request))
            context.new_page().goto(site.url + address, wait_until="networkidle")
            sizes = [request.sizes() for request in requests]
            found[name] = sum(s["responseBodySize"] + s["responseHeadersSize"] for s in sizes)
            context.close()
    return found
