"""Expenses, their corrections, objections and itemised bills."""
