"""What each release stored and promised. A folder is never changed once it is released."""
