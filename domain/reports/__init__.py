"""The history and statistics."""
