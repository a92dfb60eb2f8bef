"""Money, the ledger, the group and its locks."""
