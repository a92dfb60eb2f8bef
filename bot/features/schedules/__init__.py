"""Repeating expenses."""
