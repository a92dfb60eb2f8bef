"""Use cases for payments, the plan, reminders, write-offs and pay details."""
