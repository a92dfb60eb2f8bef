"""Bringing a history in. The work must hold the group's lock alone."""
