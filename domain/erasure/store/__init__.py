"""SQL for erasing a group, and forgetting a person."""
