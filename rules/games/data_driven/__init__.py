"""One engine for campaigns whose whole format is rule data. It keeps no rosters."""
