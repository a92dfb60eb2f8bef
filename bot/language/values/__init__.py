"""Reading amounts, dates, currencies and names."""
