"""Merging two members, or the two ids of a chat."""
