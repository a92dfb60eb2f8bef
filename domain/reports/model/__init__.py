"""Pure rules for the history and statistics."""
