"""Messages about repeating expenses."""
