"""Figures from the rulebook, under its own spellings."""

# Roll, name, what the D8 is multiplied by, what is added, and its special rule.
PROPERTIES = """
11|Fungus Field|5|0|best
12|Fungus Harvester|5|5|best
13|Starch Refinery|5|10|best
14|Ration Packing Plant|5|15|best
15|Food Warehouse|5|0|warehouse
16|Junk Dealer Market|5|0|rarity-7
17|Habitation Block|5|0|pool
18|Sludge Lake|5|0|neighbour
21|Scavenger Camp|5|0|best
22|Reclamation Center|5|5|best
23|Slag Furnace|5|10|best
24|Manufactory|5|15|best
25|Gear Warehouse|5|0|warehouse
26|Metal Bender Market|5|0|rarity-7
27|Mechanic Shop|5|0|pool
28|Waste Compactor|5|0|neighbour
31|Oil Drip|5|0|best
32|Petrochem Tank|5|5|best
33|Synthetic Refinery|5|10|best
34|Generator|5|15|best
35|Chemical Warehouse|5|0|warehouse
36|Energy Sculptor Market|5|0|rarity-7
37|Transformer Station|5|0|pool
38|Thermal Vent|5|0|neighbour
41|Ancientech Horde|5|0|best
42|Ancientech Engineer Camp|5|5|best
43|Blueprint Library|5|10|best
44|Fabricator Apparatus|5|15|best
45|Tech Warehouse|5|0|warehouse
46|Bauble Smith Market|5|0|rarity-7
47|Ancientech Collector|5|0|pool
48|Toxic Waste Vault|5|0|neighbour
51|Settlement|5|0|best
52|Tavern|5|5|best
53|Tax Collector|5|10|best
54|Administrator Office|5|15|best
55|Customs Warehouse|5|0|warehouse
56|Toll Station|5|0|rarity-8
57|Taskmaster Office|5|0|pool
58|Corpse Grinder|5|0|neighbour
61|Trade School|5|0|best
62|Work Hall|5|5|best
63|Foreman's Office|5|10|best
64|Construction Site|5|15|best
65|Motor Warehouse|5|0|warehouse
66|Transit Hub|5|0|rarity-8
67|Propaganda Outlet|5|0|pool
68|Ash Pile|5|0|neighbour
71|Air Scrubber|5|0|partner-15
72|Moisture Farm|5|0|partner-15
73|Atmosphere Stack|5|5|partner-10
74|Purified Well|5|5|partner-10
75|Ventilation Tunnel|5|10|partner-5
76|Distribution Pipes|5|10|partner-5
77|Maintenance Corridor|5|15|
78|Monitoring Station|10|15|
"""

# Name, cost, attacks, short, long, ammo, Pierce and hands.
WEAPONS = """
Dagger|5|1|1"/0|-|4|0|1
Claws|5|1|1"/0|-|-|0|1
Sword|5|1|1"/0|-|-|0|1
Axe|10|1|1"/0|-|-|-1|1
Hammer|5|1|1"/0|1|1|0|1
Flail|5|1|1"/0|-|-|0|1
Chain|5|1|1"/+1|2"/-1|-|0|2
Spear|10|1|1"/0|2"/0|-|0|1
Glaive|15|1|1"/0|2"/0|-|-1|2
AuxAtt Bayonet|20|1|1"/0|2"/0|-|0|0
Shotgun Axe|20|1|1"/0|1|1|-1|0
Oversized Axe|30|1|1"/0|-|-|-3|2
Oversized Hammer|25|1|1"/0|1|1|-2|2
Crush Fist|55|1|1"/0|-|4|-4|1
Chain Claws|15|1|1"/0|-|5|-1|1
Chain Sword|20|1|1"/0|-|5|-1|1
Chain Axe|25|1|1"/0|-|5|-2|1
Chain Glaive|30|1|1"/0|2"/0|5|-2|2
Chain Behemoth|45|1|1"/0|-|5|-4|2
Energy Claws|30|1|1"/0|-|4|-2|1
Energy Sword|35|1|1"/0|-|4|-2|1
Energy Axe|40|1|1"/0|-|4|-3|1
Energy Glaive|45|1|1"/0|2"/0|4|-3|2
Energy Claymore|60|1|1"/0|-|4|-5|2
Shock Gauntlets|35|1|1"/0|-|3|-2|1
Shock Mace|30|1|1"/0|-|3|-2|1
Shock Hammer|50|1|1"/0|-|3|-4|2
Dagger|5|1|4"/+1|8"/0|4|0|1
Semi-Slugger|25|1|4"/+2|12"/0|4|0|1
Auto-Slugger|30|1|4"/+1|12"/-1|4|0|1
Laser Pistol|25|1|8"/+1|12"/0|7|0|1
Rocket Pistol|45|1|6"/+1|12"/0|2|-2|1
Energy Pistol|55|1|4"/+1|8"/0|-|-3|1
Needle Pistol|45|1|4"/+1|8"/-2|4|0|1
Flame Pistol|45|Spray D8-5|4"/Auto|-|3|-1|1
Slugger Carbine|30|1|8"/+1|16"/+0|4|0|2
Laser Carbine|25|1|8"/+1|16"/0|7|0|2
Shotgun|25|1|by shell|by shell|4|by shell|2
Double Barrel Shotgun|30|1|by shell|by shell|4|by shell|2
Automatic Shotgun|35|1|by shell|by shell|4|by shell|2
Grenade Launcher|45|1|8"/+1|16"/+0|4|by grenade|2
Flamethrower|55|Spray|8"/Auto|-|3|-1|2
Slugger Rifle|35|1|12"/+1|24"/0|4|0|2
Laser Rifle|25|1|12"/+1|24"/0|7|0|2
Rocket Rifle|50|1|12"/+1|24"/-|2|-2|2
Energy Rifle|65|1|12"/+1|24"/0|-|-3|2
Needle Rifle|55|1|12"/+1|24"/0|4|0|2
Laser Cannon|70|1|8"/-1|36"/0|7|-2|2
Laser Repeater|50|2|8"/-1|24"/0|7|0|2
Small Bore Machine Slugger|65|3|8"/-1|24"/0|4|0|2
Large Bore Machine Slugger|65|2|8"/-1|30"/0|4|-1|2
Rocket Auto-Rifle|60|2|8"/-1|24"/0|2|-2|2
Missile Launcher|85|1|8"/-1|36"/0|4|by missile|2
Heavy Flamethrower|75|Spray D8-3|12"/Auto|-|3|-1|2
AuxAtt Grenade Launcher|55|1|4"/+1|12"/0|4|by grenade|0
AuxAtt Flamethrower|35|Spray D8-5|4"/Auto|-|3|-1|0
AuxAtt Shotgun|40|1|by shell|by shell|4|by shell|0
Bolt-on Slugger|20|1|4"/+1|12"/-1|4|0|0
Bolt-on Flamethrower|35|Spray D8-5|4"/Auto|-|3|-1|0
Bolt-on Laser|20|1|8"/0|12"/-1|7|0|0
Bolt-on Rocket|40|1|6"/0|12"/-1|2|-2|0
"""

# Name and cost.
GEAR = """
Seeker Shells|40
Incendiary Shells|25
Glue Shells|30
Smoke Launcher Grenades|15
Glue Launcher Grenades|20
Choke Launcher Grenades|30
Fear Launcher Grenades|40
Incendiary Launcher Grenades|20
Energy Launcher Grenades|45
Smoke Missiles|15
Glue Missiles|20
Choke Missiles|30
Fear Missiles|40
Incendiary Missiles|40
Energy Missiles|60
Frag Grenades|15
HiEx Grenades|40
Smoke Grenades|15
Cloud Grenades|20
Choke Grenades|30
Fear Grenades|40
Incendiary Grenades|30
Energy Grenades|55
High-Capactity Magazines|5
Overcharged Packs|10
Splinter Round|10
Red-Dot Sight|10
Telescopic Sight|10
Thermal Sight|10
Suppressor|15
Camo-Cloaks|15
Climbing Gear|10
Rebreather|10
Leather Armor|20
Flak Armor|40
Metal Plate Armor|60
Combat Shield|10
Energy Shield|20
Riot Shield|15
Stims|20
Synthetic Hand|10
Augmented Hand|25
Synthetic Elbow|10
Augmented Elbow|25
Synthetic Bicep|10
Augmented Bicep|25
Synthetic Hip|10
Augmented Hip|25
Synthetic Arm|10
Augmented Arm|25
Synthetic Foot|10
Augmented Foot|25
Synthetic Shoulder|20
Augmented Shoulder|35
Synthetic Wrist|20
Augmented Wrist|35
Synthetic Spine|20
Augmented Spine|35
Synthetic Leg|20
Augmented Leg|35
Empathic Adaptor|40
Arithmetic Cogitator|40
Executive Initializer|40
Nerve Inhibitor|50
Motor Processor|50
Ocular Processor|50
Tactical Adjutant|50
"""

# Name, cost, profile, most of them or of their groups, size, Experience, weapons and skills.
FIGHTERS = """
Jarl|200|44646|1|1|20|Ba Ch Pi As Ri He|En Le Sc Sh
Huntmaster|140|44535|1|1|11|Ba Pi As Ri He|En Sc Sh
Bonded|115|44535|3|1|8|Ba Pi As Ri|En Sh
Shieldbearers|65|44434|1|3|0|Ba Ch Pi As|
Hunters|40|43434|3|5|0|Ba Pi As Ri|
Stalkers|65|44435|1|2|0|Ba Ch Pi As|
Pups|0|43323|1|1|0||
Heirophant|215|45547|1|1|20|Ba Ch En Pi As Ri He|Ac En Le Sc
Master|175|45536|1|1|11|Ba Ch En Pi As Ri He|Ac En Sc
Templar|150|45536|3|1|8|Ba Ch En Pi As Ri|Ac En
Attendants|75|44435|2|2|0|Ba Ch En Pi As Ri|
Monks|65|44435|2|5|0|Ba Ch Pi As|
Zealots|75|44436|1|8|0|Ba Ch Pi As|
Initiates|0|43323|1|1|0||
Boss|200|46446|1|1|20|Ba Ch En Sh Pi He|Ac En Fi Le
Hulk|145|45435|1|1|11|Ba Ch En Sh Pi He|Ac En Fi
Bruisers|120|45435|2|1|8|Ba Ch En Sh Pi|Ac En Fi
Brain|90|44436|1|1|8|Ba Pi|En Sc
Brutes|45|44334|3|5|0|Ba Ch En Sh Pi|
Brutes|65|45252|1|2|0||
Tanklings|0|43323|1|1|0||
Shogun|200|44646|1|1|20|Ba Ch Pi As Ri He|Ac Le Sc Sh
Honored One|140|44535|1|1|11|Ba Pi As Ri He|Ac Sc Sh
Samurai|115|44535|2|1|8|Ba Pi As Ri|Ac Sh
Dishonored One|110|45436|1|1|8|Ba Ch Pi As|Ac Fi
Defenders|50|44334|1|3|0|Ba Ch Pi As|
Warriors|35|44334|3|5|0|Ba Ch Pi|
Ronin|45|44335|1|3|0|Ba Ch Pi|
Cadets|0|43323|1|1|0||
Primarch|210|65546|1|1|20|Ba Ch En Pi As He|Ac Fi Le Sh
Guardian|155|64535|1|1|11|Ba Ch En Pi As He|Ac Fi Sh
Talons|115|64435|3|1|8|Ba Ch En Pi As|Ac Fi Sh
Comets|75|64434|1|3|0|Ba Ch Pi As|
War Hawks|35|63334|3|5|0|Ba Ch Pi As|
Fledglings|0|43323|1|1|0||
Castellan|200|46446|1|1|20|Ba Ch En Sh Pi He|En Fi Le Sc
Knight Champion|145|45435|1|1|11|Ba Ch En Sh Pi He|En Fi Sc
Knight Errant|120|45435|2|1|8|Ba Ch En Sh Pi|En Fi
Knight Chronicler|105|44435|1|1|8|Ba Ch En Sh Pi|Fi Sc
Squires|40|43434|1|3|0|Ba Pi As Ri|
Gard'Arm|35|43434|3|5|0|Ba Pi As|
Serfs|0|43323|1|1|0||
Lord|165|44446|1|1|20|Ba Ch Pi As He|Ag En Le Sc
Taskmaster|115|44435|2|1|11|Ba Pi He|Ag En Sh
Instigator|95|44435|3|1|8|Ba Ch Pi|Ag En Fi
Martyrs|50|44446|1|3|0|Ba Ch Pi As|
Forgotten|15|43334|3|5|0|Ba Pi|
Rabble|15|43334|1|10|0|Ba Pi|
Scourglings|0|43323|1|1|0||
Captain|285|45547|1|1|20|Ba Sh Pi As Ri|all
Armorer|215|44436|1|1|11|Ba Sh Pi As Ri|Ag En Fi Sh
Lieutenant|205|44436|2|1|8|Ba Sh Pi As Ri|Ag En Fi Sh
Patrol Officers|170|44435|2|4|0|Ba Sh Pi As Ri|
Trainee|0|43323|1|1|0||
"""

ARMOURIES = {
    "beol": """
        Dagger 5, Semi-Slugger 25, Slugger Carbine 30, Small Bore Machine Slugger 65, Sword 5,
        Auto-Slugger 30, Shotgun 25, Missile Launcher 85, Axe 10, Rocket Pistol 45,
        Rocket Auto-Rifle 60, Spear 10, Energy Pistol 55, Grenade Launcher 45, Chain 5,
        Oversized Axe 35, Frag Grenades 15, Leather Armor 20, Slugger Rifle 35,
        HiEx Grenades 40, Flak Armor 40, Rocket Rifle 50, Smoke Grenades 15, Chain Sword 20,
        Energy Rifle 65, Chain Axe 25, Combat Shields 10, Camo Cloak 15, Suppressor 15""",
    "cathar": """
        Dagger 5, Chain Claws 15, Laser Rifle 30, AuxAtt Flamethrower 35, Sword 5,
        Chain Sword 20, Bolt-On Flamethrower 35, Hammer 5, Chain Glaive 30, Flail 5,
        Chain Behemoth 45, Laser Cannon 70, Spear 10, Heavy Flamethrower 75, Frag Grenades 15,
        Glaive 15, HiEx Grenades 40, Oversized Hammer 35, Semi-Slugger 25,
        Incendiary Grenades 30, Crush Fist 55, Laser Pistol 25, Leather Armor 20,
        Smoke Grenades 15, Flame Pistol 45, Flak Armor 40, Energy Pistol 55, Energy Sword 35,
        Metal Plate Armor 60, Energy Glaive 45, Combat Shield 10, Energy Claymore 60,
        Laser Carbine 25, Flamethrower 55""",
    "gargant": """
        Dagger 5, Chain Claws 15, Shock Gauntlets 35, Frag Grenades 15, Sword 5, Chain Sword 20,
        Shock Mace 30, HiEx Grenades 30, Hammer 5, Chain Glaive 30, Shock Hammer 50,
        Smoke Grenades 15, Claw 5, Chain Behemoth 45, Spear 10, Glaive 15, Semi-Slugger 25,
        Leather Armor 20, Chain 5, Energy Claws 30, Flak Armor 40, Oversized Hammer 25,
        Energy Sword 35, Crush Fist 55, Energy Glaive 45, Large Bore Machine Slugger 65,
        Energy Claymore 60, Needle Pistol 45""",
    "nepur": """
        Dagger 5, Chain Claw 15, Laser Carbine 25, Sword 5, Chain Sword 20, Shotgun 25, Axe 10,
        Chain Axe 25, Claw 5, Grenade Launcher 45, Spear 10, Frag Grenades 15, Flail 5,
        Semi-Slugger 25, HiEx Grenades 30, Oversized Axe 30, Laser Pistol 25, Laser Rifle 30,
        Smoke Grenades 15, Rocket Pistol 45, Rocket Rifle 50, Energy Pistol 55, Energy Rifle 65,
        Metal Plate Armor 60, Leather Armor 20, Combat Shield 10, Flak Armor 40, Camo Cloaks 15,
        Suppressors 15""",
    "prie": """
        Dagger 5, Chain Claw 15, Semi-Slugger 25, Laser Repeater 50, Sword 5, Chain Sword 20,
        Laser Pistol 25, Heavy Flamethrower 75, Axe 10, Chain Axe 25, Auto-Slugger 30, Claw 5,
        Spear 10, Frag Grenades 15, Chain 5, Energy Claw 30, Laser Carbine 25, HiEx Grenades 30,
        Oversized Axe 30, Energy Sword 35, Shotgun 25, Smoke Grenades 15, Crush Fist 55,
        Energy Axe 40, Flamethrower 55, Leather Armor 20, Climbing Gear 10, Flak Armor 40""",
    "st-lucifer": """
        Dagger 5, Chain Sword 20, Semi-Slugger 25, Frag Grenades 15, Sword 5, Chain Glaive 30,
        HiEx Grenades 30, Hammer 5, Chain Behemoth 45, Smoke Grenades 15, Spear 10, Glaive 15,
        Flail 5, Energy Sword 35, Leather Armor 20, Oversized Hammer 25, Energy Glavie 45,
        Slugger Rifle 35, Flak Armor 40, Crush Fist 55, Energy Claymore 60, Combat Shield 10,
        Small Bore Machine Slugger 65, Shock Mace 30, Shock Hammer 50""",
    "scourge": """
        Dagger 5, Laser Carbine 20, Frag Grenades 15, Claw 5,
        Chain Axe 25, Slugger Carbine 25, HiEx Grenades 25, Sword 5, Chain Glaive 30,
        Shotgun 20, Smoke Grenades 15, Axe 10, Chain Behemoth 35, Hammer 5, Flail 5,
        Laser Rifle 25, Leather Armor 20, Chain 5, Semi-Slugger 20, Slugger Rifle 30,
        Combat Shields 10, Spear 5, Auto-Slugger 25, Glaive 10, Laser Pistol 20,
        Oversized Axe 25, Laser Repeater 45, Oversized Hammer 20, Small Bore Machine Slugger 55,
        Crush Fist 45""",
}

# List and name.
SKILLS = """
acrobatic|Kick Up
acrobatic|Spider-climb
acrobatic|Stealthy
acrobatic|Tumble
acrobatic|Cat-fall
acrobatic|Wall-runner
endurance|Thick Skull
endurance|True Grit
endurance|Toughness
endurance|Run and Gun
endurance|Whale-lung
endurance|Pack Rat
fighting|Guarded Retreat
fighting|Dual Wielder
fighting|Disarm
fighting|Melee Weapon Expert
fighting|Riposte
fighting|Lunge
fighting|Monkey Grip
leadership|Accountant
leadership|Iron Will
leadership|Lead from the Back
leadership|Lead from the Front
leadership|Leader
leadership|Mentor
leadership|Tactical Mastermind
leadership|Unproven Leader
scholastic|Alert
scholastic|Chemist
scholastic|Doctor
scholastic|Gunsmith
scholastic|Skilled Administrator
scholastic|Skilled Merchant
scholastic|Skilled Recruiter
shooting|Crew Gunner
shooting|Eagle Eye
shooting|Grenadier
shooting|Gunslinger
shooting|Pyromaniac
shooting|Ranged Weapon Expert
shooting|Sharpshooter
"""
