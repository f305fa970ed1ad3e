"""Names and tall tales for the bots."""

EPITHETS = (
    *("Rust", "Sump", "Ash", "Cinder", "Slag", "Iron", "Toxic", "Gutter"),
    *("Voltage", "Hollow", "Spire", "Grease", "Static", "Chain", "Pale", "Furnace"),
)
CREWS = (
    *("Vipers", "Saints", "Jackals", "Widows", "Hounds", "Kings", "Rats", "Prophets"),
    *("Wraiths", "Hammers", "Sirens", "Crows", "Butchers", "Drifters", "Wolves", "Eels"),
)
ZONES = ("Irontree", "Chem Falls", "Old Bay", "Steelgate", "Spoilheap", "The Tangle", "Vat City")

WRITINGS = {
    "story": (
        "We came for a water still and left with a grudge. {foe} can keep the still.",
        "The lamps failed in the second exchange. When they came back, {foe} had moved.",
        "Three jammed guns, one working flamer. It is always the flamer people remember.",
        "Our newest swears he meant to fall off that gantry. It did clear the doorway.",
        "Nobody told {foe} about the loose grating. Nobody told us either.",
    ),
    "threat": (
        "{foe}: we know which pipe you drink from.",
        "Sleep in shifts, {foe}.",
        "Next time we bring the big wrench.",
    ),
    "obituary": (
        "Old Skeg, who owed everyone money and is missed by all of them.",
        "Twitch. Quick on the draw, slow on the ladder.",
        "Mother Cinder went as she lived: holding something flammable.",
    ),
}
