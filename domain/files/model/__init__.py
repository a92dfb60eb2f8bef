"""Pure rules for import and export."""
