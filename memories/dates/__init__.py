"""Times in text, resolved against when it was said. Pure functions, without Django."""
