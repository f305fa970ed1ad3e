"""Every route, as every kind of visitor. A route that is not listed here fails the test."""

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver

from campaigns.services import job_runs, setup
from tests.support.club import Club, api, browser
from tests.support.routes import A, B, C, G, H, address, set_up_routes

ROLES = ("stranger", "outsider", "bystander", "opponent", "owner", "arbitrator")
"""Not signed in; a member elsewhere; a player; and the two who fought, the owner reporting."""

ANYONE = set(ROLES)
SIGNED_IN = ANYONE - {"stranger"}
MEMBERS = SIGNED_IN - {"outsider"}
READERS = frozenset(MEMBERS)
"""Members, and anyone once the campaign is public."""
ARBITRATOR = {"arbitrator"}
OWNER = {"owner", "arbitrator"}
OPPONENT = {"opponent", "arbitrator"}
SIDES = OWNER | OPPONENT
SITE_OWNER = {"site owner"}
"""None of the roles: tests/campaigns/accounts has what the site's owner may do."""

WHO_MAY = {
    "GET ": ANYONE,
    "GET healthz": ANYONE,
    "GET statusz": ANYONE,
    "GET service-worker.js": ANYONE,
    "GET words.js": ANYONE,
    "GET offline/": ANYONE,
    "GET offline/phone/": ANYONE,
    "GET POST account/": SIGNED_IN,
    "GET account/data/": SIGNED_IN,
    "GET POST account/delete/": SIGNED_IN,
    "GET owner/": SITE_OWNER,
    "POST owner/sign-up/": SITE_OWNER,
    "POST owner/mail/test/": SITE_OWNER,
    "POST owner/mail/failed/": SITE_OWNER,
    "GET owner/accounts/": SITE_OWNER,
    "GET POST owner/accounts/<int:account>/": SITE_OWNER,
    "GET owner/campaigns/": SITE_OWNER,
    f"GET POST owner/{C}": SITE_OWNER,
    "GET owner/log/": SITE_OWNER,
    "GET POST campaigns/import/": SIGNED_IN,
    "GET campaigns/import/<uuid:upload>/": SIGNED_IN,
    f"GET {C}downloads/": READERS,
    f"GET {C}downloads/<slug:sheet>.<slug:kind>": READERS,
    f"GET {C}export/": ARBITRATOR,
    f"GET {A}{C}export/": ARBITRATOR,
    f"POST {A}campaigns/import/": SIGNED_IN,
    "POST demo/<slug:role>/": set(),
    "GET join/<slug:code>/": ANYONE,
    "POST join/<slug:code>/": SIGNED_IN,
    "GET POST unsubscribe/<slug:code>/": ANYONE,
    "GET POST campaigns/new/": SIGNED_IN,
    "GET inbox/": SIGNED_IN,
    "GET POST inbox/preferences/": SIGNED_IN,
    "POST inbox/calendar/": SIGNED_IN,
    "GET POST inbox/stop/<slug:stop_code>/": ANYONE,
    "GET calendar/<slug:feed_code>.ics": ANYONE,
    "GET POST tap/<str:signed>/": ANYONE,
    f"POST {C}answer/": MEMBERS,
    f"GET POST {C}discord/": ARBITRATOR,
    f"POST {C}discord/test/": ARBITRATOR,
    f"POST {C}discord/disconnect/": ARBITRATOR,
    f"GET {A}inbox/": SIGNED_IN,
    f"GET PATCH {A}preferences/": SIGNED_IN,
    f"POST DELETE {A}preferences/calendar/": SIGNED_IN,
    f"POST {A}{C}answer/": MEMBERS,
    f"GET PUT DELETE {A}{C}discord/": ARBITRATOR,
    f"GET {C}": READERS,
    f"GET {C}log/": READERS,
    f"GET {C}battles/": READERS,
    f"GET {C}newsletter/": READERS,
    f"GET {C}newsletter/<int:number>/": READERS,
    f"GET {C}newsletter/<int:number>/map/": READERS,
    f"GET {G}": READERS,
    f"GET {B}": READERS,
    f"GET {C}members/": MEMBERS,
    f"POST {C}members/": ARBITRATOR,
    f"POST {C}leave/": MEMBERS,
    f"POST {C}newsletter/subscribe/": MEMBERS,
    f"GET POST {C}found/": MEMBERS,
    f"GET POST {C}report/": MEMBERS,
    f"GET {C}report/offline/": MEMBERS,
    f"POST {C}report/kept/": MEMBERS,
    f"GET {C}dashboard/": ARBITRATOR,
    f"GET POST {C}settings/": ARBITRATOR,
    f"GET POST {C}newsletter/next/": ARBITRATOR,
    f"GET POST {C}newsletter/next/piece/": ARBITRATOR,
    f"POST {C}newsletter/press-day/": ARBITRATOR,
    f"POST {C}settings/upgrade/": ARBITRATOR,
    f"POST {C}members/new-link/": ARBITRATOR,
    f"POST {C}zones/": ARBITRATOR,
    f"POST {C}approve/": ARBITRATOR,
    f"POST {C}start/": ARBITRATOR,
    f"POST {C}next-cycle/": ARBITRATOR,
    f"POST {C}reopen/": ARBITRATOR,
    f"POST {C}top-dogs/": ARBITRATOR,
    f"POST {C}resume-phase/": ARBITRATOR,
    f"POST {C}count-late/": ARBITRATOR,
    f"POST {A}{C}reopen/": ARBITRATOR,
    f"POST {C}extend/": ARBITRATOR,
    f"POST {C}pause/": ARBITRATOR,
    f"POST {C}resume/": ARBITRATOR,
    f"POST {C}events/": ARBITRATOR,
    f"POST {C}mail/": ARBITRATOR,
    f"GET POST {G}edit/": OWNER,
    f"GET POST {C}import/": MEMBERS,
    f"GET POST {G}import/": OWNER,
    f"POST {G}import/decide/": ARBITRATOR,
    f"POST {G}import/withdraw/": OWNER,
    f"GET POST {G}roster/": OWNER,
    f"POST {G}summary/": OWNER,
    f"POST {A}{C}gangs/import/": MEMBERS,
    f"GET POST {A}{C}imports/": MEMBERS,
    f"POST {A}{G}import/approve/": ARBITRATOR,
    f"POST {A}{G}import/reject/": ARBITRATOR,
    f"POST {A}{G}import/withdraw/": OWNER,
    f"POST {A}{G}tracking/": OWNER,
    f"GET POST {C}fetch/": MEMBERS,
    f"POST {C}sync/": ARBITRATOR,
    f"GET POST {G}link/": OWNER,
    f"POST {G}link/remove/": OWNER,
    f"POST {G}link/entered/": OWNER,
    f"POST {G}link/accept/": ARBITRATOR,
    f"POST {G}sync/": OWNER,
    f"GET POST {A}{C}gangs/fetch/": MEMBERS,
    f"GET PUT DELETE {A}{G}link/": OWNER,
    f"POST {A}{G}link/entered/": OWNER,
    f"POST {A}{G}link/accept/": ARBITRATOR,
    f"POST {A}{G}sync/": OWNER,
    f"GET {G}hire/": OWNER,
    f"GET {G}post-battle/": OWNER,
    f"GET {G}shop/": OWNER,
    f"GET {G}print/": READERS,
    f"GET {G}fighters/<slug:key>/": READERS,
    f"POST {G}orders/": OWNER,
    f"GET POST {G}orders/<slug:verb>/": OWNER,
    "POST orders/<int:order>/cancel/": OWNER,
    "GET POST preparations/<int:preparation>/": SIDES,
    f"GET POST {C}prepare/": MEMBERS,
    f"GET {C}memorial/": READERS,
    f"POST {C}settings/delete/": ARBITRATOR,
    f"POST {G}retire/": OWNER,
    f"GET POST {G}adjust/": ARBITRATOR,
    f"POST {G}hand-over/": ARBITRATOR,
    f"POST {G}new-link/": ARBITRATOR,
    f"POST {A}{G}new-claim-code/": ARBITRATOR,
    f"GET POST {B}amend/": SIDES,
    f"GET {B}details/": ARBITRATOR,
    f"GET POST {B}correct/": ARBITRATOR,
    f"POST {B}ask-correction/": SIDES,
    f"POST {B}decline-correction/": ARBITRATOR,
    f"POST {B}confirm/": OPPONENT,
    f"POST {B}seen/": MEMBERS,
    f"POST {B}dispute/": OPPONENT,
    f"POST {B}withdraw/": {"owner"},
    f"POST {B}approve/": ARBITRATOR,
    f"POST {B}turn-down/": ARBITRATOR,
    "GET POST sides/<int:side>/": OWNER,
    "POST members/<int:member>/": ARBITRATOR,
    "GET POST log/<int:entry>/undo/": ARBITRATOR,
    f"GET {C}honours/": READERS,
    f"GET {C}offers/": READERS,
    f"POST {C}offers/": ARBITRATOR,
    f"POST {C}offers/<slug:offer>/reveal/": MEMBERS,
    f"POST {C}offers/<slug:offer>/pay/": ARBITRATOR,
    f"POST {C}offers/<slug:offer>/drop/": ARBITRATOR,
    f"GET {A}{C}offers/": READERS,
    f"POST {A}{C}bounties/": ARBITRATOR,
    f"POST {A}{C}missions/": ARBITRATOR,
    f"POST {A}{C}awards/": ARBITRATOR,
    f"POST {A}{C}scheduled-events/": ARBITRATOR,
    f"POST {A}{C}offers/<slug:offer>/reveal/": MEMBERS,
    f"POST {A}{C}offers/<slug:offer>/pay/": ARBITRATOR,
    f"DELETE {A}{C}offers/<slug:offer>/": ARBITRATOR,
    f"GET POST {C}sequel/": ARBITRATOR,
    f"POST {C}register/": MEMBERS,
    f"GET {C}challenges/": READERS,
    f"GET POST {C}challenges/new/": MEMBERS,
    f"GET {H}": READERS,
    f"POST {H}accept/": OPPONENT,
    f"POST {H}decline/": OPPONENT,
    f"POST {H}forfeit/": SIDES,
    f"POST {H}reschedule/": SIDES,
    f"POST {H}withdraw/": OWNER,
    f"GET {C}draw/": READERS,
    f"GET {C}screen/": READERS,
    f"GET {C}night/": READERS,
    f"POST {C}night/answer/": MEMBERS,
    f"POST {C}night/tables/": ARBITRATOR,
    f"GET POST {C}night/tables/<int:number>/": ARBITRATOR,
    f"GET POST {C}results/": ARBITRATOR,
    f"POST {A}{C}results/": ARBITRATOR,
    "GET POST sides/<int:side>/casualties/": OWNER,
    f"POST {A}{B}casualties/": OWNER,
    f"GET {C}night/print/": ARBITRATOR,
    f"GET POST {C}night/regular/": ARBITRATOR,
    f"GET POST {C}night/on/<slug:day>/": ARBITRATOR,
    "GET POST slip/<slug:slip_code>/": ANYONE,
    f"GET {A}{C}club-night/": READERS,
    f"PUT {A}{C}club-night/": ARBITRATOR,
    f"GET {A}{C}nights/": READERS,
    f"GET {A}{C}nights/<slug:day>/": READERS,
    f"PATCH {A}{C}nights/<slug:day>/": ARBITRATOR,
    f"POST {A}{C}nights/<slug:day>/attendance/": OWNER,
    f"POST {A}{C}nights/<slug:day>/pair/": ARBITRATOR,
    f"POST {A}{C}nights/<slug:day>/swap/": ARBITRATOR,
    f"PUT {A}{C}nights/<slug:day>/tables/<int:number>/": ARBITRATOR,
    f"POST {C}draw/change/": ARBITRATOR,
    f"GET {C}pictures/<slug:digest>.jpg": READERS,
    f"GET {C}preview.png": READERS,
    f"GET {G}preview.png": READERS,
    f"GET {B}preview.png": READERS,
    f"GET {C}map/plan.svg": READERS,
    f"GET POST {C}front/": ARBITRATOR,
    f"POST {C}front/banner/": ARBITRATOR,
    f"GET POST {C}front/new-page/": ARBITRATOR,
    f"GET {C}pages/<slug:slug>/": READERS,
    f"GET POST {C}pages/<slug:slug>/edit/": ARBITRATOR,
    f"POST {C}pages/<slug:slug>/move/": ARBITRATOR,
    f"POST {C}pages/<slug:slug>/delete/": ARBITRATOR,
    f"POST {G}fighters/<slug:key>/portrait/": OWNER,
    f"GET {A}{C}front/": READERS,
    f"PATCH {A}{C}front/": ARBITRATOR,
    f"PUT DELETE {A}{C}front/banner/": ARBITRATOR,
    f"GET {A}{C}pages/": READERS,
    f"POST {A}{C}pages/": ARBITRATOR,
    f"GET {A}{C}pages/<slug:slug>/": READERS,
    f"PATCH DELETE {A}{C}pages/<slug:slug>/": ARBITRATOR,
    f"PUT DELETE {A}{G}fighters/<slug:key>/portrait/": OWNER,
    f"GET {C}charts/": READERS,
    f"POST {G}badge/": OWNER,
    "POST sides/<int:side>/photos/": OWNER,
    "POST photos/<int:photo>/remove/": OWNER,
    f"GET {C}rules/": READERS,
    f"GET {C}rules/pack.toml": READERS,
    f"GET {C}rules/outline/": READERS,
    f"GET POST {C}rules/trial/": ARBITRATOR,
    f"POST {C}rules/decide/": ARBITRATOR,
    f"POST {C}rules/upload/": ARBITRATOR,
    f"GET POST {C}rules/edit/<slug:section>/": ARBITRATOR,
    f"GET POST {C}rules/edit/<slug:section>/<slug:record>/": ARBITRATOR,
    f"GET POST {C}rules/new/<slug:section>/": ARBITRATOR,
    f"GET POST {C}rules/rolls/<slug:section>/": ARBITRATOR,
    f"POST {C}copy/": ARBITRATOR,
    f"GET {A}{C}rules/": READERS,
    f"GET {A}{C}rules/waiting/": ARBITRATOR,
    f"POST {A}{C}rules/propose/": ARBITRATOR,
    f"POST {A}{C}rules/enact/": ARBITRATOR,
    f"POST {A}{C}rules/discard/": ARBITRATOR,
    f"POST {A}{C}copy/": ARBITRATOR,
    f"GET {C}map/": READERS,
    f"GET POST {C}map/edit/": ARBITRATOR,
    f"GET POST {C}map/own/": ARBITRATOR,
    f"GET {C}map/picture.jpg": READERS,
    f"GET POST {C}move-in/": ARBITRATOR,
    f"GET {A}{C}map/": READERS,
    f"GET {A}{C}map/cycles/<int:number>/": READERS,
    f"POST {A}{C}map/rename/": ARBITRATOR,
    f"POST {A}{C}map/mark/": ARBITRATOR,
    f"PUT DELETE {A}{C}map/picture/": ARBITRATOR,
    f"POST {A}{C}move-in/": ARBITRATOR,
    f"GET POST {A}{C}sync/": ARBITRATOR,
    f"GET {C}before-close/": ARBITRATOR,
    f"POST {A}{C}map/move/": ARBITRATOR,
    f"POST {A}{C}map/link/": ARBITRATOR,
    f"POST {A}{C}map/unlink/": ARBITRATOR,
    f"GET {A}formats/": ANYONE,
    f"GET {A}{C}honours/": READERS,
    f"GET {A}{C}teams/": READERS,
    f"POST {A}{C}teams/": ARBITRATOR,
    f"GET {C}teams/": READERS,
    f"POST {C}teams/": ARBITRATOR,
    f"GET {C}captives/": READERS,
    f"GET {A}{C}captives/": READERS,
    f"POST {A}{C}sequel/": ARBITRATOR,
    f"POST {A}{C}gangs/register/": MEMBERS,
    f"GET {A}{C}challenges/": READERS,
    f"POST {A}{C}challenges/": OWNER,
    f"GET {A}{G}rivals/": READERS,
    f"GET {A}{H}": READERS,
    f"POST {A}{H}accept/": OPPONENT,
    f"POST {A}{H}decline/": OPPONENT,
    f"POST {A}{H}forfeit/": SIDES,
    f"POST {A}{H}reschedule/": SIDES,
    f"POST {A}{H}withdraw/": OWNER,
    f"POST {A}{C}draw/again/": ARBITRATOR,
    f"POST {A}{C}draw/swap/": ARBITRATOR,
    f"POST {A}{C}draw/scenario/": ARBITRATOR,
    f"GET {A}schema/": ANYONE,
    f"GET {A}rulesets/<slug:ruleset>/houses/": ANYONE,
    f"GET {A}rulesets/<slug:ruleset>/scenarios/": ANYONE,
    f"GET POST {A}campaigns/": SIGNED_IN,
    f"POST {A}campaigns/join/": SIGNED_IN,
    f"POST {A}gangs/claim/": SIGNED_IN,
    f"GET {A}{C}": READERS,
    f"GET {A}{C}zones/": READERS,
    f"GET {A}{C}gangs/": READERS,
    f"GET {A}{C}territories/": READERS,
    f"GET {A}{C}battles/": READERS,
    f"GET {A}{C}log/": READERS,
    f"GET {A}{C}newsletters/": READERS,
    f"GET {A}{G}": READERS,
    f"GET {A}{B}": READERS,
    f"GET {A}{C}members/": MEMBERS,
    f"POST {A}{C}gangs/": MEMBERS,
    f"POST {A}{C}battles/preview/": MEMBERS,
    f"POST {A}{C}battles/": SIDES,
    f"PATCH {A}{C}": ARBITRATOR,
    f"GET {A}{C}dashboard/": ARBITRATOR,
    f"POST {A}{C}start/": ARBITRATOR,
    f"POST {A}{C}next-cycle/": ARBITRATOR,
    f"POST {A}{C}extend/": ARBITRATOR,
    f"POST {A}{C}pause/": ARBITRATOR,
    f"POST {A}{C}resume/": ARBITRATOR,
    f"POST {A}{C}events/": ARBITRATOR,
    f"POST {A}{C}new-invite-code/": ARBITRATOR,
    f"POST {A}{C}invitations/": ARBITRATOR,
    f"POST {A}{C}zones/": ARBITRATOR,
    f"POST {A}{C}zones/draw/": ARBITRATOR,
    f"POST {A}{C}approve-confirmed/": ARBITRATOR,
    f"GET PATCH {A}{C}newsletters/next/": ARBITRATOR,
    f"POST {A}{C}newsletters/next/pieces/": ARBITRATOR,
    f"POST {A}{C}newsletters/next/test/": ARBITRATOR,
    f"GET PUT {A}{C}newsletters/press-day/": ARBITRATOR,
    f"POST {A}{C}newsletters/send/": ARBITRATOR,
    f"PUT {A}members/<int:member>/": ARBITRATOR,
    f"DELETE {A}members/<int:member>/": OWNER,
    f"PATCH {A}{G}": OWNER,
    f"GET {A}{G}chores/": OWNER,
    f"POST {A}{G}orders/": OWNER,
    f"POST {A}{G}orders/preview/": OWNER,
    f"POST {A}orders/<int:order>/cancel/": OWNER,
    f"GET {A}rulesets/<slug:ruleset>/fighter-types/": ANYONE,
    f"GET {A}rulesets/<slug:ruleset>/trading-post/": ANYONE,
    f"GET POST {A}": set(),
    f"POST {A}{G}adjustments/": ARBITRATOR,
    f"POST {A}{G}territories/": ARBITRATOR,
    f"POST {A}territories/<int:territory>/move/": ARBITRATOR,
    f"POST {A}log/<int:entry>/undo/": ARBITRATOR,
    f"PUT {A}{B}": SIDES,
    f"POST {A}{B}aftermath/": OWNER,
    f"POST {A}{B}confirm/": OPPONENT,
    f"POST {A}{B}dispute/": OPPONENT,
    f"POST {A}{B}withdraw/": {"owner"},
    f"POST {A}{B}approve/": ARBITRATOR,
    f"POST {A}{B}send-back/": ARBITRATOR,
    f"POST {A}{B}reject/": ARBITRATOR,
    f"POST {A}{B}correct/": ARBITRATOR,
    f"POST {A}{B}ask-correction/": SIDES,
    f"POST {A}{B}decline-correction/": ARBITRATOR,
    f"POST {A}{B}void/": ARBITRATOR,
}

WHO_MAY_IN_TURNS = {
    f"GET {C}board/": READERS,
    f"GET POST {C}board/edit/": ARBITRATOR,
    f"GET POST {C}stage/": ARBITRATOR,
    f"GET {G}turns/<int:number>/": OWNER,
    f"GET {A}{C}board/": READERS,
    f"POST {A}{C}board/preview/": ARBITRATOR,
    f"POST {A}{C}board/edit/": ARBITRATOR,
    f"GET {A}{C}turns/<int:number>/": READERS,
    f"GET {A}{C}stages/": ARBITRATOR,
    f"POST {A}{C}stages/preview/": ARBITRATOR,
    f"POST {A}{C}stages/roll/": ARBITRATOR,
    f"POST {A}{C}stages/run/": ARBITRATOR,
    f"POST {A}{C}stages/undo/": ARBITRATOR,
    f"GET {A}{G}board/": OWNER,
    f"GET {A}{G}board/<slug:square>/": OWNER,
    f"GET {A}{G}turn/": OWNER,
    f"GET {A}{G}turns/<int:number>/": OWNER,
}
"""These need a refereed game, whose fog turns a refusal into a 404."""


def by_method(table):
    return {
        (method, listed.rpartition(" ")[2]): who
        for listed, who in table.items()
        for method in listed.split(" ")[:-1]
    }


KNOWN, TURNS = by_method(WHO_MAY), by_method(WHO_MAY_IN_TURNS)


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if not isinstance(pattern, URLResolver):
            yield route, pattern.callback
        elif route != "accounts/":  # django-allauth's own pages hold no campaign data.
            yield from routes(pattern.url_patterns, route)


def test_every_route_is_listed():
    assert {route for route, _ in routes()} == {route for _, route in KNOWN | TURNS}
    for route, view in routes():
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            if hasattr(getattr(view, "cls", None), method.lower()):
                assert (method, route) in KNOWN | TURNS


@pytest.mark.parametrize("visibility", ["private", "public"])
@pytest.mark.parametrize("role", ROLES)
def test_who_may(club, role, visibility, monkeypatch):
    monkeypatch.setattr(club.campaign.game_format.draws, "every_cycle", True)
    setup.change_settings(club.arbitrator, {"visibility": visibility})
    ids, body, extras = set_up_routes(club)
    job_runs.record_sweep()
    players = [None, Club().host, club.c.player, club.b.player, club.a.player, club.host]
    user = players[ROLES.index(role)]
    pages, client, wrong = browser(user), api(user), []
    hidden = role not in MEMBERS and visibility == "private"
    for (method, route), who in KNOWN.items():
        ids["code"] = ids.get(route.partition("/")[0])
        url = address(route, ids)
        with transaction.atomic():
            if route.startswith(A):
                sent = None if method == "GET" else body | extras.get(route, {})
                sent = {} if method == "PATCH" else sent
                answer = getattr(client, method.lower())(url, sent)
            else:
                answer = getattr(pages, method.lower())(url, {"reason": "Why"})
            transaction.set_rollback(True)
        status = 401 if "/accounts/login/" in answer.get("Location", "") else answer.status_code
        if role in who or (who is READERS and not hidden):
            right = status in ((200, 302) if method == "GET" else (200, 201, 204, 302, 400, 409))
        elif who is SITE_OWNER:
            right = status == (403 if user else 401)
        else:
            right = status == (404 if not who else 401 if not user else 404 if hidden else 403)
        if not right:
            wrong.append(f"{method} {route}: {status}")
    assert wrong == []


def test_only_arbitrators_are_shown_the_links_that_grant_access(club):
    setup.change_settings(club.arbitrator, {"visibility": "public"})
    ids, _, _ = set_up_routes(club)
    secrets = [ids["join"], ids["unsubscribe"], club.b.claim_code, club.b.player.email]
    secrets.append(ids["slip_code"])
    pages, client = browser(club.a.player), api(club.a.player)
    for (method, route), who in KNOWN.items():
        if method == "GET" and "owner" in who and "code" not in route:
            url = address(route, ids)
            text = (client if route.startswith(A) else pages).get(url).content.decode("latin-1")
            assert [secret for secret in secrets if secret in text] == [], route
