"""The console's first page. It reads from every app, and so lies above them."""
