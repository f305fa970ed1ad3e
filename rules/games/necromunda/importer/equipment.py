"""Imported equipment. A file prices only the fighter, so gear is valued out of that cost.

Moving an item to the stash then leaves the gang's wealth as it was.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, HoldingState
from rules.formats.importer import value_stash
from rules.games.necromunda.importer.names import Names
from rules.games.necromunda.roster import fates, fighters
from rules.games.necromunda.trade import gear, market
from rules.games.necromunda.trade.trading import LEAST_SALE


@dataclass
class Listed:
    slug: str
    name: str
    key: str
    """Empty until the gang holds it."""


@dataclass
class ImportedEquipment:
    resolution: Resolution
    names: Names
    gang: str

    def _separated(self, held: Sequence[HoldingState], stated: Sequence[str]) -> list[str]:
        """With each attachment after its weapon. One that is listed again alone counts once."""
        kept, find = {item.name for item in held}, self.names.items.exactly
        split = [(name, []) if name in kept else self.names.attachments(name) for name in stated]
        attached = Counter(find(part) for _, parts in split for part in parts)
        names: list[str] = []
        for name, parts in split:
            if attached[find(name)]:
                attached[find(name)] -= 1
            else:
                names += [name, *parts]
        return names

    def _differences(
        self, held: Sequence[HoldingState], stated: Sequence[str]
    ) -> tuple[list[Listed], list[HoldingState]]:
        """Each stated item in order, and the held ones that are left over."""
        spare, listed, items = list(held), [], self.names.rules.item
        for name in self._separated(held, stated):
            alike = [item for item in spare if item.name == name]
            slug = alike[0].slug if alike else self.names.items.find(name)
            assert slug is not None
            if same := next((item for item in (*alike, *spare) if item.slug == slug), None):
                spare.remove(same)
            spelt = items[slug].name if self.names.items.exactly(name) else name
            listed.append(Listed(slug, spelt, same.key if same else ""))
        return listed, spare

    def _drop(self, item: HoldingState, reason: str) -> None:
        resolution = self.resolution
        for fitting in fates.with_fittings(resolution, item)[:-1]:
            resolution.set(fitting.key, "fitted", None)
        item = resolution.world.holdings[item.key]
        if not item.text("boon"):
            resolution.remove(item, reason)
        elif item.text("bearer"):
            fates.move_to_stash(resolution, item)

    def carry(self, key: str, stated: Sequence[str], log_changes: bool) -> None:
        resolution, bearer = self.resolution, fighters.fighter(self.resolution, key)
        listed, spare = self._differences(bearer.gear, stated)
        for item in spare:
            self._drop(item, f"no longer carried by {bearer.name}")
        items, reason = self.names.rules.item, f"carried by {bearer.name}" if log_changes else ""
        lacking = [(at, each) for at, each in enumerate(listed) if not each.key]
        for at, each in sorted(lacking, key=lambda pair: bool(items[pair[1].slug].fits)):
            fitted = self._mount(key, each.slug, listed[:at])
            lent = (i for i in fighters.stash(resolution, self.gang) if i.text("boon"))
            if loan := next((item for item in lent if item.slug == each.slug), None):
                resolution.set(loan.key, "bearer", key, reason)
                resolution.set(loan.key, "fitted", fitted)
                each.key = loan.key
            else:
                each.key = resolution.add(
                    self.gang,
                    ITEM,
                    each.slug,
                    each.name,
                    reason,
                    bearer=key,
                    fitted=fitted,
                    stated=1,
                )

    def _mount(self, bearer: str, slug: str, before: Sequence[Listed]) -> str | None:
        """An attachment goes on the nearest weapon before it that can take it, or else on any."""
        if not (item := self.names.rules.item[slug]).fits:
            return None
        mounts = [
            w.key
            for w in gear.mounts(self.resolution, fighters.fighter(self.resolution, bearer), item)
        ]
        nearest = [each.key for each in reversed(before) if each.key in mounts]
        return next(iter(nearest or mounts), None)

    def price(self, key: str, cost: int, log_changes: bool) -> None:
        """Gear takes its list price, as far as the cost leaves room beside the fighter's own."""
        resolution, fighter = self.resolution, fighters.fighter(self.resolution, key)
        if cost == fighter.cost and not any(_is_unpriced(item) for item in fighter.gear):
            return
        listed = {i.key: market.list_price(resolution, self.gang, i.slug) for i in fighter.gear}
        unpriced = [i for i in fighter.gear if _is_unpriced(i)]
        priced = fighter.cost - fighter["worth"]
        if priced + sum(bool(listed[item.key]) for item in unpriced) > cost:
            unpriced, priced = fighter.gear, 0
        included = sum(listed[item.key] for item in fighter.gear if item.slug in fighter.kind.gear)
        room = max(0, cost - priced - max(0, fighter.kind.cost - included))
        whole, left = sum(listed[item.key] for item in unpriced), cost - priced
        owed = sum(bool(listed[item.key]) for item in unpriced)
        values = {}
        for item in unpriced:
            # An item worth nothing would be given its list price on reaching the stash.
            owed -= bool(price := listed[item.key])
            share = price and max(1, min(price, price * room // whole))
            values[item.key] = max(0, min(share, left - owed))
            left -= values[item.key]
        for held, value in values.items():
            resolution.set(held, "value", value)
            if value < LEAST_SALE:
                # A sale would otherwise fetch more than it is worth.
                resolution.set(held, "home_made", 1)
        change = cost - fighters.fighter(resolution, key).cost
        resolution.count(key, "worth", change, f"now costs {cost}" if log_changes else "")

    def stash(self, stated: Sequence[str], total: int | None) -> list[str]:
        resolution = self.resolution
        listed, spare = self._differences(resolution.world.gear(self.gang), stated)
        for item in spare:
            self._drop(item, "no longer in the stash")
        old = {item.key for item in resolution.world.gear(self.gang)}
        for each in (each for each in listed if not each.key):
            value = market.list_price(resolution, self.gang, each.slug)
            resolution.add(self.gang, ITEM, each.slug, each.name, "in the stash", value=value)
        warnings = list(value_stash(resolution, self.gang, total, old))
        for item in resolution.world.gear(self.gang):
            if item.key not in old and item.count("value") < LEAST_SALE:
                resolution.set(item.key, "home_made", 1)
        return warnings

    def close_refunds(self) -> None:
        """The stated credits replace those that paid for these, so nothing can be refunded."""
        world = self.resolution.world
        for held in (*world.held(self.gang, FIGHTER), *world.held(self.gang, ITEM)):
            for field in ("paid", "funded", "was"):
                self.resolution.set(held.key, field, None)


def _is_unpriced(item: HoldingState) -> bool:
    return bool(item.count("stated")) and not item.count("value")
