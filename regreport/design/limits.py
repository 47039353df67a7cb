"""Sizes past which a formula is refused at once, all well above real use."""

MOST_CHARACTERS = 1_000_000
MOST_NESTING = 50
MOST_DEGREE = 30
MOST_BASIS_COLUMNS = 500
MOST_LEVELS = 2_000
MOST_TERMS = 100_000
# A summary holds the square of this many numbers.
MOST_SUMMARY_COLUMNS = 5_000
# Penalised fits with more columns than rows hold the rows instead.
MOST_WIDE_COLUMNS = 100_000
MOST_WIDE_CELLS = 200_000_000
# Squares, and their rounding errors, must stay within the range of a double.
LARGEST_VALUE = 1e130
