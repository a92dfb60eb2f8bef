"""Use cases for repeating expenses."""
