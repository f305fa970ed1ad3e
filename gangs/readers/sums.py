"""Checking a gang's stated figures against its fighters."""

from collections.abc import Iterator

from rules.imports.statement import UNRATED, StatedGang


def fighters_cost(gang: StatedGang) -> int:
    return sum(f.cost for f in gang.fighters or () if f.status not in UNRATED)


def mismatches(gang: StatedGang, with_xp: bool = False) -> Iterator[str]:
    """`with_xp` is for a file whose rating may count experience as well as cost."""
    cost = fighters_cost(gang)
    cost_with_xp = cost + sum(f.xp for f in gang.fighters or ()) if with_xp else cost
    rating = gang.figures.get("rating", cost)
    if rating not in (cost, cost_with_xp):
        aside = f" ({cost_with_xp:,} with their experience)" if cost_with_xp != cost else ""
        yield f"The file states a rating of {rating:,}, but the fighters add up to {cost:,}{aside}."
    # Stashed items have no stated price, so only an empty stash lets wealth be checked.
    if "wealth" in gang.figures and "credits" in gang.figures and not gang.stash:
        wealth, total = gang.figures["wealth"], rating + gang.figures["credits"]
        if wealth != total:
            yield f"The file states a wealth of {wealth:,}, but rating and credits make {total:,}."
