"""Parts of messages that every feature uses."""
