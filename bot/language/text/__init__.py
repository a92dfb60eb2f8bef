"""Tokens, word lists and patterns, which every parser uses."""
