"""The games, a package each. `catalogue` lists their formats."""
