"""A table with a row for each expense: one that people keep, or Settle Up's or Tricount's."""
