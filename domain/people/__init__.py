"""Members, guests, teams, trips, absences and settings."""
