"""Splitwise's CSV: five fixed columns, each person's net, and a total row for each currency."""
