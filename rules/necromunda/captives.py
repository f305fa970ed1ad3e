"""Taking captives, selling them, and giving them back."""

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import allowances, fates, fighters, injuries, turf
from rules.necromunda.fighters import HIRED, Fighter, captives_of, gang_list
from rules.state import FIGHTER, MARK, TERRITORY, HoldingState


def capture(books: Books, fighter: Fighter, captor: str) -> bool:
    """Return whether they are held: a skinblade may get them out."""
    gang, key = fighter.gang, fighter.key
    if blade := next(
        (i for i in fighter.gear if "skinblade" in fighter.rules.item[i.slug].perks), None
    ):
        dice = f"D6+{fighter.perk('escape_artist')}"
        roll = books.roll(gang, f"skinblade.{key}", dice, f"{fighter.name} cuts free, on 3+")
        if roll is None or roll >= 3:
            if roll:
                books.remove(blade, f"{fighter.name} was captured, and used it to escape")
            if roll and roll <= 4:
                injuries.roll_injury(books, key, injuries.Blow("while escaping"))
            return False
    books.set(key, "captor", captor, f"captured by {books[captor].name}")
    books.set(key, "forfeit", fighter.rank in HIRED and 1)
    books.tie(gang, captor, 1)
    return True


def forfeit(books: Books, captor: str) -> list[Fighter]:
    """The captives whose gangs have had their chance of a rescue. A miner is never parted with."""
    return [f for f in captives_of(books, captor) if f["forfeit"] and not f.state.text("mine")]


def sell(books: Books, captor: str, captive: Fighter) -> None:
    owner, key = captive.gang, captive.key
    prized = captive["full_price"] or captive.perk("full_price")
    prized = prized or gang_list(books, owner).perks.get("full_price", 0)
    whole = prized or books.modifier(captor, "full_price")[0]
    price = fates.up_to_five(captive.value, 100 if whole else gang_list(books, captor).sale_percent)
    books.adjust(captor, "credits", price, f"sold {captive.name}")
    if captive["wanted"]:
        bounty = books.roll(captor, f"wanted.{key}", "D6x10", f"Bounty on {captive.name}")
        books.adjust(captor, "credits", bounty or 0, f"bounty on {captive.name}")
    places = books.world.held(owner, TERRITORY)
    if books.modifier(owner, "buy_back")[0]:
        needed = max(books.rules.territory[p.slug].modifiers.get("buy_back", 0) for p in places)
        roll = books.roll(
            owner, f"buy-back.{key}", "D6", f"{captive.name} comes home, on {needed}+"
        )
        if roll is None or roll >= needed:
            fates.release(books, captive, "sold, and sent home by a Guilder Contact")
            return
    fates.part(books, captive, "sold", f"sold to the Guilders by {books[captor].name}")


def sellers(books: Books, gang: str) -> list[Fighter]:
    officers = fighters.available(books, gang, *fighters.OFFICERS)
    return [each for each in officers if allowances.left(books, each.key, "action")]


def sell_to_guilders(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    ready = errand.need(
        forfeit(books, gang), "A captive's gang must first have a chance to rescue."
    )
    errand.rule(
        "" if gang_list(books, gang).captives.startswith("sell") else "Cults cannot sell captives."
    )
    sold = errand.need(
        errand.ask.some("captives", "Who is sold?", ready, ready), "Choose a captive."
    )
    if books[gang].has_roster:
        seller = errand.ask.one("fighter", "Who makes the sale?", sellers(books, gang))
        errand.rule("" if seller else "No Leader or Champion has a post-battle action left.")
        if seller:
            allowances.use(books, seller.key, "action")
    for captive in sold:
        sell(books, gang, captive)


def _held(errand: Errand, either_side: bool = False) -> Fighter:
    books, gang = errand.books, errand.gang
    held = (
        captives_of(books, gang)
        + [f for f in fighters.roster(books, gang) if f.captor] * either_side
    )
    found = [captive for captive in held if captive.key == errand.order.subject]
    return errand.need(found, "That fighter is not held captive, or the capture awaits approval.")[
        0
    ]


def release(errand: Errand) -> None:
    captive = _held(errand)
    errand.need(
        errand.ask.flag("sure", f"Let {captive.name} go for nothing?", True), "Nothing to do."
    )
    fates.release(errand.books, captive, f"released by {errand.books[errand.gang].name}")


def keep(errand: Errand) -> None:
    books, gang, captive = errand.books, errand.gang, _held(errand)
    errand.need(captive.perk("captor_may_keep") and captive["forfeit"], "It cannot be kept yet.")
    kept, room = fates.retinue(books, gang)
    errand.rule(
        f"This Reputation supports {room} hangers-on and brutes." if len(kept) >= room else ""
    )
    fates.part(books, captive, "left", f"kept by {books[gang].name}")
    fields = {f: value for f, value in captive.state.fields.items() if f not in fates.CAPTIVITY}
    key = books.add(gang, FIGHTER, captive.kind.slug, captive.name, "kept", **fields)
    for item in captive.gear:
        books.add(gang, item.kind, item.slug, item.name, "", bearer=key, value=item.count("value"))


def offer(errand: Errand) -> None:
    """Either gang names terms. The other finds them among its to-dos."""
    books, ask, captive = errand.books, errand.ask, _held(errand, either_side=True)
    owner, captor = captive.gang, captive.captor
    credits = ask.number("credits", f"Credits that {books[owner].name} pay", 0)
    goods: dict[str, list[HoldingState]] = {
        "A captive in exchange": [f.state for f in captives_of(books, owner) if f.gang == captor],
        "A territory": [
            p
            for p in books.world.held(owner, TERRITORY)
            if turf.may_hold(books, captor, p.slug) and not (p.text("within") or p.count("home"))
        ],
        "An item from the stash": [
            item
            for item in fighters.stash(books, owner)
            if books[captor].has_roster and not item.text("boon")
        ],
    }
    named = [
        ask.one(f"also-{n}", label, held, "None")
        for n, (label, held) in enumerate(goods.items())
        if held
    ]
    extras = [each for each in named if each]
    terms = " and ".join([f"{credits} credits"] * bool(credits) + [each.name for each in extras])
    for stale in (deal for gang in (owner, captor) for deal in fighters.marks(books, gang, "deal")):
        if stale.text("captive") == captive.key:
            books.remove(stale, "replaced by new terms")
    books.add(
        owner if errand.gang == captor else captor,
        MARK,
        "deal",
        f"An offer: {captive.name} freed for {terms or 'nothing'}"[:120],
        f"from {books[errand.gang].name}",
        captive=captive.key,
        battles=captive["battles"],
        credits=credits,
        extras=" ".join(each.key for each in extras),
    )


def open_deals(books: Books, gang: str) -> list[HoldingState]:
    """An offer dies with the captivity it was made in: a second one takes another battle."""
    deals = fighters.marks(books, gang, "deal")
    captives = [(deal, books.world.holdings.get(deal.text("captive"))) for deal in deals]
    return [
        deal
        for deal, captive in captives
        if captive and captive.text("captor") and captive.count("battles") == deal.count("battles")
    ]


def _snag(books: Books, gang: str, deal: HoldingState) -> str:
    """Why the terms can no longer be met."""
    if deal not in open_deals(books, gang):
        return "That captive is no longer held."
    owner = fighters.fighter(books, deal.text("captive")).gang
    if deal.count("credits") > (purse := books[owner]["credits"]):
        return f"{books[owner].name} have only {purse:,} approved credits."
    for held in map(books.world.holdings.get, deal.text("extras").split()):
        ready = held and held.gang == owner and not held.text("bearer")
        if not (ready or (held and held.text("captor") == owner)):
            return "Part of the offer is no longer there."
    return ""


def answer_deal(errand: Errand) -> None:
    books, deal = errand.books, errand.subject(MARK, "deal")
    snag = _snag(books, errand.gang, deal)
    accepted = errand.ask.flag("accept", f"{deal.name}. Do you agree?", not snag, hint=snag)
    books.remove(deal, "agreed" if accepted else "turned down")
    if not accepted:
        return
    errand.need(not snag, snag)
    captive, credits = fighters.fighter(books, deal.text("captive")), deal.count("credits")
    owner, captor = captive.gang, captive.captor
    books.adjust(owner, "credits", -credits, f"ransom for {captive.name}")
    books.adjust(captor, "credits", credits, f"ransom for {captive.name}")
    for key in deal.text("extras").split():
        if (held := books.world.holdings[key]).text("captor") == owner:
            fates.release(books, fighters.fighter(books, key), f"swapped for {captive.name}")
            continue
        for part in fates.with_fittings(books, held):
            books.move(part, captor, "a ransom")
    fates.release(books, captive, "freed by agreement")
