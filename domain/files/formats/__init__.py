"""Files in and out. Pure."""
