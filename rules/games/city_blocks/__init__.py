"""A refereed campaign for the blocks of a city, played by secret orders."""
