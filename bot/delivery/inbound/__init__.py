"""Updates, from Telegram through the inbox to a worker."""
