"""Each feature's handlers and views."""
