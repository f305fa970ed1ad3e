from gangs.web.shelves import arrange
from rules.engine.order_handling import AvailableOrder
from tests.support.club import browser
from tests.support.dice import rolling


def ware(name, **more):
    return AvailableOrder("buy", name, **more)


SECTIONS = {
    "Pistols": [ware("Stub gun"), ware("Plasma pistol", blocked_reason="Too dear")],
    "Rifles": [ware("Boltgun", detail="Rapid Fire", is_find=True), *[ware("Autogun")] * 11],
}


def test_finds_lead_what_cannot_be_had_comes_last_and_only_a_screenful_is_unfolded():
    assert [
        (aisle.key, shelf.name, shelf.matches, shelf.starts_open)
        for aisle in arrange(SECTIONS, "")
        for shelf in aisle.shelves
    ] == [
        ("finds", "Rifles", 1, True),
        ("wares", "Pistols", 1, True),
        ("wares", "Rifles", 11, False),
        ("blocked", "Pistols", 1, False),
    ]


def test_a_search_needs_every_word_in_the_shelf_the_name_or_the_detail():
    for search, found in (("RIFLE rapid", [1, 0, 0]), ("pistol", [0, 1, 1]), ("dear", [0, 0, 0])):
        assert [aisle.matches for aisle in arrange(SECTIONS, search)] == found


def test_a_trade_puts_its_finds_first_and_the_shop_leads_back_to_the_fighter(club):
    gang = club.muster("Moles", "orlock", "leader")
    club.play(gang, club.a)
    player, shop = browser(gang.player), f"/gangs/{gang.pk}/shop/?for={gang.crew[0]}"
    assert "Rare finds" not in player.get(shop).text
    with rolling(rest=6):
        club.order(gang, "trade")
    page = player.get(f"{shop}&next=//example.org/").context
    assert [aisle.key for aisle in page["aisles"]][:2] == ["finds", "wares"]
    assert page["done"] == f"/gangs/{gang.pk}/#{gang.crew[0]}"
    assert not player.get(f"{shop}&q=teapot").context["has_match"]


def test_the_gangs_page_piles_up_like_items_in_the_stash(club):
    moles = club.muster("Deep Moles", "orlock", "leader")
    for item in ("autogun", "autogun", "autogun", "stub-gun"):
        club.order(moles, "buy", item=item)
    page = browser(moles.player).get(moles.get_absolute_url())
    piles = [(gear.name, gear.count) for gear in page.context["roster"].stash]
    assert piles == [("Autogun", 3), ("Stub gun", 1)]
    assert "Autogun ×3" in page.text
