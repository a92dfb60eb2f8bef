"""Messages about members, guests, teams, trips, absences and settings."""
