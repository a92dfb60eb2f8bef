"""Messages about expenses, their corrections, objections and itemised bills."""
