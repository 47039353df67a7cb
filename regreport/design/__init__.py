"""From a formula and data to model columns."""
