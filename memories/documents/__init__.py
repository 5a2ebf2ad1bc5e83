"""Reading uploaded files, and cutting them into chunks. No Django."""
