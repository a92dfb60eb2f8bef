"""Typed text to values. Pure."""
