"""Handlers for converting debts between currencies."""
