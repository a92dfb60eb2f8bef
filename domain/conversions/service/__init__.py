"""Use cases for converting debts between currencies."""
