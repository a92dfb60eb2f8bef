"""Collections and the pot: many people pay one, by one card."""
