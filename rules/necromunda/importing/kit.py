"""Imported equipment. A file prices only the fighter, so gear is valued out of that cost.

Moving an item to the stash then leaves the gang's wealth as it was.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.books import Books
from rules.necromunda import fates, fighters, gear, market
from rules.necromunda.importing.names import Names
from rules.necromunda.trading import LEAST_SALE
from rules.state import FIGHTER, ITEM, HoldingState


@dataclass
class Kit:
    books: Books
    names: Names
    gang: str

    def _differences(
        self, held: Sequence[HoldingState], stated: Sequence[str]
    ) -> tuple[list[tuple[str, str]], list[HoldingState]]:
        """The slug and name of each item that is lacking, weapons first, and those left over."""
        spare, lacking, items = list(held), [], self.names.rules.item
        for name in stated:
            slug = self.names.items.find(name)
            assert slug is not None
            if same := next((item for item in spare if item.slug == slug), None):
                spare.remove(same)
            else:
                lacking.append((slug, items[slug].name if self.names.items.exactly(name) else name))
        return sorted(lacking, key=lambda each: bool(items[each[0]].fits)), spare

    def _drop(self, item: HoldingState, reason: str) -> None:
        books = self.books
        for fitting in fates.with_fittings(books, item)[:-1]:
            books.set(fitting.key, "fitted", None)
        item = books.world.holdings[item.key]
        if not item.text("boon"):
            books.remove(item, reason)
        elif item.text("bearer"):
            fates.put_away(books, item)

    def carry(self, key: str, stated: Sequence[str], say: bool) -> None:
        books, bearer = self.books, fighters.fighter(self.books, key)
        lacking, spare = self._differences(bearer.gear, stated)
        for item in spare:
            self._drop(item, f"no longer carried by {bearer.name}")
        for slug, name in lacking:
            known, reason = self.names.rules.item[slug], f"carried by {bearer.name}" * say
            mounts = gear.mounts(books, fighters.fighter(books, key), known) if known.fits else []
            fitted = mounts[0].key if mounts else None
            lent = (i for i in fighters.stash(books, self.gang) if i.text("boon"))
            if loan := next((item for item in lent if item.slug == slug), None):
                books.set(loan.key, "bearer", key, reason)
                books.set(loan.key, "fitted", fitted)
            else:
                books.add(self.gang, ITEM, slug, name, reason, bearer=key, fitted=fitted, stated=1)

    def price(self, key: str, cost: int, say: bool) -> None:
        """Gear takes its list price, as far as the cost leaves room beside the fighter's own."""
        books, fighter = self.books, fighters.fighter(self.books, key)
        listed = {i.key: market.list_price(books, self.gang, i.slug) for i in fighter.gear}
        unpriced = [i for i in fighter.gear if i.count("stated") and not i.count("value")]
        carried = fighter.cost - fighter["worth"]
        if carried + sum(bool(listed[item.key]) for item in unpriced) > cost:
            unpriced, carried = fighter.gear, 0
        included = sum(listed[item.key] for item in fighter.gear if item.slug in fighter.kind.gear)
        room = max(0, cost - carried - max(0, fighter.kind.cost - included))
        whole, left = sum(listed[item.key] for item in unpriced), cost - carried
        owed = sum(bool(listed[item.key]) for item in unpriced)
        values = {}
        for item in unpriced:
            # An item worth nothing would be given its list price on reaching the stash.
            owed -= bool(price := listed[item.key])
            share = price and max(1, min(price, price * room // whole))
            values[item.key] = max(0, min(share, left - owed))
            left -= values[item.key]
        for held, value in values.items():
            books.set(held, "value", value)
            if value < LEAST_SALE:
                # A sale would otherwise fetch more than it is worth.
                books.set(held, "home_made", 1)
        change = cost - fighters.fighter(books, key).cost
        books.count(key, "worth", change, f"now costs {cost}" * say)

    def stash(self, stated: Sequence[str]) -> None:
        books = self.books
        loose = [item for item in books.world.held(self.gang, ITEM) if not item.text("bearer")]
        lacking, spare = self._differences(loose, stated)
        for item in spare:
            self._drop(item, "no longer in the stash")
        for slug, name in lacking:
            value = market.list_price(books, self.gang, slug)
            unsaleable = int(value < LEAST_SALE)
            books.add(
                self.gang, ITEM, slug, name, "in the stash", value=value, home_made=unsaleable
            )

    def close_refunds(self) -> None:
        """The stated credits replace those that paid for these, so nothing can be refunded."""
        world = self.books.world
        for held in (*world.held(self.gang, FIGHTER), *world.held(self.gang, ITEM)):
            for field in ("paid", "funded", "was"):
                self.books.set(held.key, field, None)
