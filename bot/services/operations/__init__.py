"""What keeps an installation well: backups, checks and upkeep."""
