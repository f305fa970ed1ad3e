"""The lull between bouts of fighting: recoveries, ransoms and promotions."""

from rules.engine.resolution import Resolution
from rules.games.necromunda.battle import injuries
from rules.games.necromunda.roster import fates, fighters

PROMOTED_AT = 5
RANSOM_PERCENT = 50


def rest(resolution: Resolution, gang: str) -> None:
    if not resolution[gang].has_roster:
        resolution.note(
            gang,
            "Downtime: on your roster, clear Recovery (spore sickness only on a D6 of 4 or more), "
            "take back your captured fighters, and make "
            f"Champions of Juves with {PROMOTED_AT} or more advancements. Whoever held one of "
            "your fighters enters half their value, rounded up to 5, as credits gained.",
        )
        return
    champion = fighters.rules_of(resolution).fighter_type[
        fighters.gang_list(resolution, gang).champion
    ]
    for fighter in fighters.roster(resolution, gang):
        injuries.recover(resolution, fighter, why="recovered in the Downtime")
        # One retired gang's captor may be another, and so be out of sight.
        if fighter.captor in resolution.world.gangs:
            ransom = fates.percent_rounded_up(fighter.value, RANSOM_PERCENT)
            resolution.adjust(fighter.captor, "credits", ransom, f"ransom for {fighter.name}")
            fates.release(resolution, fighter, "ransomed in the Downtime")
        if fighter.rank == "juve" and fighter["advancements"] >= PROMOTED_AT:
            resolution.set(fighter.key, "slug", champion.slug, f"promoted to {champion.name}")
