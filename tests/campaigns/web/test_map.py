import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from battles.services import voiding
from campaigns.models import Landmark
from campaigns.queries.map_history import map_state
from campaigns.queries.maps import layout_of, links, place_names
from campaigns.services import adjustments, founding, maps, setup
from gangs.models import Batch
from rules.errors import Conflict, Forbidden, Invalid
from rules.formats.map import Map
from tests.support.benches.territories import challenge, deal, give, write
from tests.support.club import Club, api, browser


@pytest.fixture
def links_decide(monkeypatch, db):
    game_format = Club(start=False).campaign.game_format
    monkeypatch.setattr(game_format, "map", Map(links_decide=True, size="turf"))


@pytest.fixture
def wheel(links_decide, club):
    """Seven neutral places: the hub, and then its rim."""
    return deal(club, None, *["workshop"] * 7)


def chart(club):
    return layout_of(club.campaign.landmarks.all())


def holders(club, cycle=None):
    places = map_state(club.campaign, cycle).places.values()
    return {place.key: place.holder and place.holder.name for place in places if place.holding}


def page(club, user=None, address="", **asked):
    return browser(user or club.host).get(f"/campaigns/{club.pk}/map/{address}", asked)


def notices(club):
    titles = club.campaign.batches.filter(kind=Batch.Kind.NOTICE).values_list("title", flat=True)
    return [title for title in titles.order_by("pk") if "link" in title]


def count_queries(act):
    with CaptureQueriesContext(connection) as queries:
        act()
    return len(queries)


def test_turf_and_territories_have_spots_and_what_lies_within_has_none(club):
    adjustments.grant_territory(club.arbitrator, club.a, "workshop", "A gift")
    workshop = club.a.holdings.get().key
    deal(club, club.a, "chem-pit", within=workshop)
    late = club.join("Late Comers")
    assert set(chart(club).cells) == {club.a.key, club.b.key, club.c.key, late.key, workshop}
    assert club.a.key in chart(club).links[workshop]
    assert links(club.campaign) == {workshop: []}
    assert "Chem-pit." in page(club, place=workshop).text


def test_a_place_taken_out_of_another_is_charted(club):
    (outer,) = deal(club, club.a, "workshop")
    (inner,) = deal(club, club.a, "chem-pit", within=outer)
    write(
        club.arbitrator,
        lambda resolution: resolution.set(inner, "within", None),
        Batch.Kind.ADJUSTMENT,
    )
    assert inner in links(club.campaign)


def test_changing_hands_and_looking_leave_the_map_alone(club):
    (key,) = deal(club, club.a, "workshop")
    before = list(Landmark.objects.values())
    with CaptureQueriesContext(connection) as queries:
        give(club, key, club.b)
        club.play(club.a, club.b, "draw")
    # Each write counts the campaign's rows, table by table, against a campaign file's limits.
    others = [each["sql"] for each in queries if not each["sql"].startswith("SELECT 0, COUNT(*)")]
    assert not any("landmark" in sql for sql in others)
    page(club, place=key)
    assert list(Landmark.objects.values()) == before


def test_the_map_follows_the_zones_drawn_at_the_start(db):
    club = Club(zones=("East", "West"), start=False)
    for n in range(9):
        founding.found_gang(club.arbitrator, f"Gang {n}", "orlock", mine=False)
    maps.rename(club.arbitrator, club.a.key, "Ash Docks")
    club.start()
    for zone in club.campaign.zones.all():
        assert len(chart(club).islands([gang.key for gang in zone.gangs.all()])) == 1
    assert club.campaign.landmarks.get(key=club.a.key).name == "Ash Docks"


def test_what_an_arbitrator_arranged_before_the_start_stays(db):
    club = Club(start=False)
    maps.move(club.arbitrator, club.a.key, chart(club).room()[0])
    before = chart(club).cells
    club.join("Late Comers")
    club.start()
    assert before.items() < chart(club).cells.items()


def test_a_format_without_a_map_has_none(db, monkeypatch):
    monkeypatch.setattr(type(Club(start=False).campaign.game_format), "map", None)
    club = Club()
    assert not club.campaign.landmarks.exists()
    assert page(club).status_code == page(club, address="edit/").status_code == 404
    assert api(club.host).get(f"/api/v1/campaigns/{club.pk}/map/").status_code == 404


def test_an_empty_map_says_how_it_begins(links_decide, club):
    assert "Nothing is charted yet" in page(club).text


def test_links_cover_the_places_in_play(wheel, club):
    hub, lost, *rim = wheel
    give(club, lost, None, destroy=True)
    found = links(club.campaign)
    assert set(found) == {hub, *rim}
    assert set(found[hub]) == set(rim)
    assert all(key in found[other] for key in found for other in found[key])


def test_renaming(club):
    one, other = deal(club, club.a, "workshop", "chem-pit")
    maps.rename(club.arbitrator, one, "  Ash\nDocks ")
    assert place_names(club.campaign) == {one: "Ash Docks (Workshop)", other: "Chem-pit"}
    for name, refusal in (("ash docks", "already called"), ("x" * 41, "40 characters")):
        with pytest.raises(Invalid, match=refusal):
            maps.rename(club.arbitrator, other, name)
    maps.rename(club.arbitrator, one, "")
    assert place_names(club.campaign)[one] == "Workshop"


def test_moving_keeps_links_unless_asked(wheel, club):
    hub, spoke, *_ = wheel
    before = chart(club)
    maps.move(club.arbitrator, hub, before.cells[spoke])
    after = chart(club)
    assert (after.cells[hub], after.cells[spoke]) == (before.cells[spoke], before.cells[hub])
    assert (after.links, notices(club)) == (before.links, [])
    maps.move(club.arbitrator, hub, (2, -1), relink=True)
    assert chart(club).links[hub] <= {after.at((1, 0)), after.at((1, -1))}
    assert notices(club) == ["Workshop was moved, and its links changed"]
    with pytest.raises(Invalid, match="off the map"):
        maps.move(club.arbitrator, hub, (10**30, 0))


def test_links_that_decide_are_logged_and_never_cut_a_place_off(wheel, club):
    hub, spoke, *_ = wheel
    maps.rename(club.arbitrator, spoke, "Ash Docks")
    for other in chart(club).links[spoke] - {hub}:
        maps.unlink(club.arbitrator, spoke, other)
    with pytest.raises(Conflict, match="only way"):
        maps.unlink(club.arbitrator, hub, spoke)
    assert links(club.campaign)[spoke] == [hub]
    editor = browser(club.host).get(f"/campaigns/{club.pk}/map/edit/?place={spoke}&tool=link")
    assert "The only way there" in editor.text
    for _ in range(2):
        maps.link(club.arbitrator, other, spoke)
    assert notices(club) == [
        *["Ash Docks (Workshop) and Workshop are no longer linked"] * 2,
        "Workshop and Ash Docks (Workshop) are now linked",
    ]


def test_links_for_show_are_not_logged(club):
    maps.unlink(club.arbitrator, club.a.key, club.b.key)
    assert club.b.key not in chart(club).links[club.a.key]
    assert notices(club) == []


def test_only_an_arbitrator_changes_the_map_and_only_its_places(club):
    a, b = club.a.key, club.b.key
    for verb, given in ((maps.rename, "X"), (maps.move, (1, 0)), (maps.link, b), (maps.unlink, b)):
        with pytest.raises(Forbidden):
            verb(club.viewer(club.a), a, given)
        with pytest.raises(Invalid, match="not on the map"):
            verb(club.arbitrator, "nowhere", given)
    with pytest.raises(Invalid, match="itself"):
        maps.link(club.arbitrator, a, a)
    assert page(club, club.a.player, "edit/", place=a).status_code == 403


def test_each_cycle_shows_who_held_what_as_it_ended(club):
    kept, lost = deal(club, club.a, "workshop", "chem-pit")
    give(club, kept, club.b)
    club.next_cycle()
    give(club, kept, club.c)
    give(club, lost, None, destroy=True)
    adjustments.adjust(club.arbitrator, club.a, "turf", 3, "Won")
    late = club.join("Late Comers")
    club.next_cycle()
    give(club, kept, None)
    assert holders(club, 0) == {kept: "Ash Rats", lost: "Ash Rats"}
    assert holders(club, 1) == {kept: "Bone Dogs", lost: "Ash Rats"}
    assert holders(club, 2) == {kept: "Cold Eels"}
    assert holders(club, 3) == holders(club) == {kept: None}
    first, second = (map_state(club.campaign, cycle).places for cycle in (1, 2))
    assert (first[club.a.key].size, second[club.a.key].size) == (1, 4)
    assert late.key in second.keys() - first.keys()
    assert [change.text for change in map_state(club.campaign).changes if change.key == kept] == [
        "Claimed by Ash Rats",
        "Taken by Bone Dogs from Ash Rats",
        "Taken by Cold Eels from Bone Dogs",
        "Given up by Cold Eels",
    ]
    assert "Chem-pit, held by Ash Rats" in page(club, cycle=1).text


def test_history_links_to_battles_and_forgets_void_ones(club):
    (key,) = deal(club, club.a, "workshop")
    held = club.play(club.a, club.c, "draw", stake=key)
    taken = club.play(club.b, club.a, stake=key)
    club.next_cycle()
    text = page(club, place=key).text
    assert text.index(taken.get_absolute_url()) < text.index(held.get_absolute_url())
    assert holders(club, 1)[key] == "Bone Dogs"
    voiding.void_battle(club.arbitrator, taken, "Never played")
    assert holders(club, 1)[key] == "Ash Rats"
    assert taken.get_absolute_url() not in page(club, place=key).text


def test_stakes_are_marked_while_they_are_open(club):
    called, reported, settled = deal(club, club.a, "workshop", "chem-pit", "settlement")
    open_one = challenge(club, club.b, club.a, called)
    challenge(club, club.b, club.a, settled, state="declined")
    battle = club.report(club.c, club.a, stake=reported)
    places = api(club.host).get(f"/api/v1/campaigns/{club.pk}/map/").json()["places"]
    assert {place["key"] for place in places if place["at_stake"]} == {called, reported}
    assert f"/challenges/{open_one.pk}/" in page(club, place=called).text
    assert battle.get_absolute_url() in page(club, place=reported).text
    assert "Workshop, held by Ash Rats, at stake" not in page(club, cycle=0).text


def test_a_player_is_offered_a_challenge_for_what_could_be_theirs(club):
    theirs, staked = deal(club, club.b, "workshop", "chem-pit")
    (own,), (free,) = deal(club, club.a, "workshop"), deal(club, None, "workshop")
    (home,) = deal(club, club.b, "settlement", home=1)
    challenge(club, club.c, club.b, staked)

    def offered(user, **asked):
        keys = (theirs, staked, own, free, home, club.b.key)
        address = f"/campaigns/{club.pk}/challenges/new/?stake="
        return {key for key in keys if address + key in page(club, user, place=key, **asked).text}

    assert offered(club.a.player) == {theirs, free}
    assert offered(club.a.player, cycle=0) == offered(club.host) == set()


def test_a_team_holds_ground_in_the_colours_of_its_first_gang(links_decide):
    club = Club(zones=("Red Team", "Blue Team"))
    team = club.campaign.zones.first()
    first = team.gangs.order_by("pk").first()
    (key,) = deal(club, None, "workshop", team=team.key)
    assert map_state(club.campaign).places[key].holder.look == first
    text = page(club, first.player, place=key).text
    assert "Workshop, held by Red Team" in text
    assert "Challenge for it" not in text


def test_a_face_down_place_is_unexplored(club):
    (key,) = deal(club, None, "unknown")
    assert "Nobody knows what lies here" in page(club, place=key).text


def test_the_table_lists_every_place_for_anyone_who_can_see_the_campaign(club):
    (key,) = deal(club, club.a, "workshop")
    maps.rename(club.arbitrator, key, "<b>Docks</b>")
    address = f"/campaigns/{club.pk}/map/?view=table"
    assert browser(None).get(address).status_code == 302
    setup.change_settings(club.arbitrator, {"visibility": "public"})
    text = browser(None).get(address).text
    assert text.count('<th scope="row">') == 4
    assert "&lt;b&gt;Docks&lt;/b&gt; (Workshop)" in text


@pytest.mark.parametrize("nonsense", ["", "-1", "²", "9" * 5000, "\x00"])
def test_nonsense_in_the_address_shows_the_present(club, nonsense):
    shown = page(club, cycle=nonsense, place=nonsense, view=nonsense)
    assert (shown.context["moment"], shown.context["place"]) == ("Now", None)


def test_a_refused_change_says_why_and_keeps_what_was_typed(club):
    client, address = browser(club.host), f"/campaigns/{club.pk}/map/edit/?place={club.a.key}"
    maps.rename(club.arbitrator, club.b.key, "Ash Docks")
    text = client.post(address, {"name": "ASH docks"}).text
    assert "already called" in text
    assert 'value="ASH docks"' in text
    assert "Choose where" in client.post(address, {"cell": "here"}, follow=True).text


def test_the_api_changes_the_map(wheel, club):
    hub, spoke, *_ = wheel
    client, address = api(club.host), f"/api/v1/campaigns/{club.pk}/map/"

    def post(verb, **body):
        places = client.post(f"{address}{verb}/", {"place": hub, **body}).json()["places"]
        return next(place for place in places if place["key"] == hub)

    assert post("rename", name="Ash Docks")["given_name"] == "Ash Docks"
    assert post("move", q=2, r=0)["q"] == 2
    assert spoke not in post("unlink", other=spoke)["links"]
    assert spoke in post("link", other=spoke)["links"]
    give(club, hub, club.a)
    assert club.a.pk in [place["gang"] for place in client.get(address).json()["places"]]
    assert {place["gang"] for place in client.get(f"{address}cycles/0/").json()["places"]} == {None}
    assert client.post(f"{address}move/", {"place": hub, "q": 99, "r": 0}).status_code == 400


def test_queries_do_not_grow_with_the_map(club):
    client, address = browser(club.host), f"/campaigns/{club.pk}/map/"

    def grow(name):
        gang = club.join(name)
        called, reported = deal(club, gang, "workshop", "chem-pit")
        challenge(club, club.a, gang, called)
        club.report(gang, club.join(f"{name} too"), stake=reported)
        return called

    key = grow("First")
    views = ["", "?view=table", "?cycle=0", f"?place={key}", f"edit/?place={key}&tool=link"]
    before = [count_queries(lambda view=view: client.get(address + view)) for view in views]
    for name in ("Second", "Third"):
        grow(name)
    assert [count_queries(lambda view=view: client.get(address + view)) for view in views] == before
