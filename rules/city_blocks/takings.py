"""What a gang's businesses earn in a turn, and what befalls them."""

from dataclasses import dataclass, field

from rules.books import Books
from rules.city_blocks import (
    city,
    clerk,
    courts,
    dealings,
    figures,
    knowledge,
    plans,
    premises,
)
from rules.city_blocks.content import Business, Fortune, row_for, rules_of
from rules.city_blocks.figures import GANGER, LEADER, MERCENARY
from rules.city_blocks.plans import RUN
from rules.dice import parse
from rules.questions import keys_in
from rules.state import ITEM, MARK, HoldingState, tally

ORDINARY = Fortune(roll="0", name="Ordinary trade")
CAUGHT_ON, LOST_ON = 2, 3


@dataclass
class Takings:
    books: Books
    gang: str
    entries: list[tuple[int, str]] = field(default_factory=list)
    laundered: str = ""
    """The block."""
    patronised: str = ""

    def _roll(self, business: HoldingState, what: str, dice: str, label: str) -> int:
        purpose = f"{what}.{business.key}"
        return clerk.roll(self.books, self.gang, purpose, dice, f"{self._title(business)}: {label}")

    def _money(self, business: HoldingState, what: str, dice: str, label: str) -> int:
        purpose, label = f"{what}.{business.key}", f"{self._title(business)}: {label}"
        return clerk.money(self.books, self.gang, purpose, dice, label, self._fame(business))

    def _title(self, business: HoldingState) -> str:
        return f"{business.name} in {city.label(business.text('block'))}"

    def _staff(self, business: HoldingState) -> list[HoldingState]:
        return self.staff.get(business.text("block"), [])

    def _fame(self, business: HoldingState) -> int:
        return figures.fame(self.books, self._staff(business))

    def _order(self, business: HoldingState) -> HoldingState:
        """A headquarters needs none."""
        found = plans.of(self.books, self.gang, RUN, block=business.text("block"))
        return found[0] if found else HoldingState("", city.PLAN, RUN, "", self.gang)

    def __post_init__(self) -> None:
        books, gang = self.books, self.gang
        blocks = {each.text("block") for each in premises.owned(books, gang)}
        self.staff = {block: plans.staff(books, gang, block) for block in blocks}
        self.hq = premises.headquarters(books, gang)

    def _see_the_mob(self) -> None:
        books, gang = self.books, self.gang
        for block in (plan.text("block") for plan in plans.of(books, gang, "launder")):
            if not dealings.can_launder(books, gang, block):
                books.note(
                    gang, f"Your leader was in no position to launder in {city.label(block)}."
                )
                return
            row = clerk.look(books, gang, "mob", block, "The mob's mood")
            books.note(gang, f"{row.name}.")
            among = [b for b in premises.opened(books, gang) if premises.is_building(books, b)]
            self.laundered = block if row.then != "close" else ""
            if row.then and among:
                chosen = clerk.pick(books, gang, "mob.choice", among, "The business the mob picks")
                self.patronised = chosen.key
                if row.then == "close":
                    premises.close(books, chosen, "trashed by the mob", premises.RUIN)

    def _launder(self, business: HoldingState) -> int:
        books, title = self.books, self._title(business)
        row = clerk.look(books, self.gang, "laundering", business.key, f"{title}: laundering")
        if row.then:
            books.note(self.gang, f"{title}, laundering: {clerk.lower(row.name)}.")
        if row.then == "arrest" and (there := figures.free(books, self.gang, self.laundered)):
            held = clerk.pick(books, self.gang, f"held.{business.key}", there, "Who is arrested")
            courts.arrest(books, held, "laundering")
        dice = rules_of(books).trade.laundering
        return 0 if row.then else self._money(business, "laundered", dice, "laundered money")

    def _trade(self, business: HoldingState, kind: Business) -> tuple[int, int, Fortune]:
        """What it takes, what it loses, and its event."""
        books, dice, row = self.books, parse(kind.income), ORDINARY
        label = f"{self._title(business)}: income"
        shown = clerk.faces(books, self.gang, f"income.{business.key}", dice, label)
        luck, there = business.count("luck"), premises.in_block(books, business.text("block"))
        slug = kind.expands if kind.replaces else kind.slug
        twins = [each for each in there if each.slug == slug and not each.count("building")]
        is_twin = len(twins) > 1 and (kind.replaces or not kind.expands)
        extra = luck * (not kind.event_dice) - rules_of(books).trade.competition * is_twin
        if kind.events:
            result = (
                self._roll(business, "event", kind.event_dice, "events")
                if kind.event_dice
                else sum(shown)
            )
            row = row_for(kind.events, kind.table_dice, result + luck)
        share = row.share
        if row.then == "toss" and self._roll(business, "toss", "D6", "won or lost") <= LOST_ON:
            share = -share
        taken = clerk.worth(dice, shown, self._fame(business), extra) * max(0, share) // 100
        taken = max(0, taken - business.count("wages"))
        taken += self._money(business, "gain", row.gain, clerk.lower(row.name))
        if share > 0 and kind.advert_cost and self._order(business).count("advertise"):
            taken += self._money(business, "advert", kind.advert_gain, "advertising")
        lost = self._roll(business, "loss", row.loss, clerk.lower(row.name))
        return taken, lost + dice.total(shown) * max(0, -share) // 100, row

    def _mall(self, business: HoldingState) -> int:
        books, slugs, taken = self.books, keys_in(business.text("shops")), 0
        shut = set()
        for slug in (slug for slug in slugs if not business.count(tally("shut", slug))):
            shop, purpose = rules_of(books).shop[slug], f"shop.{slug}.{business.key}"
            shown = clerk.faces(books, self.gang, purpose, parse(shop.income), shop.name)
            taken += clerk.worth(parse(shop.income), shown, self._fame(business))
            if sum(shown) in shop.trouble_on:
                shut.add(slug)
                if shop.trouble == "feud" and (rest := [s for s in slugs if s != slug]):
                    label = f"Which shop lies low with {shop.name}"
                    shut.add(clerk.pick(books, self.gang, f"feud.{purpose}", rest, label))
        for slug in slugs:
            books.set(business.key, tally("shut", slug), int(slug in shut))
            if slug in shut:
                books.note(self.gang, f"{rules_of(books).shop[slug].name} is shut next turn.")
        return taken

    def _tax(self, business: HoldingState, income: int) -> int:
        books, trade, staff = self.books, rules_of(self.books).trade, self._staff(business)
        withheld = min(self._order(business).count("withheld"), trade.tax)
        rate = trade.tax - withheld
        if withheld:
            levels = {each.key: figures.level(books, each, "lawyer") for each in staff}
            lawyers = [each for each in staff if levels[each.key] > 0]
            rate += trade.tax_step * sum(level < 0 for level in levels.values())
            natural = self._roll(business, "audit", "2D6", "the tax inspector")
            if min(natural, natural + len(lawyers) - withheld // trade.tax_step) <= CAUGHT_ON:
                held = clerk.pick(
                    books, self.gang, f"evader.{business.key}", staff, "Who is arrested"
                )
                courts.arrest(books, held, "tax")
                for each in staff:
                    books.set(each.key, "fiddled", int(each in lawyers))
        return max(0, income) * rate // 100

    def _customise(self, business: HoldingState) -> bool:
        books, block = self.books, business.text("block")
        keys = [
            k
            for p in plans.of(books, self.gang, "customise", block=block)
            for k in keys_in(p.text("guns"))
        ]
        guns = [
            g
            for g in books.world.held(self.gang, ITEM)
            if g.key in keys and g.text("bearer") and not g.text("custom")
        ]
        for gun in guns[: rules_of(books).trade.guns]:
            books.set(gun.key, "custom", gun.text("bearer"), "customised for its bearer")
        return bool(guns)

    def _follow(self, business: HoldingState, row: Fortune) -> None:
        books, gang, block = self.books, self.gang, business.text("block")
        books.set(business.key, "luck", row.next_roll)
        books.count(business.key, "wages", row.wage, f"earns ${row.wage} less from now on")
        teaches = row.then == "volunteer" and self._order(business).text("volunteer") == "teach"
        if row.then == "raid":
            books.count(business.key, "raids", 1)
            if business.count("raids") + 1 >= rules_of(books).trade.raids:
                premises.close(books, business, "shut after one raid too many")
        elif row.then in ("close", "ban"):
            twins = [b for b in premises.owned(books, gang, block) if b.slug == business.slug]
            for each in twins if business.text("parent") else [business]:
                leaves = premises.BAN * (row.then == "ban" and each.key == business.key)
                premises.close(books, each, clerk.lower(row.name), leaves)
        elif teaches:
            xp = self._roll(business, "lesson", rules_of(books).trade.volunteer_xp, "a lesson")
            books.count(self._staff(business)[0].key, "xp", xp, "taught by a volunteer")
        elif row.then in ("recruit", "volunteer"):
            figures.enlist(
                books, gang, GANGER, figures.next_name(books, gang), block, "joins for nothing"
            )
        elif row.then == "desert":
            if among := [
                f for f in figures.members(books, gang) if f.slug not in (LEADER, MERCENARY)
            ]:
                gone = clerk.pick(books, gang, f"deserter.{business.key}", among, "Who leaves town")
                figures.lose(books, gone, figures.LEFT, "left town in a hurry")
        elif row.then == "heat":
            name = f"Police interest +1 in {city.label(block)}"
            books.add(gang, MARK, "heat", name, "from now on", block=block)
        elif row.then == "reveal":
            knowledge.hear_of_a_block(books, gang, business.key)
        elif row.then == "favour":
            courts.owe_favour(books, gang, 2, "from a judge")

    def _run(self, business: HoldingState) -> None:
        books, trade = self.books, rules_of(self.books).trade
        kind, block, title = (
            premises.kind(books, business),
            business.text("block"),
            self._title(business),
        )
        row, lost = ORDINARY, 0
        is_idle = kind.role in ("chop-shop", "hq", "church") and not parse(kind.income).count
        is_idle = is_idle or (kind.role == "smith" and self._customise(business))
        if is_idle and block != self.laundered:
            return
        if is_idle:
            taken = 0
        elif kind.role == "mall":
            taken = self._mall(business)
        elif kind.role == "protection":
            there = [premises.kind(books, each) for each in premises.in_block(books, block)]
            taken = trade.protection * premises.free_plots(books, block, there)
        else:
            taken, lost, row = self._trade(business, kind)
        if self.patronised in (
            business.key,
            business.text("parent") * kind.replaces or business.key,
        ):
            taken += taken * trade.patronage // 100
        if self.hq and city.adjoins(self.hq, block):
            taken += taken * trade.hq_bonus // 100
            lost += lost * trade.hq_bonus // 100 * kind.hq_losses
        net = taken - lost
        if block == self.laundered:
            net += self._launder(business)
        tax = self._tax(business, net) if kind.role == "mall" else 0
        host = books.world.holdings.get(business.text("parent"), business)
        event = f": {clerk.lower(row.name)}" * (row.name != ORDINARY.name)
        if host.count("repairs") and not self._order(business).count("abandon") and net > 0:
            books.note(self.gang, f"{title}{event}. Its ${net - tax:,} goes on repairs.")
        elif net:
            self.entries += [(net, title + event), (-tax, f"{title}: tax")]
        else:
            books.note(self.gang, f"{title}{event}. It earns nothing.")
        if not is_idle:
            self._follow(business, row)

    def collect(self) -> None:
        books, gang = self.books, self.gang
        with clerk.step():
            self._see_the_mob()
        opened = premises.opened(books, gang)
        replaced = {b.text("parent") for b in opened if premises.kind(books, b).replaces}
        for each in opened:
            host = books.world.holdings.get(each.text("parent") or each.key)
            if each.key not in books.world.holdings or host is None or each.key in replaced:
                continue
            if not self._staff(each) and premises.kind(books, each).role != "hq":
                books.note(gang, f"{self._title(each)}: nobody ran it.")
            elif not (host.count("looted") or host.count("building")):
                with clerk.step():
                    self._run(each)
        # Gains come first, so that a loss is not forgiven for want of cash.
        for amount, reason in sorted(self.entries, key=lambda entry: entry[0] < 0):
            books.adjust(gang, "credits", amount, reason)
        for each in (
            b for b in premises.opened(books, gang) if b.count("repairs") and self._staff(b)
        ):
            if self._order(each).count("abandon"):
                premises.close(books, each, "closed for want of repairs")
            else:
                books.set(each.key, "repairs", None, "repaired")

    def note_who_ran(self) -> None:
        for each in premises.opened(self.books, self.gang):
            is_hq = premises.kind(self.books, each).role == "hq"
            self.books.set(each.key, "running", int(bool(self.hq if is_hq else self._staff(each))))
