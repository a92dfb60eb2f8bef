"""SQL for converting debts between currencies."""
