"""SQL for import and export."""
