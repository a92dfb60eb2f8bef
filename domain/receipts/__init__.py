"""Reading a receipt from the text that was recognised on it."""
