"""Converting debts between currencies."""
