"""A report as blocks that hold text, floats and plot data. No markup travels in them."""
