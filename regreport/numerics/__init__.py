"""Arrays in, arrays out. Nothing here knows a column's name."""
