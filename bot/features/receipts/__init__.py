"""Reading a picture of a receipt into a draft."""
