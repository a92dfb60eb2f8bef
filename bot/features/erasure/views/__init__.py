"""Messages about erasing a group, and forgetting a person."""
