"""Pure rules for the layout and the arithmetic of receipts."""
