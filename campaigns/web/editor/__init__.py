"""The house rules editor: forms made from the shapes of rule data."""
