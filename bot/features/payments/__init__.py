"""Payments, the plan, reminders, write-offs and pay details."""
