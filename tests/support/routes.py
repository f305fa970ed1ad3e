"""A campaign in which every route has something to act on."""

import re
from datetime import date

from battles.club_night import scheduling
from battles.services import challenges, preparing
from campaigns.newsletter import issues
from campaigns.notices import preferences
from campaigns.notices.inbox import inbox
from campaigns.notices.nudges import link_to
from campaigns.services import adjustments, events, maps
from campaigns.services.front import lore
from campaigns.services.offers import posting
from gangs.models import Batch
from tests.support.club_night import hold_night
from tests.support.photos import phone_photo

C, G, B = "campaigns/<int:campaign>/", "gangs/<int:gang>/", "battles/<int:battle>/"
A, H = "api/v1/", "challenges/<int:challenge>/"


def address(route, ids):
    return "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(ids[match[1]]), route)


def set_up_routes(club):
    """Something for every address to name, and a body that any route finds well formed."""
    club.a = club.muster("Deep Moles", "orlock", "leader")
    adjustments.grant_territory(club.arbitrator, club.a, "workshop", "A gift")
    gift = Batch.objects.latest("pk")
    events.choose_event(club.arbitrator, 51)
    issues.send_issue(club.arbitrator)
    battle, member = club.report(club.a, club.b), club.viewer(club.a).member
    ids = {"campaign": club.pk, "gang": club.a.pk, "battle": battle.pk, "member": member.pk}
    ids |= {"side": club.side(battle, club.a).pk, "entry": gift.pk, "number": 1}
    ids |= {
        "territory": club.a.holdings.get(slug="workshop").pk,
        "role": "player",
        "ruleset": "necromunda-2017",
    }
    ids |= {"join": club.campaign.invite_code, "unsubscribe": member.unsubscribe_code}
    ids |= {"order": club.order(club.a, "accounts", spent=5)[0].pk, "verb": "accounts"}
    ids |= {"key": club.a.crew[0], "preparation": preparing.begin(club.arbitrator, battle.gangs).pk}
    photo = club.campaign.pictures.create(gang=club.a, digest="f0", width=1, height=1)
    ids |= {"photo": photo.pk, "digest": photo.digest}
    ids["offer"] = posting.set_mission(club.arbitrator, club.a, "Hold the line")
    maps.set_picture(club.arbitrator, phone_photo((4, 3)))
    ids["slug"] = lore.add_page(club.arbitrator, "Lore", "Once").slug
    ids["account"] = club.a.player.pk
    ids["upload"] = "00000000-0000-0000-0000-000000000000"
    ids |= {"sheet": "standings", "kind": "csv", "square": "block-a1"}
    ids["challenge"] = challenges.issue(club.arbitrator, club.a, club.b).pk
    chosen = preferences.renew_calendar(club.b.player)
    ids |= {"stop_code": chosen.unsubscribe_code, "feed_code": chosen.calendar_code}
    ids["signed"] = link_to(next(n for n in inbox(club.b.player) if n.tap)).split("/")[2]
    ids["day"] = hold_night(club).isoformat()
    night = scheduling.tick_off(club.arbitrator, date.fromisoformat(ids["day"]), [club.a, club.b])
    ids["slip_code"] = night.tables.create(number=1, challenge_id=ids["challenge"]).code
    body = {"name": "New", "format": "turf-war", "house": "orlock", "reason": "Why", "roll": 12}
    body |= {"invite_code": ids["join"], "claim_code": "x", "emails": ["x@example.org"]}
    body |= {"closes_at": "2030-01-01T00:00", "role": "arbitrator", "number": 2, "holder": None}
    body |= {"counter": "credits", "amount": 5, "verb": "accounts"}
    body |= {"scenario": "ambush", "editorial": "Hi"}
    body |= {"challenger": club.a.pk, "opponent": club.b.pk, "play_on": "2030-01-01"}
    body |= {"key": "x", "stamp": "", "address": "x"}
    ids |= {"section": "events", "record": "ash-storm"}
    body |= {"pack": "x", "url": "x"}
    body |= {"place": "g1", "other": "g2", "q": 1, "r": 0}
    body["sides"] = [{"gang": club.a.pk, "result": "win"}, {"gang": club.b.pk, "result": "loss"}]
    extras = {f"{A}{B}aftermath/": {"gang": club.a.pk}, f"{A}{G}territories/": {"territory": "x"}}
    extras[f"{A}{C}newsletters/next/pieces/"] = {"key": "results"}
    extras[f"{A}{C}draw/swap/"] = {"gangs": [club.a.pk, club.b.pk]}
    extras[f"{A}{C}gangs/register/"] = {"forebear": club.a.pk}
    extras[f"{A}{G}tracking/"] = {"tracking": "summary"}
    extras[f"{A}{G}link/entered/"] = {"credits": 0, "reputation": 1}
    for kind in ("bounties", "missions", "awards"):
        extras[f"{A}{C}{kind}/"] = {"gang": club.a.pk, "reward": {"credits": 5}}
    extras[f"{A}{C}scheduled-events/"] = {"cycle": 2}
    extras[f"{A}{C}teams/"] = {"gangs": [club.a.pk]}
    extras[f"{A}{C}map/mark/"], extras[f"{A}{C}move-in/"] = {"places": []}, {"cycle": 1}
    extras[f"{A}{C}pages/"] = {"title": "More", "text": "Twice"}
    extras[f"{A}{C}results/"] = {"results": [{"scenario": "ambush", "sides": body["sides"]}]}
    extras[f"{A}{B}casualties/"] = {"gang": club.a.pk}
    extras[f"{A}{C}club-night/"] = {"weekday": 3}
    extras[f"{A}{C}nights/<slug:day>/attendance/"] = {"gang": club.a.pk, "coming": True}
    extras[f"{A}{C}nights/<slug:day>/swap/"] = {"gangs": [club.a.pk, club.b.pk]}
    return ids, body, extras
