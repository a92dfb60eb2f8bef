"""SQL for the history and statistics."""
