"""A city where one gang has recognisable secrets, and a search of all that somebody can fetch."""

import io
import re
import uuid
import zipfile
from html import unescape
from urllib.parse import urlencode

from django.contrib.messages import get_messages
from django.db import transaction

from battles.queries.preview import ReportInput, SideInput
from battles.services import aftermath, confirmation, preparing, reporting, turn_rulings
from campaigns import teams
from campaigns.notices import preferences
from campaigns.notices.inbox import inbox
from campaigns.notices.nudges import link_to
from campaigns.queries.events import campaign_resolution
from campaigns.services import adjustments, pictures
from campaigns.services.front import lore
from campaigns.services.offers import posting, scheduled_events
from gangs.models import Batch
from tests.config.who_may import routes
from tests.support.benches.city import CityClub, block
from tests.support.club import api, browser
from tests.support.club_night import hold_night, pair_night
from tests.support.photos import phone_photo

API = "api/v1/"
STORY = "We came, we saw, we had chips"


class CityWithSecrets(CityClub):
    """`a` builds at home and attacks `b` next door. `c` is far away, and knows nothing."""

    def __init__(self):
        super().__init__(visibility="public")
        a = self.a
        self.boss, self.hand = (h.key for h in a.holdings.filter(kind="fighter").order_by("pk"))
        self.order(a, "rename", self.boss, name="Tablethorn", notes="Afraid of geese")
        adjustments.adjust(self.arbitrator, a, "credits", 731_000, "The moonshine legacy")
        teams.set_team(self.arbitrator, "Gimlet Ring", [a.pk])
        self.clerk, _ = (self.add(a, "hire", name=name) for name in ("Quillfeather", "Vellichor"))
        self.mission = posting.set_mission(self.arbitrator, a, "Pinch the mace", secret=True)
        scheduled_events.schedule_event(self.arbitrator, 4, name="The docks flood")

    def first_turn(self):
        """The opponent reports the battle, and so rolls the dice of `a`."""
        a = self.a
        self.order(a, "attack", block("b1"), figures=[self.boss, self.hand])
        self.order(a, "build", block("a1"), business="joke-shop")
        self.order(a, "deposit", amount=486_173)
        turn_rulings.run_stage(self.arbitrator, 1, "spending", reason="A whisper from the mayor")
        self.fought = self._report(self.draw()[0], self.hand)
        side = self.side(self.fought, a)
        aftermath.write_up(self.viewer(a), side, {"story": STORY})
        self.photo = pictures.add_photo(
            self.viewer(a), a, self.fought.pk, phone_photo((40, 30)), "Brawl by the bins"
        )
        self.approve(self.fought)

    def second_turn(self):
        """They are still face to face, so there is another battle to fight."""
        self.order(self.a, "tip-off", whom=self.b.key, steps=3)
        self.order(self.a, "hire", name="Marzipan")
        self.deadline()
        (self.table,) = self.draw()
        self.night = hold_night(self)
        pair_night(self, self.a, self.b, self.c)
        self.preparation = preparing.begin(self.viewer(self.a), self.table.gangs)

    def report_again(self):
        self.waiting = self._report(self.table, self.boss)
        self.late, _ = self.order(self.a, "rename", self.clerk, notes="Keeps two ledgers")
        confirmation.dispute_report(self.viewer(self.a), self.waiting, "Loaded dice, surely")

    def _report(self, table, fallen):
        sides = [SideInput(self.b, "draw"), SideInput(self.a, "draw")]
        answers = {f"out.{self.a.key}": fallen}
        report_input = ReportInput(table.scenario, sides, answers=answers, stake=table.stake)
        return self.fresh(reporting.submit_report(self.viewer(self.b), report_input))

    def of_the_gang(self):
        """Patterns for what only `a` knows."""
        state, resolution = self.approved(self.a), campaign_resolution(self.campaign)
        (rival,) = (h.name for h in resolution.world.held(self.a.key, "mark") if h.slug == "rival")
        figures = state["credits"], state["wealth"], 731_000, 486_173
        return [
            *("Quillfeather", "Vellichor", "Marzipan", "Afraid of geese", "moonshine legacy"),
            *("Joke shop", "Attack B1", "police about Bone Dogs", rival, "Pinch the mace"),
            "Gimlet Ring",
            *(rf"(?<![\w.]){n // 1000},?{n % 1000:03}\b" for n in figures),
            # The label of a die, and its key.
            *(r"Ganger 1: recovery", f"{self.a.key}/[a-z]*recovery"),
        ]

    def of_the_table(self):
        """Patterns for what only `a` and `b` know."""
        return [
            *("Tablethorn", "Brawl by the bins", self.photo.digest, "[Bb]attle in B1"),
            *("Bone Dogs and Ash Rats drew", "(Ash Rats|Bone Dogs) meet", r"/battles/\d+/"),
            r"/challenges/\d+/",
        ]

    def addresses(self, user):
        """For each kind of id in an address, the values worth trying."""
        own = [gang for gang in (self.b, self.c) if user and gang.player == user]
        battles = list(self.campaign.battles.all())
        member = self.viewer(self.a).member
        ids = {
            "campaign": [self.pk],
            "gang": [gang.pk for gang in (self.a, *own)],
            "battle": [battle.pk for battle in battles],
            "side": [s.pk for s in battles[-1].sides.all() if s.gang in (self.a, *own)],
            "challenge": [self.table.pk],
            "preparation": [self.preparation.pk],
            "order": [self.a.orders.latest("pk").pk],
            "entry": [Batch.objects.filter(kind="stage").earliest("pk").pk],
            "territory": [self.campaign.holdings.get(key=block("a1")).pk],
            "photo": [self.photo.pk],
            "digest": [self.photo.digest],
            "member": [member.pk],
            "account": [self.a.player_id],
            "token": ["unknown"],
            "upload": [uuid.uuid4()],
            "key": [self.clerk],
            "offer": [self.mission],
            "number": [1],
            "square": [block("a1")],
            "verb": ["rename"],
            "sheet": ["standings", "battles", "rosters"],
            "kind": ["csv"],
            "code": [self.campaign.invite_code],
            "role": ["player"],
            "ruleset": ["city-blocks"],
            "section": ["houses"],
            "record": ["street"],
            "day": [self.night],
            "slip_code": ["unknown"],
        }
        chosen = preferences.renew_calendar(user) if user else None
        taps = [link_to(need).split("/")[2] for need in inbox(user) if need.tap] if user else []
        ids["feed_code"] = [chosen.calendar_code] if chosen else []
        ids["stop_code"] = [chosen.unsubscribe_code] if chosen else []
        ids["slug"] = [lore.add_page(self.arbitrator, "Lore", "Known to all").slug]
        return ids | {"signed": taps}

    def requests(self, user):
        """Every route by every method, asking after `a` in each way that a form or body can."""
        a, b, ids = self.a, self.b, self.addresses(user)
        mine = next((gang for gang in (b, self.c) if user and gang.player == user), a)
        query = {"gang": a.pk, "gangs": a.key, "square": block("a1"), "subject": self.clerk}
        query |= {"for": self.clerk, "challenge": self.table.pk, "prepared": self.preparation.pk}
        form = {"gang": mine.key, "foes": [g.key for g in (a, b) if g != mine], "result": "draw"}
        form |= {"gangs": [a.key, b.key], "scenario": self.table.scenario, "do": "preview"}
        form |= {"stake": self.table.stake, f"q.out.{a.key}": self.hand, "reason": "Why"}
        form |= {"chore": f"rename?subject={self.clerk}", "token": "t", "author": user and user.pk}
        body = {"sides": [{"gang": gang.pk, "result": "draw"} for gang in (a, b)], "gang": a.pk}
        body |= {"scenario": self.table.scenario, "answers": {f"out.{a.key}": self.hand}}
        body |= {"verb": "rename", "subject": self.clerk, "reason": "Why", "name": "New"}
        for route, view in routes():
            urls = [f"/{route}"]
            for whole, name in re.findall(r"(<\w+:(\w+)>)", route):
                urls = [url.replace(whole, str(value)) for url in urls for value in ids[name]]
            for url in urls:
                is_over = f"/battles/{self.fought.pk}/" in url
                if is_over and not url.endswith(f"/{self.fought.pk}/"):
                    continue  # Its buttons are tried on the report that waits.
                if route.startswith(API):
                    methods = ("get", "post", "put", "patch", "delete")
                    for method in (m for m in methods if hasattr(getattr(view, "cls", None), m)):
                        yield method, url, None if method == "get" else body
                else:
                    yield "get", url, None
                    yield "get", f"{url}?{urlencode(query)}", None
                    yield "post", url, form

    def fetched(self, user, only=""):
        return fetch_all(user, self.requests(user), only)


def fetch_all(user, requests, only=""):
    """What each request answers, by its method and address. None of them changes anything."""
    pages, client, found, shut, deaf = browser(user), api(user), {}, set(), set()
    for method, url, sent in requests:
        path, _, query = url.partition("?")
        is_wanted = re.search(only, f"{method} {path}") and (user or method == "get")
        if not is_wanted or path in shut or (query and path in deaf):
            continue
        with transaction.atomic():
            asker = client if url.startswith(f"/{API}") else pages
            answer = getattr(asker, method)(url, sent)
            transaction.set_rollback(True)
        pages.cookies.pop("messages", None)
        # To save time: a page that is not there, or that never read its query string.
        if answer.status_code == 404 and asker is pages and not query:
            shut.add(path)
        if "GET" not in vars(answer.wsgi_request):
            deaf.add(path)
        # An address that comes back is the asker's own.
        found[f"{method} {url}"] = _words(answer).replace(path, "")
    return found


def _words(answer):
    content = answer.content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            content = b"".join(map(file.read, file.namelist()))
    told = [*map(str, get_messages(answer.wsgi_request)), *answer.headers.values()]
    # A calendar folds its long lines.
    return unescape(" ".join([content.decode(errors="ignore").replace("\r\n ", ""), *told]))


def sightings(secrets, texts):
    """Where each secret turns up, if it does."""
    found = {s: [place for place, text in texts.items() if re.search(s, text)] for s in secrets}
    return {secret: places for secret, places in found.items() if places}
