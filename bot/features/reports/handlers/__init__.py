"""Handlers for the history and statistics."""
