"""The special rules that a format, a House, a territory or an event can put in force."""

MODIFIERS = {
    "arrests",  # a wanted fighter who is taken out is captured, and sells at full value
    "buy_back",  # the gang's sold fighters come home on a D6 of n or more
    "chirurgeon",  # a Medical Escort may go to the free, dubious surgeon
    "chooses_stake",  # when challenged for a neutral territory, the gang may name another
    "common_up_to",  # items of this rarity or less are common
    "corpse_fraud",  # the dead can be passed off for a bounty
    "corpse_trade",  # the dead sell for their hiring cost
    "doc_discount",
    "early_recovery",  # Recovery clears before the post-battle actions
    "earnings_halved",
    "feast",  # every gang has a Slopper, a real one works on one less, and Leaders may pray
    "fixed_territories",  # none is found, wrecked or lost with Turf
    "founding_rarity",  # a gang being founded buys from the Trading Post, up to this rarity
    "free_hunter",
    "full_price",  # for captives
    "goods_glut",  # the event's goods are half price, and n less rare
    "goods_scarce",  # the event's goods are Rare (n), off House lists, and sell for double
    "hunter_captures",  # +n to the capture roll for a gang with a Bounty Hunter
    "income_from_reputation",
    "juve_harvest",  # Juves cannot be hired, and can be sold
    "lethal",  # a fighter who goes Out of Action is dead
    "no_bounties",  # on the dead, or for a takedown
    "no_favours",
    "no_recruits",  # once the gang has fought; and no hired guns at all
    "no_trading_post",
    "no_turf",  # and no territories either
    "no_turf_income",
    "rarity_reach",  # one item of each trade may be this much rarer
    "rarity_relief",
    "recruit_discount",  # on Gangers and Juves
    "recruiters",  # any fighter sells at full value
    "recruitment",  # each gang has n credits for recruits, until the phase ends
    "scum_half_price",
    "slow_recovery",  # leaving Recovery takes a D6 of n or more
    "surcharge_per_characteristic",  # only rises of the same one make an advancement dearer
    "turf_gain_bonus",
    "turfless",  # the gang has no Turf, yet may hold territories
    "unlimited_rare",  # a trip to the Trading Post needs no trader, and buys any number
}
