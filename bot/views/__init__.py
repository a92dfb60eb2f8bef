"""Data and a language to text and buttons. Pure."""
