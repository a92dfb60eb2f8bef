"""Messages about converting debts between currencies."""
