"""SQL for members, guests, teams, trips, absences and settings."""
