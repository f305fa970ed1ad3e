"""Markup, a formula and a line break are typed into every field, and stay text in every output."""

import csv
import io
import re
import tomllib
from collections import Counter, deque
from datetime import timedelta
from html import escape
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

import tomli_w
from django.urls import resolve
from icalendar import Calendar
from markdown_it import MarkdownIt
from openpyxl import load_workbook

from battles.services import approval, confirmation, correcting, imports, reporting, voiding
from campaigns import teams
from campaigns.accounts import moderation, owners
from campaigns.delivery import outbox
from campaigns.links import linking, status
from campaigns.newsletter import issues
from campaigns.notices import preferences
from campaigns.notices.discord_posts import write_posts
from campaigns.services import (
    adjustments,
    events,
    founding,
    house_rules,
    maps,
    members,
    pictures,
    sequels,
)
from campaigns.services.front import lore, writing
from campaigns.services.offers import posting, scheduled_events
from campaigns.tasks import tick
from gangs import clock
from rules.imports.statement import StatedFighter, StatedGang, StatedPrice, Statement
from tests.campaigns.links.roster_site import RosterSite, fighter, gang_route, gang_url, munda_gang
from tests.support.club import Club, api, browser
from tests.support.club_night import hold_night, night_tables, pair_night
from tests.support.imports import import_gangs, newcomer
from tests.support.paths import ROOT
from tests.support.photos import phone_photo

PACK = tomllib.loads((ROOT / "tests/support/club_rules.toml").read_text())
PROSE = {"name", "label", "why", "section", "group", "traits", "text", "summary", "hint"}
MARK = re.compile(r"q(\d+)q")


class Plants(list):
    """Each text is numbered, so that the test can tell that it reached some output."""

    def __call__(self, field):
        self.append(field)
        return f"=q{len(self) - 1}q<zz>\"zz 'zz **zz**[z](zz)\r\nZz:"

    def throughout(self, data, path="rules", key=""):
        if isinstance(data, dict):
            return {k: self.throughout(v, f"{path}.{k}", k) for k, v in data.items()}
        if isinstance(data, list):
            return [self.throughout(each, path, key) for each in data]
        return self(path) if key in PROSE else data


class Page(HTMLParser):
    """HTML and the SVG inside it."""

    def __init__(self, html):
        super().__init__()
        self.faults, self.links = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "zz" or "zz" in given or given.get("href") == "zz":
            self.faults.append(self.get_starttag_text())
        for value in given.values():
            self.handle_data(value or "", tag)
        if tag == "a" and given.get("href"):
            self.links.append(given["href"])

    def handle_data(self, text, inside=""):
        if "&lt;zz" in text or (text == "zz" and not inside):
            self.faults.append(text)


def markdown_faults(text):
    return Page(MarkdownIt().render(text)).faults


def staged(plant):
    club = Club(zones=[plant("zone")], name=plant("campaign"), visibility="public")
    host, a, b, c = club.arbitrator, club.a, club.b, club.c
    for user in (club.host, a.player):
        browser(user).post("/account/", {"do": "name", "name": plant("person")})
    browser(club.host).post("/account/", {"do": "token", "label": plant("token")})
    for gang in (a, b):
        founding.restyle_gang(host, gang, plant("gang"), gang.colour, gang.emblem)
    pack = {section: [dict(row) for row in PACK[section]] for section in ("events", "scenarios")}
    pack["events"][-1]["text"] = pack["scenarios"][-1]["summary"] = ""
    house_rules.propose_pack(host, tomli_w.dumps(plant.throughout(PACK | pack)).encode())
    house_rules.enact(host)
    scheduled_events.schedule_event(host, 2, name=plant("own event"), text=plant("its text"))
    club.next_cycle()
    posting.post_bounty(host, b, {"credits": 5}, plant("wanted"), plant("bounty"))
    posting.set_mission(host, a, plant("mission"), plant("mission text"))
    posting.set_mission(host, a, plant("secret"), plant("secret text"), secret=True)
    posting.give_award(host, a, plant("award"), plant("award text"))
    events.choose_event(host, "famine")
    d = club.join(plant("gang"), "grinders", tracking="roster")
    fighter = club.add(d, "hire", "butcher", name=plant("fighter"), skill="gore")
    club.order(d, "rename", fighter, name=plant("new name"), notes=plant("notes"))
    club.order(d, "buy", fighter, item="cleaver")
    club.order(d, "hire", "butcher", by=host, overrule=plant("overrule"), skill="gore")
    club.order(a, "accounts", spent=5, note=plant("accounts"))
    adjustments.adjust(host, a, "credits", 5, plant("adjustment"))
    adjustments.grant_territory(host, a, "abattoir", plant("grant"))
    maps.mark(host, {a.key: {"name": plant("place"), "note": plant("place note")}})
    teams.set_team(host, plant("team"), [a.pk, b.pk])
    maps.set_picture(host, phone_photo((40, 30)))

    def in_markdown(field):
        return plant(field).replace("**zz**[z](zz)", "")

    writing.write_front(host, in_markdown("introduction"), in_markdown("notice"))
    writing.describe_gang(host, a, plant("motto"), in_markdown("backstory"))
    lore.add_page(host, plant("page title"), in_markdown("page"))

    names = {name: [plant(f"imported {name}")] for name in ("gear", "skills", "injuries")}
    stray = StatedFighter(plant("imported name"), plant("imported type"), 70, **names)
    stated = StatedGang(plant("imported gang"), "Orlock", "yaktribe:7", {}, [stray])
    e = import_gangs(club, newcomer(club), stated, stash=[plant("imported stash")])[0].gang
    import_gangs(club, host, StatedGang("Waiting", "Orlock", player=plant("awaited player")))
    import_gangs(club, e, stated, figures={"credits": 80})
    imports.reject(host, e, plant("import refused"))
    price = StatedPrice(1, plant("priced item"), 5, section=plant("price section"))
    imports.enter_import(host, Statement("Test file", prices=[price]), None)

    def report(one, other, **more):
        return club.report(one, other, scenario="meat-run", **more)

    writings = {kind: plant(kind) for kind in ("story", "threat", "obituary")}
    battle = club.approve(report(a, b, writings=writings))
    pictures.add_photo(host, a, battle.pk, phone_photo((40, 30)), plant("caption"))
    draw = club.report_input(a, b, "draw", scenario="meat-run")
    mended = club.approve(report(a, b))
    correcting.correct_battle(host, mended, draw, plant("correction"))
    correcting.ask_for_correction(club.viewer(b), mended, plant("asking for a correction"))
    voiding.void_battle(host, club.approve(report(b, c)), plant("void"))
    approval.reject_report(host, report(a, c), plant("rejection"))
    confirmation.dispute_report(club.viewer(d), report(c, d), plant("dispute"))
    approval.send_back(host, report(b, e), plant("sending back"))
    told = club.report_input(d, a, "draw", scenario="meat-run")
    reporting.amend_report(host, report(d, a), told, None, plant("amendment"))
    club.challenge(b, a, message=plant("challenge"))
    club.challenge(e, a, accept=False, message=plant("challenge"))
    hold_night(club, plant("night's place"))
    pair_night(club, a, b, c, d)
    issues.edit_issue(host, plant("editorial"))
    issues.edit_piece(host, f"allies:b1:{a.key}", plant("headline"), plant("piece"))
    issues.send_issue(host)
    members.invite(club.arbitrator, ["friend@example.org"])
    return club


def crawl(client, *starts, each=1):
    """Follows links, to so many pages of each kind."""
    waiting, seen, kinds = deque(starts), set(starts), Counter()
    while waiting:
        answer = client.get(url := waiting.popleft(), follow=True)
        assert answer.status_code < 500, url
        if not answer["Content-Type"].startswith("text/html"):
            continue
        yield url, answer.text, (page := Page(answer.text)).faults
        for link in (urlsplit(urljoin(url, link)) for link in page.links):
            whole = link._replace(fragment="").geturl()
            if not link.netloc and whole not in seen and "." not in link.path:
                seen.add(whole)
                kinds[kind := (resolve(link.path).route, link.query.partition("=")[0])] += 1
                waiting += [whole] * (kinds[kind] <= each and "api/" not in whole)


def pages(club):
    campaign, host = club.campaign, browser(club.host)
    starts = ["/", "/inbox/", f"/join/{campaign.invite_code}/", f"/campaigns/{club.pk}/screen/"]
    starts += [
        f"/campaigns/{club.pk}/map/{page}?place={club.a.key}" for page in ("", "edit/", "own/")
    ]
    for rows in (campaign.gangs, campaign.battles, campaign.challenges):
        starts += [row.get_absolute_url() for row in rows.all()]
    yield from crawl(host, *starts)
    yield from crawl(browser(club.a.player), "/inbox/", campaign.get_absolute_url(), each=0)
    yield from crawl(browser(None), f"/join/{campaign.invite_code}/", each=0)
    slips = [f"/slip/{table.code}/" for table in night_tables(club)]
    yield from crawl(browser(None), *slips, each=0)
    owner, _ = owners.add_owner("owner@example.org")
    moderation.make_sign_in_link(owner, club.a.player)
    about = f"/owner/accounts/{club.a.player.pk}/", f"/owner/campaigns/{club.pk}/"
    lists = "/owner/accounts/", "/owner/campaigns/", "/owner/log/"
    yield from crawl(browser(owner), *about, *lists, each=0)
    member = club.viewer(club.a).member
    for url, form in [
        (f"/members/{member.pk}/", {"do": "player"}),
        (f"/gangs/{club.b.pk}/hand-over/", {"member": member.pk}),
        (f"/campaigns/{club.pk}/members/", {"emails": "<zz>"}),
    ]:
        text = host.post(url, form, follow=True).text
        yield url, text, Page(text).faults


def mail(sent):
    for each in sent:
        message = each.message()
        headers = message.as_string().partition("\n\n")[0]
        html = "".join(part for part, _ in getattr(each, "alternatives", ()))
        faults = re.findall(r"^Zz:.*", headers, re.M) + re.findall(r"&lt;zz", each.body)
        yield each.subject, each.body + html, faults + Page(html).faults


def spreadsheets(client, club):
    for sheet in ("standings", "battles", "rosters"):
        url = f"/campaigns/{club.pk}/downloads/{sheet}"
        text = client.get(f"{url}.csv").content.decode("utf-8-sig")
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        yield sheet, text, [cell for cell in cells if cell.startswith("=") or "\n" in cell]
        book = load_workbook(io.BytesIO(client.get(f"{url}.xlsx").content))
        cells = [cell for row in book.active.rows for cell in row]
        yield sheet, str([c.value for c in cells]), [c.value for c in cells if c.data_type == "f"]


def feeds(club):
    campaign, code = club.campaign, preferences.renew_calendar(club.a.player).calendar_code
    text = browser(None).get(f"/calendar/{code}.ics").text
    yield "calendar", text, [part for part in Calendar.from_ical(text).walk() if "ZZ" in part]
    for news in (*campaign.batches.all(), *campaign.issues.exclude(sent_at=None)):
        text = "\n".join(write_posts(campaign, news))
        yield "Discord", text, markdown_faults(text)
    for issue in api(club.host).get(f"/api/v1/campaigns/{club.pk}/newsletters/").json()["results"]:
        yield "Markdown", issue["markdown"], markdown_faults(issue["markdown"])


def test_what_people_type_stays_text(db, mailoutbox):
    club = staged(plant := Plants())
    found = {"pages": list(pages(club)), "feeds": list(feeds(club))}
    found["spreadsheets"] = list(spreadsheets(browser(club.host), club))
    for hours in (0, 1):
        with clock.at(clock.now() + timedelta(hours=hours)):
            assert tick() == []
    for battle in club.campaign.battles.all():
        if battle.is_waiting or battle.stage == "returned":
            approval.reject_report(club.arbitrator, battle, "Over")
    club.finish()
    sequels.open_sequel(club.arbitrator, plant("sequel"))
    assert tick() == []
    found["mail"] = list(mail(mailoutbox))
    found["the end"] = list(crawl(browser(club.host), f"/campaigns/{club.pk}/honours/", each=0))

    outputs = [output for kind in found.values() for output in kind]
    assert [(where, faults) for where, _, faults in outputs if faults] == []
    for kind, each in found.items():
        assert any(MARK.search(text) for _, text, _ in each), kind
    shown = {plant[int(number)] for _, text, _ in outputs for number in MARK.findall(text)}
    assert set(plant) - shown == set()


def test_a_typed_gang_type_and_what_a_roster_tool_says_stay_text(db, monkeypatch, mailoutbox):
    plant, club = Plants(), Club(format="campaign-2026", houses=("orlock",))
    host, home = browser(club.host), f"/campaigns/{club.pk}/"
    typed = founding.found_gang(club.arbitrator, "Odd", "", gang_type=plant("type"), rating=900)
    held = fighter(1, plant("captive"), captured=True)
    crew = [held, fighter(2, plant("fighter"), type=plant("role")), fighter(3, plant("dead"))]
    with RosterSite(monkeypatch) as tool:
        for last in ({}, {"killed": True}):
            listed = [*crew[:2], crew[2] | last]
            tool.answers[gang_route()] = munda_gang(listed, rating=2000)
            linking.link_gang(club.arbitrator, club.a, gang_url())
            tool.later()
    excess = status.all_links(club.campaign)[0].unexplained
    linking.accept_growth(club.arbitrator, club.a, excess, plant("growth"))
    linking.link_gang(club.arbitrator, typed, "yaktribe.games/underhive/gang/\"'><zz>.7/")
    place = club.places()[0].key
    maps.rename(club.arbitrator, place, plant("place"))
    battle = club.play(club.a, typed, scenario="turf-war", stake=place)
    issues.send_issue(club.arbitrator)
    for pk in outbox.each_due():
        outbox.deliver(pk)

    starts = [row.get_absolute_url() for row in (club.a, typed, battle)]
    starts += [f"/gangs/{typed.pk}/link/", f"{home}report/?gang={club.a.key}"]
    starts += [f"{home}{page}/" for page in ("log", "captives", "memorial", "before-close")]
    starts += [home, f"{home}dashboard/", f"{home}newsletter/1/", f"{home}found/?unclaimed"]
    outputs = [*crawl(host, *starts, each=0), *spreadsheets(host, club), *mail(mailoutbox)]
    assert [(where, faults) for where, _, faults in outputs if faults] == []
    shown = {plant[int(number)] for _, text, _ in outputs for number in MARK.findall(text)}
    assert set(plant) == shown


def test_the_search_finds_text_that_was_not_escaped_or_was_escaped_twice():
    text = Plants()("any")
    for page in (text, f'<a title="{text}">', f"<a title='{text}'>", escape(escape(text))):
        assert Page(page).faults
    assert markdown_faults(escape(text))
