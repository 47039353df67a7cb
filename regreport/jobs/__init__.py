"""Job files: reading, checking and running them."""
