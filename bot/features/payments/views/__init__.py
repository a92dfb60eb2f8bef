"""Messages about payments, the plan, reminders, write-offs and pay details."""
