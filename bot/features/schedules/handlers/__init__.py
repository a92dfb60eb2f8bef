"""Handlers for repeating expenses."""
