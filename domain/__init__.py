"""Accounting and settlement. Knows nothing of Telegram and words no message."""
