"""Use cases for money, the ledger, the group and its locks."""
