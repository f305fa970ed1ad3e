"""What needs each member, and telling them by inbox, mail, calendar and Discord."""
