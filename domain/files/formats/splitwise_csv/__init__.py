"""Splitwise's CSV: five fixed columns, each person's net, and a total row for each currency."""

from domain.files.formats.splitwise_csv.reader import is_csv, read

__all__ = ["is_csv", "read"]
