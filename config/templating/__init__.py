"""Django's templates, with each one's decisions made once instead of at every rendering."""
