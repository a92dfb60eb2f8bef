"""Handlers for import and export."""
