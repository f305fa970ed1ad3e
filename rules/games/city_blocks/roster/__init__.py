"""A gang's people, their equipment and their cards."""
