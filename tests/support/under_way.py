"""The tables of an eight-gang club that has played three Cycles, as its arbitrator keeps them."""

from io import BytesIO

from PIL import Image, ImageDraw

GANGS = """Sump City 2026

Player,Gang,Gang type,Rating,Credits,Rep,W,L
Ada,Sump Dogs,Orlock,"1,240",60,5,3,0
Ben,Glass Widows,Escher,1180,35,4,1,1
Cy,Precinct 13,Palanite Enforcers,1095,10,3,1,1
Dee,Slag & Sons,Goliath,1150,0,2,0,2
Eli,The Quiet,Delaque,1010,85,2,,
Zoë,Rust Choir,Sump Pirates,990,20,1,,
Gus,Cold Logic,Van Saar,1205,45,3,,
Hal,Ash Pilgrims,Cawdor,1060,15,2,,
"""
TERRITORIES = """Place\tType\tHeld by\tNotes
Dog Town\tSettlement\tSump Dogs\t
Hangman's Rest\tBounty Den\tsump dogs\tWanted posters three deep.
Old Sparky\tGeneratorium\tBen\t
The Armoury\tBullet Den\tPrecinct 13\t
Grease Pit\tMess Shack\tSlag and Sons\t
Whisper Line\tTunnels\tQuiet\t
Sump Bridge\tToll Bridge\tRust Choir\t
The Stacks\tTech Bazaar\tCold Logic\t
Saint's Knuckle\tBone Shrine\tAsh Pilgrims\t
Deep Cut\tMine Workings\tUnclaimed\tFlooded since Cycle 2.
Lucky's\tGambling Den\t-\t
"""
RESULTS = """Cycle;Attacker;Defender;Winner;Scenario;Territory
1;Sump Dogs;Glass Widows;Sump Dogs;Tunnel Skirmish;Hangman's Rest
;Precinct 13;Slag & Sons;Attacker;;The Armoury
2;Glass Widows;Slag & Sons;Glass Widows;Tunnel Skirmish;Old Sparky
;The Quiet;Rust Choir;Draw;;
3;Precinct 13;Sump Dogs;Ada;The Trap;
;Cold Logic;Ash Pilgrims;;;
"""


def map_picture(size=(1500, 1000)):
    picture, file = Image.new("RGB", size, "#c9b88f"), BytesIO()
    ImageDraw.Draw(picture).line([(0, size[1]), (size[0], 0)], "#5f7038", size[0] // 20)
    picture.save(file, "PNG")
    return file.getvalue()
