"""SQL for expenses, their corrections, objections and itemised bills."""
