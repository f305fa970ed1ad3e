from datetime import timedelta

import pytest
from django.core.management import call_command

from gangs import clock
from tests.support.club import api, person
from tests.support.dice import rolling

V1 = "/api/v1/"


def post(client, path, status=200, **body):
    answer = client.post(V1 + path, body)
    assert answer.status_code == status, answer.content
    return answer.json() if answer.content else None


def sides(winner, loser, **more):
    return [{"gang": winner, "result": "win"}, {"gang": loser, "result": "loss", **more}]


def test_a_campaign_from_end_to_end(db):
    host, one, other = (api(person()) for _ in range(3))
    campaign = post(host, "campaigns/", 201, name="By API", format="turf-war", events="none")
    at, gangs = f"campaigns/{campaign['id']}/", []
    for client, name in ((one, "One"), (other, "Other")):
        assert "invite_code" not in post(
            client, "campaigns/join/", invite_code=campaign["invite_code"]
        )
        gang = {"name": name, "house": "van-saar", "tracking": "summary", "rating": 990}
        gangs.append(post(client, f"{at}gangs/", 201, credits=10, **gang)["id"])
    assert post(host, f"{at}start/")["cycle"] == 1
    with rolling(2):
        told = {"scenario": "stand-off", "sides": sides(*gangs[::-1], bottled=True)}
        needed = post(one, f"{at}battles/preview/", **told)["needed"]
        battle = post(one, f"{at}battles/", 201, dice={needed[0]["key"]: [5]}, **told)
    winner = one.get(f"{V1}gangs/{gangs[1]}/").json()
    assert (winner["credits"], winner["provisional"]["credits"], winner["fighters"]) == (10, 60, [])
    it = f"battles/{battle['id']}/"
    post(one, f"{it}confirm/", 403)
    post(host, f"{it}approve/", 409, digest="stale")
    for _ in range(2):
        assert post(other, f"{it}confirm/")["status"] == "confirmed"
    for _ in range(2):
        approved = post(host, f"{it}approve/", digest=battle["digest"])
    assert (approved["effects"], approved["rolls"]) == (battle["effects"], battle["rolls"])
    listed = one.get(f"{V1}{at}gangs/").json()
    assert [(g["name"], g["reputation"], g["wealth"]) for g in listed["results"]] == [
        ("Other", 4, 1050),
        ("One", 1, 1010),
    ]
    post(host, f"{it}reject/", 409, reason="Too late")
    assert post(host, f"{it}void/", reason="Oops")["status"] == "void"
    assert [post(host, f"{at}next-cycle/", cycle=1)["cycle"] for _ in range(2)] == [2, 2]
    assert [(e["roll"], e["name"]) for e in post(host, f"{at}events/", roll=14)["events"]] == [
        (14, "Worker Uprising")
    ]


def test_the_arbitrators_routes(club):
    host, at = api(club.host), f"campaigns/{club.pk}/"
    spare = post(host, f"{at}gangs/", 201, name="Spare", house="cawdor")
    assert post(api(person()), "gangs/claim/", claim_code=spare["claim_code"])["claimed"]
    it = f"gangs/{spare['id']}/"
    zone = post(host, f"{at}zones/", 201, name="North")["id"]
    changed = host.patch(V1 + it, {"name": "Renamed", "zone": zone, "member": None}).json()
    assert (changed["name"], changed["zone"], changed["claimed"]) == ("Renamed", zone, False)
    post(host, f"{it}adjustments/", 201, counter="credits", amount=50, reason="Gift")
    post(host, f"{it}orders/", 201, verb="accounts", answers={"spent": 50, "rating": 1050})
    assert host.get(V1 + it).json()["rating"] == 1050
    assert "tracking" in host.patch(V1 + it, {"tracking": "roster"}).json()
    assert "schema" in host.get(f"{V1}gangs").json()["detail"]
    spending, gift = host.get(f"{V1}{at}log/").json()["results"][:2]
    undo = f"log/{gift['id']}/undo/"
    assert post(host, undo, 409, reason="No")["in_the_way"] == [spending["id"]]
    post(host, undo, 204, reason="No", also=[spending["id"]])
    post(host, f"{it}territories/", 201, territory="workshop", reason="Gift")
    (place,) = host.get(f"{V1}{at}territories/").json()["results"]
    assert (
        post(host, f"territories/{place['id']}/move/", holder=None, reason="Left")["holder"] is None
    )
    closes = clock.now().replace(microsecond=0) + timedelta(days=9)
    assert post(host, f"{at}extend/", closes_at=closes)["turns_at"] == f"{closes:%FT%TZ}"
    assert host.patch(f"{V1}{at}newsletters/next/", {"editorial": "Hi"}).json()["editorial"] == "Hi"
    assert post(host, f"{at}newsletters/send/", number=1)["sent_at"]
    assert len(host.get(f"{V1}{at}dashboard/").json()["not_played"]) == 4


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("", {"name": "X", "format": "chess"}, "format"),
        ("", {"name": "X", "format": "turf-war", "timezone": "Mars/Olympus"}, "timezone"),
        ("", {"name": "X", "format": "turf-war", "cycles": 0}, "cycles"),
        ("", {"name": "X", "format": "turf-war", "starts_at": "9999-12-31T00:00"}, "starts_at"),
        ("join/", {"invite_code": "wrong"}, "invite_code"),
        ("ID/gangs/", {"name": "X", "house": "ultramarines"}, "house"),
        ("ID/gangs/", {"name": "X", "house": "orlock", "credits": -1}, "credits"),
        ("ID/gangs/", {"name": "X", "house": "orlock", "rating": 10**30}, "rating"),
        ("ID/events/", {"roll": 17}, "roll"),
        ("ID/battles/", {"scenario": "chess"}, "scenario"),
        ("ID/battles/", {"sides": sides(10**30, 0)}, "sides"),
        ("ID/battles/", {"territory": 0}, "territory"),
        ("ID/battles/", {"played_on": "0001-01-01"}, "played_on"),
        ("ID/battles/", {"answers": {"most_points": []}}, "most_points"),
        ("ID/battles/", {"answers": {"typo": 1}}, "answers"),
        ("ID/battles/", {"dice": {"typo": 1}}, "dice"),
        ("ID/battles/", {"story": "x" * 2001}, "story"),
    ],
)
def test_bad_input_names_its_field_and_changes_nothing(club, path, body, field):
    if "battles" in path:
        body = {"scenario": "stand-off", "sides": sides(club.a.pk, club.b.pk)} | body
    entries = club.campaign.batches.count()
    path = "campaigns/" + path.replace("ID", str(club.pk))
    assert list(post(api(club.host), path, 400, **body)) == [field]
    assert (club.campaign.batches.count(), club.campaign.battles.count()) == (entries, 0)


def test_an_idempotency_key_repeats_its_answer_and_fits_one_request(club):
    client, url = api(club.a.player), f"{V1}campaigns/{club.pk}/battles/"
    body, key = (
        {"scenario": "ambush", "sides": sides(club.a.pk, club.b.pk)},
        {"Idempotency-Key": "k"},
    )
    first, second = (client.post(url, body, headers=key) for _ in range(2))
    assert (first.json(), club.campaign.battles.count()) == (second.json(), 1)
    assert client.post(url, body | {"scenario": "looters"}, headers=key).status_code == 409


def test_a_wrong_token_is_refused(club):
    answer = api(None).get(f"{V1}campaigns/", headers={"Authorization": "Bearer wrong"})
    assert answer.status_code == 401


def test_the_schema_is_valid(tmp_path):
    schema = tmp_path / "schema.yaml"
    call_command("spectacular", "--validate", "--fail-on-warn", file=schema)
    assert "/api/v1/battles/{battle}/approve/" in schema.read_text()
