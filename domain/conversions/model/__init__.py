"""Pure rules for converting debts between currencies."""
