"""Messages about the history and statistics."""
