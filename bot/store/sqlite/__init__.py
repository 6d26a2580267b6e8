"""The database as a file: connections, locks, encryption and migrations."""
