"""What a gang's businesses earn in a turn, and what befalls them."""

from dataclasses import dataclass, field

from rules.data.tables import look_up_nearest
from rules.dice import parse
from rules.engine.named_fighters import serving
from rules.engine.questions import keys_in
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, MARK, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import Business, Fortune, rules_of
from rules.games.city_blocks.orders import dealings, plans
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.roster.people import GANGER, LEADER, MERCENARY
from rules.games.city_blocks.stages import courts

ORDINARY = Fortune(roll="0", name="Ordinary trade")
CAUGHT_ON, LOST_ON = 2, 3


@dataclass
class Takings:
    resolution: Resolution
    gang: str
    sums: list[tuple[int, str]] = field(default_factory=list)
    """What is to be entered, each with its reason."""
    laundered: str = ""
    """The block where money is laundered this turn."""
    patronised: str = ""

    def _roll(self, business: HoldingState, what: str, dice: str, label: str) -> int:
        purpose = f"{what}.{business.key}"
        return entries.roll(
            self.resolution, self.gang, purpose, dice, f"{self._title(business)}: {label}"
        )

    def _money(self, business: HoldingState, what: str, dice: str, label: str) -> int:
        purpose, label = f"{what}.{business.key}", f"{self._title(business)}: {label}"
        return entries.money(self.resolution, self.gang, purpose, dice, label, self._fame(business))

    def _title(self, business: HoldingState) -> str:
        return f"{business.name} in {grid.label(business.text('block'))}"

    def _staff(self, business: HoldingState) -> list[HoldingState]:
        return self.staff.get(business.text("block"), [])

    def _fame(self, business: HoldingState) -> int:
        return people.fame_bonus(self.resolution, self._staff(business))

    def _order(self, business: HoldingState) -> HoldingState:
        """The order to run the block, or a blank one, since a headquarters needs none."""
        found = plans.of(self.resolution, self.gang, plans.RUN, block=business.text("block"))
        return found[0] if found else HoldingState("", grid.PLAN, plans.RUN, "", self.gang)

    def __post_init__(self) -> None:
        resolution, gang = self.resolution, self.gang
        blocks = {each.text("block") for each in premises.owned(resolution, gang)}
        self.staff = {block: plans.staff(resolution, gang, block) for block in blocks}
        self.hq = premises.headquarters(resolution, gang)

    def _roll_for_mob(self) -> None:
        resolution, gang = self.resolution, self.gang
        for block in (plan.text("block") for plan in plans.of(resolution, gang, "launder")):
            if not dealings.can_launder(resolution, gang, block):
                resolution.note(
                    gang, f"Your leader was in no position to launder in {grid.label(block)}."
                )
                return
            row = entries.roll_on_chart(resolution, gang, "mob", block, "The mob's mood")
            resolution.note(gang, f"{row.name}.")
            among = [
                b for b in premises.opened(resolution, gang) if premises.is_building(resolution, b)
            ]
            self.laundered = block if row.then != "close" else ""
            if row.then and among:
                chosen = entries.pick(
                    resolution, gang, "mob.choice", among, "The business the mob picks"
                )
                self.patronised = chosen.key
                if row.then == "close":
                    premises.close(resolution, chosen, "trashed by the mob", premises.RUIN)

    def _launder(self, business: HoldingState) -> int:
        resolution, title = self.resolution, self._title(business)
        row = entries.roll_on_chart(
            resolution, self.gang, "laundering", business.key, f"{title}: laundering"
        )
        if row.then:
            resolution.note(self.gang, f"{title}, laundering: {entries.lower(row.name)}.")
        if row.then == "arrest" and (there := people.free(resolution, self.gang, self.laundered)):
            held = entries.pick(
                resolution, self.gang, f"held.{business.key}", there, "Who is arrested"
            )
            courts.arrest(resolution, held, "laundering")
        dice = rules_of(resolution).trade.laundering
        return 0 if row.then else self._money(business, "laundered", dice, "laundered money")

    def _trade(self, business: HoldingState, kind: Business) -> tuple[int, int, Fortune]:
        """What it takes, what it loses, and its event."""
        resolution, dice, row = self.resolution, parse(kind.income), ORDINARY
        label = f"{self._title(business)}: income"
        shown = entries.faces(resolution, self.gang, f"income.{business.key}", dice, label)
        luck, there = business.count("luck"), premises.in_block(resolution, business.text("block"))
        slug = kind.expands if kind.replaces else kind.slug
        twins = [each for each in there if each.slug == slug and not each.count("building")]
        is_twin = len(twins) > 1 and (kind.replaces or not kind.expands)
        extra = (0 if kind.event_dice else luck) - (
            rules_of(resolution).trade.competition if is_twin else 0
        )
        if kind.events:
            result = (
                self._roll(business, "event", kind.event_dice, "events")
                if kind.event_dice
                else sum(shown)
            )
            row = look_up_nearest(kind.events, kind.table_dice, result + luck)
        share = row.share
        if row.then == "toss" and self._roll(business, "toss", "D6", "won or lost") <= LOST_ON:
            share = -share
        taken = entries.money_total(dice, shown, self._fame(business), extra) * max(0, share) // 100
        taken = max(0, taken - business.count("wages"))
        taken += self._money(business, "gain", row.gain, entries.lower(row.name))
        if share > 0 and kind.advert_cost and self._order(business).count("advertise"):
            taken += self._money(business, "advert", kind.advert_gain, "advertising")
        lost = self._roll(business, "loss", row.loss, entries.lower(row.name))
        return taken, lost + dice.total(shown) * max(0, -share) // 100, row

    def _mall(self, business: HoldingState) -> int:
        resolution, slugs, taken = self.resolution, keys_in(business.text("shops")), 0
        shut = set()
        for slug in (slug for slug in slugs if not business.count(tally("shut", slug))):
            shop, purpose = rules_of(resolution).shop[slug], f"shop.{slug}.{business.key}"
            shown = entries.faces(resolution, self.gang, purpose, parse(shop.income), shop.name)
            taken += entries.money_total(parse(shop.income), shown, self._fame(business))
            if sum(shown) in shop.trouble_on:
                shut.add(slug)
                if shop.trouble == "feud" and (rest := [s for s in slugs if s != slug]):
                    label = f"Which shop lies low with {shop.name}"
                    shut.add(entries.pick(resolution, self.gang, f"feud.{purpose}", rest, label))
        for slug in slugs:
            resolution.set(business.key, tally("shut", slug), int(slug in shut))
            if slug in shut:
                resolution.note(
                    self.gang, f"{rules_of(resolution).shop[slug].name} is shut next turn."
                )
        return taken

    def _tax(self, business: HoldingState, income: int) -> int:
        resolution, trade, staff = (
            self.resolution,
            rules_of(self.resolution).trade,
            self._staff(business),
        )
        withheld = min(self._order(business).count("withheld"), trade.tax)
        rate = trade.tax - withheld
        if withheld:
            levels = {each.key: people.level(resolution, each, "lawyer") for each in staff}
            lawyers = [each for each in staff if levels[each.key] > 0]
            rate += trade.tax_step * sum(level < 0 for level in levels.values())
            natural = self._roll(business, "audit", "2D6", "the tax inspector")
            if min(natural, natural + len(lawyers) - withheld // trade.tax_step) <= CAUGHT_ON:
                held = entries.pick(
                    resolution, self.gang, f"evader.{business.key}", staff, "Who is arrested"
                )
                courts.arrest(resolution, held, "tax")
                for each in staff:
                    resolution.set(each.key, "fiddled", int(each in lawyers))
        return max(0, income) * rate // 100

    def _customise(self, business: HoldingState) -> bool:
        resolution, block = self.resolution, business.text("block")
        keys = [
            k
            for p in plans.of(resolution, self.gang, "customise", block=block)
            for k in keys_in(p.text("guns"))
        ]
        guns = [
            g
            for g in resolution.world.held(self.gang, ITEM)
            if g.key in keys and g.text("bearer") and not g.text("custom")
        ]
        for gun in guns[: rules_of(resolution).trade.guns]:
            resolution.set(gun.key, "custom", gun.text("bearer"), "customised for its bearer")
        return bool(guns)

    def _apply_event(self, business: HoldingState, row: Fortune) -> None:
        resolution, gang, block = self.resolution, self.gang, business.text("block")
        resolution.set(business.key, "luck", row.next_roll)
        resolution.count(business.key, "wages", row.wage, f"earns ${row.wage} less from now on")
        if row.then == "raid":
            resolution.count(business.key, "raids", 1)
            if business.count("raids") + 1 >= rules_of(resolution).trade.raids:
                premises.close(resolution, business, "shut after one raid too many")
        elif row.then in ("close", "ban"):
            twins = [b for b in premises.owned(resolution, gang, block) if b.slug == business.slug]
            for each in twins if business.text("parent") else [business]:
                leaves = premises.BAN if row.then == "ban" and each.key == business.key else ""
                premises.close(resolution, each, entries.lower(row.name), leaves)
        elif row.then == "volunteer" and self._order(business).text("volunteer") == "teach":
            xp = self._roll(business, "lesson", rules_of(resolution).trade.volunteer_xp, "a lesson")
            resolution.count(self._staff(business)[0].key, "xp", xp, "taught by a volunteer")
        elif row.then in ("recruit", "volunteer"):
            people.enlist(
                resolution,
                gang,
                GANGER,
                people.next_name(resolution, gang),
                block,
                "joins for nothing",
            )
        elif row.then == "desert":
            if among := [
                f for f in serving(resolution.world, gang) if f.slug not in (LEADER, MERCENARY)
            ]:
                gone = entries.pick(
                    resolution, gang, f"deserter.{business.key}", among, "Who leaves town"
                )
                people.lose(resolution, gone, people.LEFT, "left town in a hurry")
        elif row.then == "heat":
            name = f"Police interest +1 in {grid.label(block)}"
            resolution.add(gang, MARK, "heat", name, "from now on", block=block)
        elif row.then == "reveal":
            knowledge.reveal_block(resolution, gang, business.key)
        elif row.then == "favour":
            courts.owe_favour(resolution, gang, 2, "from a judge")

    def _run(self, business: HoldingState) -> None:
        resolution, trade = self.resolution, rules_of(self.resolution).trade
        kind, block, title = (
            premises.kind(resolution, business),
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
            there = [
                premises.kind(resolution, each) for each in premises.in_block(resolution, block)
            ]
            taken = trade.protection * premises.free_plots(resolution, block, there)
        else:
            taken, lost, row = self._trade(business, kind)
        parent = business.text("parent") if kind.replaces else ""
        if self.patronised in (business.key, parent or business.key):
            taken += taken * trade.patronage // 100
        if self.hq and grid.adjoins(self.hq, block):
            taken += taken * trade.hq_bonus // 100
            lost += lost * trade.hq_bonus // 100 if kind.hq_losses else 0
        net = taken - lost
        if block == self.laundered:
            net += self._launder(business)
        tax = self._tax(business, net) if kind.role == "mall" else 0
        host = resolution.world.holdings.get(business.text("parent"), business)
        event = f": {entries.lower(row.name)}" if row.name != ORDINARY.name else ""
        if host.count("repairs") and not self._order(business).count("abandon") and net > 0:
            resolution.note(self.gang, f"{title}{event}. Its ${net - tax:,} goes on repairs.")
        elif net:
            self.sums += [(net, title + event), (-tax, f"{title}: tax")]
        else:
            resolution.note(self.gang, f"{title}{event}. It earns nothing.")
        if not is_idle:
            self._apply_event(business, row)

    def collect(self) -> None:
        resolution, gang = self.resolution, self.gang
        with entries.step():
            self._roll_for_mob()
        opened = premises.opened(resolution, gang)
        replaced = {b.text("parent") for b in opened if premises.kind(resolution, b).replaces}
        for each in opened:
            host = resolution.world.holdings.get(each.text("parent") or each.key)
            if each.key not in resolution.world.holdings or host is None or each.key in replaced:
                continue
            if not self._staff(each) and premises.kind(resolution, each).role != "hq":
                resolution.note(gang, f"{self._title(each)}: nobody ran it.")
            elif not (host.count("looted") or host.count("building")):
                with entries.step():
                    self._run(each)
        # Gains come first, so that a loss is not forgiven for want of cash.
        for amount, reason in sorted(self.sums, key=lambda entry: entry[0] < 0):
            resolution.adjust(gang, "credits", amount, reason)
        for each in (
            b for b in premises.opened(resolution, gang) if b.count("repairs") and self._staff(b)
        ):
            if self._order(each).count("abandon"):
                premises.close(resolution, each, "closed for want of repairs")
            else:
                resolution.set(each.key, "repairs", None, "repaired")

    def mark_running(self) -> None:
        for each in premises.opened(self.resolution, self.gang):
            is_hq = premises.kind(self.resolution, each).role == "hq"
            self.resolution.set(
                each.key, "running", int(bool(self.hq if is_hq else self._staff(each)))
            )
