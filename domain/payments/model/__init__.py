"""Pure rules for payments, the plan, reminders, write-offs and pay details."""
