"""The embedded PostgreSQL, migration at start, and backups."""
