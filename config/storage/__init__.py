"""The data folder, the database and backups."""
