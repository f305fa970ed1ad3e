"""The main pages on the real server, each beside the baseline page of the same moment."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

import httpx
from playwright.sync_api import sync_playwright

from battles.queries import queue
from tests.support.club import browser
from tests.support.pages import find_chromium

ROUNDS, REQUESTS = 9, 10
CSRF = "b" * 32


@dataclass
class Figure:
    milliseconds: float
    ratio: float
    queries: int
    after_a_write: float = 0
    queries_after_a_write: int = 0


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


def measure(visitor, ask, write):
    for _ in range(REQUESTS):
        ask()
    rounds = []
    for _ in range(ROUNDS):
        write()
        rounds.append((visitor.cpu(ask, 1), visitor.cpu(ask), visitor.baseline()))
    write()
    cold_queries = queries(ask)
    return Figure(
        median(usual for _, usual, _ in rounds),
        median(usual / baseline for _, usual, baseline in rounds),
        queries(ask),
        median(first / baseline for first, _, baseline in rounds),
        cold_queries,
    )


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


def players_figures(site, league):
    player, pages = main_pages(league)
    visitor = Visitor(site, player)
    return {
        name: measure(visitor, visitor.asking(*page), league.write_something)
        for name, page in pages.items()
    }


def arbitrators_figures(site, league):
    """With ten reports waiting, which are then approved in turn."""
    league.leave_waiting(10 - league.campaign.battles.filter(stage="pending").count())
    visitor = Visitor(site, league.host)
    dashboard = visitor.asking(f"{league.campaign.get_absolute_url()}dashboard/")
    found, rounds, counted = (
        {"Dashboard": measure(visitor, dashboard, league.write_something)},
        [],
        0,
    )
    for pk in list(queue.resolve_queue(league.campaign).reports):
        dashboard()
        digest = queue.resolve_queue(league.campaign).reports[pk].digest
        approve = visitor.asking(f"/battles/{pk}/approve/", {"digest": digest}, 302)
        if counted:
            rounds.append((visitor.cpu(approve, 1), visitor.baseline()))
        else:
            counted = queries(approve)
    assert not league.campaign.battles.filter(stage="pending").exists()
    ratio = median(cpu / baseline for cpu, baseline in rounds)
    found["Approving"] = Figure(median(cpu for cpu, _ in rounds), ratio, counted, ratio, counted)
    return found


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
