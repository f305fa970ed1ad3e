"""A chosen crew is its own player's business until the battle is reported."""

from battles.services import reporting
from battles.web.forms.offline import kit
from tests.support.club import browser

AGREED = {"do": "send", "q.method": "agreed", "q.battlefield": "zone-mortalis"}


class Evening:
    def __init__(self, club, scenario):
        self.club = club
        self.moles = club.muster("Deep Moles", "orlock")
        self.brutes = club.muster("Vat Brutes", "goliath")
        self.attacker, self.defender = browser(self.moles.player), browser(self.brutes.player)
        gangs = {"gangs": [self.moles.key, self.brutes.key]}
        self.url = self.defender.post(f"/campaigns/{club.pk}/prepare/", gangs).url
        self.field = f"q.crew.{self.moles.key}"
        self.terms = AGREED | {"q.scenario": scenario, "q.attacker": self.moles.key}

    def choose(self, client, crew):
        client.post(self.url, self.terms | {self.field: ["none", *crew]})

    def chosen(self):
        blanks = self.attacker.get(self.url).context["form"]["blanks"]
        return next(blank.ticked for blank in blanks if blank.name == self.field)

    def is_shown_to(self, client):
        page = client.get(self.url).text
        return any(self.club.card(self.moles, key).name in page for key in self.moles.crew)


def test_the_defender_can_neither_see_nor_change_the_saboteurs(club):
    e = Evening(club, "sabotage")
    e.choose(e.defender, e.moles.crew[:1])
    assert (e.chosen(), e.is_shown_to(e.defender)) == (e.moles.crew, False)
    e.choose(e.attacker, e.moles.crew[1:3])
    e.choose(e.defender, e.moles.crew[:1])
    assert (e.chosen(), e.is_shown_to(e.defender)) == (e.moles.crew[1:3], False)
    page = e.defender.get(e.url).text
    assert ("Deep Moles: a secret crew" in page, "Deep Moles: a crew rated" in page) == (
        True,
        False,
    )
    (awaited,) = kit(club.viewer(e.brutes), e.brutes, [e.moles])["awaited"]
    assert f"own.{e.moles.key}" not in awaited["form"]


def test_changing_the_terms_neither_shows_nor_loses_it(club):
    e = Evening(club, "sabotage")
    e.choose(e.attacker, e.moles.crew[1:3])
    e.defender.post(e.url, e.terms | {"q.scenario": "stand-off"})
    assert not e.is_shown_to(e.defender)
    e.defender.post(e.url, e.terms | {"q.attacker": e.brutes.key})
    e.defender.post(e.url, e.terms)
    assert e.chosen() == e.moles.crew[1:3]


def test_one_phone_enters_any_other_crew_until_its_player_does(club):
    e = Evening(club, "stand-off")
    e.choose(e.defender, e.moles.crew[:1])
    assert e.chosen() == e.moles.crew[:1]
    e.choose(e.attacker, e.moles.crew[1:3])
    e.choose(e.defender, e.moles.crew[:1])
    assert (e.chosen(), e.is_shown_to(e.defender)) == (e.moles.crew[1:3], False)


def test_the_defenders_report_pays_the_crew_that_it_could_not_show(club):
    e = Evening(club, "sabotage")
    e.choose(e.attacker, e.moles.crew[1:3])
    page = e.defender.get(f"/campaigns/{club.pk}/report/")
    form = page.context["form"]
    assert (f"own.{e.moles.key}.crew" in form.data, "chosen face down" in page.text) == (
        False,
        True,
    )
    reporting.submit_report(club.viewer(e.brutes), form.cleaned)
    fought = [key for key in e.moles.crew if club.card(e.moles, key).battles]
    assert fought == e.moles.crew[1:3]
