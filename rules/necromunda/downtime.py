"""The lull between bouts of fighting: recoveries, ransoms and promotions."""

from rules.books import Books
from rules.necromunda import fates, fighters, injuries
from rules.necromunda.fighters import gang_list, rules_of

PROMOTED_AT = 5
RANSOM_PERCENT = 50


def rest(books: Books, gang: str) -> None:
    if not books[gang].has_roster:
        books.note(
            gang,
            "Downtime: on your roster, clear Recovery (spore sickness only on a D6 of 4 or more), "
            "take back your captured fighters, and make "
            f"Champions of Juves with {PROMOTED_AT} or more advancements. Whoever held one of "
            "your fighters enters half their value, rounded up to 5, as credits gained.",
        )
        return
    champion = rules_of(books).fighter_type[gang_list(books, gang).champion]
    for fighter in fighters.roster(books, gang):
        injuries.recover(books, fighter, why="recovered in the Downtime")
        # One retired gang's captor may be another, and so be out of sight.
        if fighter.captor in books.world.gangs:
            ransom = fates.up_to_five(fighter.value, RANSOM_PERCENT)
            books.adjust(fighter.captor, "credits", ransom, f"ransom for {fighter.name}")
            fates.release(books, fighter, "ransomed in the Downtime")
        if fighter.rank == "juve" and fighter["advancements"] >= PROMOTED_AT:
            books.set(fighter.key, "slug", champion.slug, f"promoted to {champion.name}")
