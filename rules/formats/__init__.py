"""All that the apps ask of a game: the game, its formats, and the parts of a format."""
