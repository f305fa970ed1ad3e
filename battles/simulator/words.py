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
        (
            "We came for a water still and left with a grudge. {foe} can keep the still.",
            "The crate was marked AMMUNITION. We fought {foe} an hour for four hundred spoons.",
            "Our map was sold to us as one of a kind. {foe} had brought the same one.",
            "We were promised an easy job. We would like a word with whoever told {foe} the same.",
        ),
        (
            "The lamps failed in the second exchange. When they came back, {foe} had moved.",
            "Steam to the knees, then to the neck. We found {foe} by treading on them.",
            "We shot at a shadow for ten minutes. It was a coat. It is a worse coat now.",
            "The shift siren went halfway through, and both gangs stopped for lunch out of habit.",
        ),
        (
            "Three jammed guns, one working flamer. It is always the flamer people remember.",
            "The grenade was a dud. It still hurts if you throw it hard enough.",
            "We counted our bullets before and after. Somehow we came home with two more.",
            "The new sights are excellent. We can now see exactly what we are missing.",
        ),
        (
            "Our newest swears he meant to fall off that gantry. It did clear the doorway.",
            "The plan had three parts. Nobody could remember the middle one.",
            "The signal was two whistles. It turns out that none of us can whistle.",
            "We left one lookout at the rear. She reports that the rear was lovely.",
        ),
        (
            "Nobody told {foe} about the loose grating. Nobody told us either.",
            "Something in the sump took an interest. We and {foe} agreed to fight further up.",
            "We took the lift, to surprise {foe}. It has a bell.",
            "That bridge was rated for six. Between us and {foe}, it got to count to nine.",
        ),
    ),
    "threat": (
        (
            "{foe}: we know which pipe you drink from.",
            "We have counted your doors, {foe}. You have one more than you think.",
            "Nice lamps, {foe}. They make you very easy to find.",
            "Your cook talks, {foe}. We pay better.",
            "That dripping above your bunks, {foe}? Not a leak.",
        ),
        (
            "Sleep in shifts, {foe}.",
            "Do not start any long books, {foe}.",
            "Check your boots before you put them on, {foe}. Every morning.",
            "Settle your tabs, {foe}. The barman should not suffer for this.",
            "Take the stairs from now on, {foe}.",
        ),
        (
            "Next time we bring the big wrench.",
            "That was us being polite, {foe}.",
            "We have painted your name on a shell, {foe}. We may have misspelled it.",
            "Same place, any night you like, {foe}. Bring a stretcher each.",
            "We are saving up for something, {foe}, and you will be the first to hear it.",
        ),
    ),
    "obituary": (
        (
            "Old Skeg, who owed everyone money and is missed by all of them.",
            "Two-Tins, who never lost at cards. We have now been through his sleeves.",
            "Auntie Solder kept our accounts in her head. We may be rich. We shall never know.",
            "Dregs left us everything he had. We have asked somebody to take it away.",
            "Penny Gasket always said that she would pay us back over her dead body. No sign yet.",
        ),
        (
            "Twitch. Quick on the draw, slow on the ladder.",
            "Long Tam, who was told to duck, and asked why.",
            "Wick knew a short cut. It was shorter than any of us expected.",
            "Lucky Noll. We are reviewing how we hand out names.",
            "Little Rivet went first through every door. We had not noticed until now.",
        ),
        (
            "Mother Cinder went as she lived: holding something flammable.",
            "Ladle cooked for us for six years. We are all feeling better, and hate ourselves.",
            "Hush never said a word. The hideout is somehow quieter.",
            "Brother Flue sang on every watch. The rats have started coming back.",
            "Granny Fuse could count to five. The fuse, it seems, could only manage four.",
        ),
    ),
}
"""By kind, and then by theme. A bot picks a theme, and writes the first of it that is still new."""
