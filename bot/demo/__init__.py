"""A local Bot API server and the chat page of `quits demo`."""
