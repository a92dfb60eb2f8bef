"""Use cases for import and export."""
