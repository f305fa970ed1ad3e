"""A gang's fighters: hiring, skills, advancement, and leaving the gang."""
