"""Erasing a group, and forgetting a person."""
