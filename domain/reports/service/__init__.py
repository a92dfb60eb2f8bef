"""Use cases for the history and statistics."""
