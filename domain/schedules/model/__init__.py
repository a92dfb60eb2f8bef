"""Pure rules for repeating expenses."""
