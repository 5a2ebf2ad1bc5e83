class StartError(Exception):
    """Something stands in the way of starting. The message says what, and what to do."""
